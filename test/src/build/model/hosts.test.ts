// The language model's hosts: how each is asked, and what a bad one costs.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { runCheck } from '../../../../src/actions/doctor/check.ts';
import { languageModelChecks } from '../../../../src/actions/doctor/language-model.ts';
import { openContext } from '../../../../src/actions/workspace.ts';
import { chatHostsOf } from '../../../../src/services/models/chat-hosts.ts';
import { findingsIn } from '../../../../src/services/models/prompt.ts';
import { checkConfig } from '../../../../src/workspace/config/check.ts';
import { type Config, settingsOf } from '../../../../src/workspace/config/settings.ts';
import { FakeLanguageModel } from '../../../fakes/language-model.ts';
import { json } from '../../../fakes/server.ts';
import { filesHolding } from '../../../support/raw-bytes.ts';
import { commentId } from '../../../support/rig.ts';
import { ModelRig, OUTLINE } from './model-rig.ts';

const FEE = 'I oppose the higher fee.';
const RURAL = 'Rural clinics are far apart.';

function hostsIn(config: Config, environment = {}) {
  const settings = settingsOf(config);
  return chatHostsOf(settings.model!, { config: settings, environment });
}

const ask = (config: Config, text = FEE, environment = {}) =>
  hostsIn(config, environment)[0]!.ask(
    { text, topics: [{ id: 'fee', title: 'Fees', parent: null }] },
    new AbortController().signal,
  );

test('a host that is down costs only its suggestions: the build exits 3, and the next resumes', async () => {
  const rig = await ModelRig.with([FEE, RURAL]);
  rig.write('topics.yaml', `${OUTLINE}    query: clinics\n`);
  rig.host.stop();
  const { code, stderr } = await rig.pipeline('build', '--offline');
  assert.is(code, 3);
  assert.match(
    stderr,
    `the rule "model" failed: no host of the model answers: ${rig.host.url} cannot be reached`,
  );
  const workspace = await rig.library();
  assert.is((await workspace.search({ query: 'fee' })).total, 1);
  assert.equal(
    rig.stored({}).map(({ by }) => by),
    ['query'],
  );
  await rig.host.start();
  assert.equal([await rig.sent(), rig.suggested().length], [[FEE, RURAL], 2]);
});

test('nonsense fails the comments that drew it, once, and is not kept', async () => {
  const rig = await ModelRig.with([FEE, FEE, RURAL]);
  rig.host.intercept = (text) => (text === FEE ? { content: 'As a language model, I think so.' } : undefined);
  const message = `for one of its pieces, ${rig.host.url} did not answer with a list of excerpts.`;
  assert.equal(
    (await rig.run()).failures.toSorted((a, b) => a.node!.localeCompare(b.node!)),
    [1, 2].map((number) => ({ node: `comment:${commentId(number)}`, rule: 'model', message })),
  );
  assert.equal([rig.host.takeTexts().toSorted(), rig.suggested()], [[FEE, RURAL], [`3 rural none ${RURAL}`]]);
  rig.host.intercept = undefined;
  assert.equal(await rig.sent(), [FEE]);
});

test('a model for which nothing fits is not sent the whole docket', async () => {
  const rig = await ModelRig.with(Array.from({ length: 30 }, (_, at) => `Fee ${at}.`));
  rig.host.context = 1;
  const { rules, failures } = await rig.run();
  assert.match(failures[0]!.message, 'Give the model a larger context');
  assert.ok(rules.model!.failed === 30 && rig.host.requests.length < 15);
});

test('a limit that is used up on a slow host is a failure', async () => {
  const rig = await ModelRig.with([FEE], 'timeoutSeconds: 1, maxRequests: 1');
  rig.host.intercept = () => 'hang';
  const { failures } = await rig.run();
  assert.match(failures[0]!.message, /1 s/);
  assert.is(rig.host.requests.length, 1);
  rig.host.stop();
});

test('a function in the config is given the text and the topics, and doctor tries it', async () => {
  const rig = await ModelRig.with([FEE, RURAL]);
  rig.config(`model: { name: 'mine', code: async ({ text, topics }) => {
    if (text.startsWith('Rural')) throw new Error('No.');
    return [{ topic: topics[0].id, position: 'oppose', quote: text }];
  } }`);
  const { failures } = await rig.run();
  assert.equal(
    failures.map(({ message }) => message),
    ['for one of its pieces, the function in the config threw: No.'],
  );
  assert.equal(rig.suggested(), [`1 fee oppose ${FEE}`]);

  const check = async () => {
    const [found] = languageModelChecks(await openContext(rig.root, { environment: rig.env }));
    return runCheck(found!, { offline: false, seconds: 8, signal: new AbortController().signal });
  };
  assert.is((await check()).status, 'ok');
  rig.model("model: 'other'");
  assert.match((await check()).detail, 'does not have the model, so run "ollama pull other" there');
});

test('a request or an answer that was cut is never taken for a whole one', async () => {
  const host = await new FakeLanguageModel().start();
  const long = 'The fee is high. '.repeat(700);
  for (const provider of ['ollama', 'openai'] as const) {
    const config = { model: { provider, model: 'toy', url: host.url, contextTokens: 8192 } };
    host.intercept = undefined;
    assert.is((await ask(config, long)).kind, 'findings');
    host.intercept = () => ({ content: '{"excerpts":[]}', reason: 'length' });
    assert.is((await ask(config)).kind, 'too-long');
    host.intercept = () => ({
      content: '{"excerpts":[]}',
      promptTokens: provider === 'ollama' ? 8192 : 1024,
    });
    assert.is((await ask(config, long)).kind, 'too-long');
  }
  assert.equal(
    [host.requests[0]!.options!.num_ctx, host.requests[0]!.messages[1]],
    [8192, { role: 'user', content: long }],
  );
});

test('a reply is read through thinking and code fences, and anything else is no answer', () => {
  const replies = ['<think>So.</think>\n{"excerpts":[{}]}', '```json\n{"excerpts":[{}]}\n```', '[{}]'];
  assert.equal(replies.map(findingsIn), [[{}], [{}], [{}]]);
  for (const reply of ['', '{}', '{"excerpts":"none"}', '["a"]', '{"excerpts":[{', null])
    assert.is(findingsIn(reply), undefined);
});

test("the model shares embed's hosts and key, but that key goes to no other host", async () => {
  const [shared, other] = [await new FakeLanguageModel().start(), await new FakeLanguageModel().start()];
  shared.key = other.key = 'sk-embed';
  const embed = { provider: 'openai', model: 'vectors', url: shared.url } as const;
  const model = { provider: 'openai', model: 'toy' } as const;
  const environment = { PIPELINE_EMBED_API_KEY: 'sk-embed' };
  checkConfig({ embed, model }, 'the config');
  assert.is((await ask({ embed, model }, FEE, environment)).kind, 'findings');
  const elsewhere = { embed, model: { ...model, url: other.url } };
  assert.equal(await ask(elsewhere, FEE, environment), {
    kind: 'down',
    detail: 'answered HTTP 401, so check PIPELINE_MODEL_API_KEY',
  });
  assert.is((await ask(elsewhere, FEE, { PIPELINE_MODEL_API_KEY: 'sk-embed' })).kind, 'findings');
  assert.equal(
    hostsIn({ embed, model }, { PIPELINE_MODEL_HOSTS: other.url }).map(({ label }) => label),
    [other.url],
  );
});

test('the key is in no file and no message, though the host repeats it', async () => {
  const key = 'sk-quite-secret-0001';
  const rig = await ModelRig.with([FEE, RURAL], `provider: 'openai'`);
  rig.env.PIPELINE_MODEL_API_KEY = rig.host.key = key;
  rig.host.intercept = (text) =>
    text === FEE ? json({ error: { message: `Bad key ${key}.` } }, 400) : undefined;
  const { code, stdout, stderr } = await rig.pipeline('build', '--offline');
  assert.match(stderr, 'Bad key ***');
  assert.equal([code, `${stdout}${stderr}`.includes(key), filesHolding(rig.root, key)], [3, false, []]);
});

test('a mistake in the config names the key', () => {
  const mistakes = [
    [{ provider: 'openai', model: 'toy' }, /model\.url is missing/],
    [{ provider: 'ollama', model: 'toy', maxRequest: 5 }, /unknown key "model\.maxRequest".*\n.*maxRequests/],
    [{ name: 'mine' }, /model\.code is missing/],
    ['qwen3', /model cannot be "qwen3"/],
  ] as const;
  for (const [model, message] of mistakes) assert.throws(() => checkConfig({ model }, 'the config'), message);
});

test.run();
