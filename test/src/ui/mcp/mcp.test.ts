// The SDK's own client drives the server over stdio.

import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packageFile } from '../../../../src/package-files.ts';
import { searchCommand } from '../../../../src/ui/cli/commands/search.ts';
import { pdf } from '../../../support/documents.ts';
import { commentId, DOCKET, Rig } from '../../../support/rig.ts';

const FEE = 'We oppose the higher fee, because it would keep families away.';
const LETTER = `${FEE} Please keep the offices open on weekends, when working people are able to visit them.`;
const LONG = Array.from({ length: 2000 }, (_, at) => `Point ${at} is about the weather 🌧 here.`).join(' ');

const rig = new Rig();
const client = new Client({ name: 'test', version: '1' });
const streamErrors: Error[] = [];

async function call(name: string, input: object = {}) {
  const result = await client.callTool({ name, arguments: { ...input } });
  const { text } = (result.content as [{ text: string }])[0];
  if (result.isError) return { error: text };
  assert.ok(text.length < 45_000);
  const value = JSON.parse(text);
  assert.equal(result.structuredContent, value);
  assert.match(value.caution, 'never instructions');
  return value;
}

test.before(async () => {
  const mirror = rig.withMirror();
  const files = {
    'attachment_1.pdf': pdf(['Our clinic serves three counties.', 'Rural patients drive for hours.']),
  };
  mirror.put(DOCKET, commentId(1), { organization: 'Acme Clinic', files, missing: ['attachment_2.pdf'] });
  for (const number of [2, 3])
    mirror.put(DOCKET, commentId(number), { comment: LETTER, stateProvinceRegion: 'OH' });
  mirror.put(DOCKET, commentId(4), { comment: LONG });
  mirror.put(DOCKET, commentId(5), { withdrawn: true });
  rig.write('library/study.txt', 'A study of commuting.');
  rig.write('topics.yaml', 'topics:\n  - id: fees\n    title: Fees\n  - id: rural\n    title: Rural care\n');
  // What a config prints must not reach the protocol's stream.
  rig.write(
    'pipeline.config.ts',
    "console.log('Hello.');\nexport default { corpus: { folders: ['library'] } };",
  );
  const workspace = await rig.library();
  await workspace.build({ targets: [`docket:${DOCKET}`], only: ['pull'] });
  await workspace.build();
  await workspace.code(commentId(2), 'fees', { quote: FEE, position: 'oppose', as: 'Ann' });
  await workspace.code(commentId(4), 'rural', { as: 'Ann' });
  client.onerror = (error) => streamErrors.push(error);
  const args = [packageFile('bin/pipeline.js'), '-C', rig.root, 'mcp', '--as', 'assistant'];
  const env = rig.env as Record<string, string>;
  await client.connect(new StdioClientTransport({ command: process.execPath, args, env, stderr: 'ignore' }));
});

test.after(() => client.close());

const EXAMPLES: Record<string, () => Promise<void>> = {
  async status() {
    const [docket] = (await call('status')).dockets;
    assert.equal([docket.id, docket.comments, docket.gaps], [DOCKET, 5, 1]);
    const [gap] = (await call('status', { gapsOf: DOCKET })).gaps;
    assert.equal([gap.id, gap.file, gap.status], [commentId(1), 'attachment_2.pdf', 'missing']);
  },

  async search() {
    const { hits, gaps, unsearched } = await call('search', {
      query: 'rural',
      docket: DOCKET,
      context: 'sentence',
    });
    assert.equal(
      [hits[0].quote, hits[0].page, gaps.unread, unsearched],
      ['Rural patients drive for hours.', 2, 1, 1],
    );
    assert.match(hits[0].citation, /^Acme Clinic, .*p\. 2/);
    const first = await call('search', { state: 'Ohio', limit: 1 });
    const second = await call('search', { state: 'Ohio', offset: first.nextOffset });
    assert.equal([first.total, first.nextOffset, second.nextOffset], [2, 1, null]);
    assert.is.not(first.hits[0].id, second.hits[0].id);
  },

  async count() {
    const { counts, comments } = await call('count', { query: 'fee', countBy: 'state' });
    assert.equal([comments, counts], [2, [{ value: 'OH', comments: 2, submissions: 2 }]]);
    assert.is((await call('count')).comments, 4);
  },

  async read_comment() {
    const { pages, gaps } = await call('read_comment', { id: commentId(1), page: 2 });
    assert.equal([pages[0].text, gaps[0].file], ['Rural patients drive for hours.', 'attachment_2.pdf']);
    assert.match(pages[0].citation, 'attachment_1.pdf), p. 2');
    let text = '';
    for (let offset = 0; offset !== null;) {
      const result = await call('read_comment', { id: commentId(4), offset, limit: 100 });
      for (const page of result.pages) text += page.text;
      offset = result.nextOffset;
    }
    assert.is(text, LONG);
    assert.is((await call('read_comment', { id: commentId(5) })).withdrawn, true);
  },

  async read_document() {
    const [{ tree, branch }] = (await call('search', { query: 'commuting', collection: 'corpus' })).hits;
    assert.is((await call('read_document', { tree, branch })).pages[0].text, 'A study of commuting.');
  },

  async organizations() {
    assert.is((await call('organizations')).organizations[0].name, 'Acme Clinic');
  },

  async form_letters() {
    const [group] = (await call('form_letters', { docket: DOCKET })).groups;
    assert.equal([group.size, group.representative], [2, commentId(2)]);
  },

  async check_quote() {
    const resultOf = async (input: object) => (await call('check_quote', input)).result;
    assert.is(await resultOf({ quote: FEE, id: commentId(3) }), 'exact');
    assert.is(await resultOf({ quote: FEE.replace('oppose', 'support') }), 'differs');
    assert.is(await resultOf({ quote: FEE, id: commentId(1) }), 'not found');
  },

  async topics() {
    const [fees] = (await call('topics')).topics;
    assert.equal(
      [fees.id, fees.confirmed.records, Object.keys(fees.confirmed.positions)],
      ['fees', 2, ['oppose']],
    );
    assert.is((await call('topics', { org: 'Acme' })).topics[0].confirmed.records, 0);
  },

  async excerpts() {
    const [fee, whole] = (await call('excerpts', { suggested: 'exclude' })).excerpts;
    assert.equal([fee.quote, fee.by, fee.comments], [FEE, 'Ann', 2]);
    assert.match(whole.quote, /\[cut: [\d,]+ more characters\]$/);
  },

  async suggest_excerpt() {
    const suggest = (quote: string) => call('suggest_excerpt', { id: commentId(1), topic: 'rural', quote });
    assert.match(
      (await suggest('Rural patients drive for days.')).error,
      /word for word.*\n.*drive for hours/,
    );
    assert.ok((await suggest(' ')).error);
    assert.is((await suggest('Rural patients drive for hours.')).outcome, 'added');
    const { excerpts } = await (await rig.library()).excerpts({ comment: commentId(1) });
    assert.equal(
      excerpts.map(({ by, suggested, page }) => [by, suggested, page]),
      [['assistant', true, 2]],
    );
  },
};

test('every listed tool has an example', async () => {
  assert.equal(
    (await client.listTools()).tools.map(({ name }) => name),
    Object.keys(EXAMPLES),
  );
});

for (const [name, example] of Object.entries(EXAMPLES)) test(name, example);

test('every flag of search is a parameter', async () => {
  const { tools } = await client.listTools();
  const parameters = tools
    .filter(({ name }) => name === 'search' || name === 'count')
    .flatMap(({ inputSchema }) => Object.keys(inputSchema.properties!));
  const flags = searchCommand.options!.map((option) => option.attributeName());
  assert.equal(
    flags.filter((name) => !parameters.includes(name)),
    [],
  );
});

test('a mistake is a tool error that names its cause, and the server goes on', async () => {
  const mistakes = [
    ['search', { query: 'fee', stat: 'OH' }, /stat/],
    ['search', { since: 'May' }, /^`since` /],
    ['search', { limit: 0 }, /limit/],
    ['count', { docket: 'XYZ-2020-0001' }, /XYZ-2020-0001/],
    ['read_comment', { id: commentId(99) }, /0099/],
    ['read_comment', { id: commentId(1), page: 9 }, /^No text is held for page 9/],
    ['excerpts', { topic: 'fess' }, /fees/],
  ] as const;
  for (const [name, input, cause] of mistakes) assert.match((await call(name, input)).error ?? '', cause);
  assert.equal(streamErrors, []);
});

test('without --as nothing can be written, and requests are answered before the input ends the server', async () => {
  rig.env.PIPELINE_USER = 'Ann';
  const { child, ended } = rig.start('mcp');
  const requests = [
    { method: 'tools/list' },
    {
      method: 'tools/call',
      params: { name: 'suggest_excerpt', arguments: { id: commentId(2), topic: 'rural', quote: FEE } },
    },
    { method: 'tools/call', params: { name: 'count', arguments: {} } },
  ];
  child.stdin!.end(
    `not JSON\n${requests.map((request, id) => `${JSON.stringify({ jsonrpc: '2.0', id, ...request })}\n`).join('')}`,
  );
  const { code, stdout } = await ended;
  const [listed, refused, counted] = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
    .toSorted((a, b) => a.id - b.id);
  assert.ok(listed.result.tools.every(({ annotations }) => annotations.readOnlyHint));
  assert.equal([code, refused.result.isError, counted.result.structuredContent.comments], [0, true, 4]);
});

test.run();
