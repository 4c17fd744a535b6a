import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commentId, DOCKET, QuickRig, until } from '../../../support/rig.ts';
import { clientOf } from './served.ts';

const ID = commentId(2);

const rig = new QuickRig();
rig.env.PIPELINE_USER = 'Somebody';
rig.withMirror().put(DOCKET, ID, { comment: 'The fee is too high.' });
rig.write('topics.yaml', 'topics:\n  - id: fees\n    title: Fees\n');
await rig.build(DOCKET, '--no-ocr');
const workspace = await rig.library();
const addresses: string[] = [];
const page = await workspace.serve({ port: 0, as: 'Ann', onAddress: (url) => addresses.push(url) });
test.after(() => page.close());

const { origin } = new URL(page.url);
const invitationIn = (url: string) => new URL(url).hash.split('=')[1]!;
const post = (name: string, body: object | string, headers: Record<string, string>, to = origin) =>
  fetch(`${to}/edits/${name}`, {
    method: 'POST',
    headers,
    body: typeof body === 'string' ? body : JSON.stringify({ view: '/', ...body }),
  });

const firstAddress = page.url;
const unlocked = await post('unlock', { invitation: invitationIn(firstAddress) }, { origin });
const { key } = (await unlocked.json()) as { key: string };
const OWN = { origin, authorization: `Bearer ${key}` };

async function comment() {
  const read = await workspace.readComment(DOCKET, ID);
  if (read.withdrawn) throw new Error('It is withdrawn.');
  return read;
}

test('an address unlocks once, and its secret is in no page, header or cookie', async () => {
  assert.is((await post('unlock', { invitation: invitationIn(firstAddress) }, { origin })).status, 403);
  assert.equal(addresses, [page.url]);
  assert.is(unlocked.headers.get('set-cookie'), null);
  for (const path of ['/', `/comment/${DOCKET}/${ID}`, '/assets/workbench.js']) {
    const answer = JSON.stringify(await clientOf(page.port)(path));
    for (const secret of [key, invitationIn(page.url)]) assert.not.match(answer, secret);
  }
});

test('an edit needs the key, and must come from the page itself', async () => {
  for (const headers of [
    { origin },
    { origin, authorization: `Bearer ${invitationIn(page.url)}` },
    { origin, cookie: `key=${key}` },
    { authorization: OWN.authorization },
    { ...OWN, origin: 'null' },
    { ...OWN, origin: `http://127.0.0.1:${page.port + 1}` },
    { ...OWN, 'sec-fetch-site': 'same-site' },
  ] as Record<string, string>[]) {
    assert.is((await post('tag', { id: ID, tag: 'forged' }, headers)).status, 403, JSON.stringify(headers));
  }
  const rebound = { ...OWN, host: 'example.test', origin: 'http://example.test' };
  assert.is((await clientOf(page.port)('/edits/tag', rebound, 'POST')).status, 403);
  assert.equal((await comment()).tags, []);
  assert.is((await post('tag', { id: ID, tag: 'key' }, OWN)).status, 200);
  assert.equal((await comment()).tags, ['key']);
  assert.match(
    String((await clientOf(page.port)('/')).headers['content-security-policy']),
    "frame-ancestors 'none'",
  );
});

test('without a name the page is read-only, whatever PIPELINE_USER says', async () => {
  const readOnly = await workspace.serve({ port: 0 });
  try {
    const to = new URL(readOnly.url).origin;
    assert.is(readOnly.url, `${to}/`);
    assert.is((await post('tag', { id: ID, tag: 'no' }, { ...OWN, origin: to }, to)).status, 405);
    assert.not.match(
      (await clientOf(readOnly.port)(`/comment/${DOCKET}/${ID}`)).body,
      /data-edit|workbench\.js/,
    );
  } finally {
    await readOnly.close();
  }
});

test('a bad edit says what is wrong, and changes nothing', async () => {
  const stale = { docket: DOCKET, id: ID, text: 'an earlier text', start: '0', end: '7', topic: 'fees' };
  for (const [name, body, status, words] of [
    ['tag', '{"id":', 400, "The edit's body is wrong"],
    ['tag', { id: ID }, 400, "The edit's tag is wrong"],
    ['tag', { id: ID, tag: 'x', view: '//example.test/' }, 400, "The edit's view is wrong"],
    ['tag', { id: commentId(99), tag: 'x' }, 404, commentId(99)],
    ['code', stale, 409, 'has changed since it was shown'],
    ['annotate', { id: ID, note: 'x'.repeat(2 ** 20) }, 413, 'longer than 1 MB'],
  ] as const) {
    const answer = await post(name, body, OWN);
    assert.match(await answer.text(), words);
    assert.is(answer.status, status, words);
  }
  assert.is((await comment()).note, null);
});

test("a note and a correction are one person's own, and each can be taken back", async () => {
  await workspace.annotate(ID, { note: "Ben's note", submitter: 'Ben Corp', as: 'Ben' });
  const { before } = await workspace.annotate(ID, {
    note: ' Mine\r\ntoo ',
    submitter: 'Ann\nCorp',
    as: 'Ann',
  });
  assert.equal([(await comment()).note, (await comment()).correctedSubmitter], ['Mine\ntoo', 'Ann Corp']);
  await workspace.annotate(ID, { ...before, as: 'Ann' });
  assert.equal([(await comment()).note, (await comment()).correctedSubmitter], ["Ben's note", 'Ben Corp']);
});

test('an edit is saved while a build is under way', async () => {
  rig.config(`rules: [defineRule({ name: 'slow', version: 1, each: 'docket', inputs: ['record'], run: async () => {
    const { existsSync, writeFileSync } = await import('node:fs');
    writeFileSync('started', '');
    while (existsSync('started')) await new Promise((resolve) => setTimeout(resolve, 20));
    return '';
  } })]`);
  const { body } = await clientOf(page.port)(`/comment/${DOCKET}/${ID}`);
  const selection = {
    docket: DOCKET,
    id: ID,
    text: /name="text" value="(.*?)"/.exec(body)![1],
    start: '4',
    end: '7',
  };
  const build = rig.start('build', '--offline', '--no-ocr');
  await until(() => rig.exists('started'), 'the build is under way');
  const answer = await post('code', { ...selection, topic: 'fees' }, OWN).finally(() =>
    rig.remove('started'),
  );
  assert.equal([answer.status, (await build.ended).code], [200, 0]);
  assert.equal(
    (await workspace.excerpts({ comment: ID })).excerpts.map(({ quote }) => quote),
    ['fee'],
  );
});

test('undo says that a new topic stays, and takes back no earlier edit in its place', async () => {
  const { undo } = (await (await post('add-topic', { title: 'Typo' }, OWN)).json()) as { undo: string };
  const answer = await post('undo', { edit: undo }, OWN);
  assert.match(await answer.text(), 'Undo cannot take back a new topic.\nDelete typo from topics.yaml.');
});

test('the command prints the address with its secret, and refuses a blank name', async () => {
  const { child, ended, output } = rig.start('serve', '--port', '0', '--as', 'Ann');
  await until(() => output.stderr.endsWith('\n') || child.exitCode !== null, 'the address is printed');
  child.kill('SIGINT');
  const { stdout, stderr } = await ended;
  assert.match(stdout, /^http:\/\/127\.0\.0\.1:\d+\/#invitation=[\w-]{32}\n$/);
  assert.is(
    stderr,
    'Open that address in a browser. It lets one browser edit, so keep it to yourself. Ctrl-C stops.\n',
  );
  assert.match(
    await workspace.serve({ port: 0, as: ' ' }).catch(({ message }) => message),
    "cannot be a person's name",
  );
});

test.run();
