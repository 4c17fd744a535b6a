// Walks the lists of filters and counted fields, and follows each entry through every front end.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { search } from '../../../../src/actions/search.ts';
import { COUNTED_FIELDS } from '../../../../src/query/search/filters/counted-fields.ts';
import { FILTER_LIST, hasFilter } from '../../../../src/query/search/filters/filter-list.ts';
import { listFilter } from '../../../../src/query/search/filters/filter.ts';
import { hasTag } from '../../../../src/stores/bib/filter-conditions.ts';
import { filterFlags } from '../../../../src/ui/cli/commands/filter-flags.ts';
import { rowLink } from '../../../../src/ui/web/requests/search-address.ts';
import { readContext } from '../../../../src/workspace/context.ts';
import { Layout } from '../../../../src/workspace/paths/layout.ts';
import { commentId, DOCKET, Rig } from '../../../support/rig.ts';
import { failureOf } from '../../stores/rig.ts';
import { serve } from '../../ui/web/served.ts';

const OTHER_DOCKET = 'EPA-HQ-2026-0001';
const FORM = 'Please keep paying for visits by telephone.';
const on = (posted: number, received: number) => ({
  postedDate: `2026-08-${posted}T14:00:00Z`,
  receiveDate: `2026-08-${received}T14:00:00Z`,
});

const rig = new Rig();
const mirror = rig.withMirror();
mirror.put(DOCKET, commentId(1), {
  ...on(20, 11),
  organization: 'Prairie Clinics',
  category: 'Provider',
  comment: 'See attached.',
  files: { 'attachment_1.txt': 'Telehealth saves a long drive.' },
});
mirror.put(DOCKET, commentId(2), { ...on(21, 12), comment: FORM, stateProvinceRegion: 'Ohio' });
mirror.put(DOCKET, commentId(3), { ...on(22, 13), comment: FORM });
mirror.put(OTHER_DOCKET, `${OTHER_DOCKET}-0004`, { ...on(23, 14), comment: 'Fees are too high.' });
rig.write('topics.yaml', 'topics:\n  - { id: access, title: Access, query: telephone }\n');
await rig.build(DOCKET, OTHER_DOCKET);
await (await rig.library()).code(commentId(1), 'access', { position: 'support' });
await rig.pipeline('tag', commentId(3), 'oppose, strongly');
const workspace = await rig.library();
await workspace.markRead([commentId(2)]);
await workspace.assign(['ann'], { targets: [DOCKET] });
const context = await readContext(new Layout(rig.root), { environment: rig.env });
const page = await serve(rig);
test.after(page.stop);

/** For each filter: a value, the comments that it finds, and a value that is refused. */
const EXAMPLES = {
  docket: { value: [OTHER_DOCKET], finds: [4], bad: ['EPA-HQ-2026-9999'] },
  comments: { value: [commentId(2)], finds: [2] },
  collection: { value: 'corpus', finds: [], bad: 'letters' },
  org: { value: 'prairie', finds: [1], bad: '?' },
  submitter: { value: 'The Prairie Clinics', finds: [1] },
  category: { value: 'provider', finds: [1], bad: '?' },
  state: { value: 'OH', finds: [2], bad: '?' },
  tag: { value: ['oppose, strongly'], finds: [3] },
  notTag: { value: ['oppose, strongly'], finds: [1, 2, 4] },
  topic: { value: 'access', finds: [1] },
  position: { value: 'support', finds: [1], bad: 'for' },
  suggested: { value: true, beside: { topic: 'access' }, finds: [1, 2, 3] },
  where: { value: ['state=Ohio'], finds: [2], bad: ['colour=red'] },
  group: { value: `G-${commentId(2)}`, finds: [2, 3], bad: 'G-none' },
  date: { value: 'received', beside: { until: '2026-08-12' }, finds: [1, 2], bad: 'sent' },
  since: { value: '2026-08-22', finds: [3, 4], bad: '2026-02-30' },
  until: { value: '2026-08-20', finds: [1], bad: 'today' },
  hasAttachments: { value: true, finds: [1] },
  unread: { value: true, finds: [1, 4] },
  for: { value: 'ann', finds: [1] },
};

const numbersOf = (ids: string[]) =>
  [...new Set(ids.map((id) => Number(id.slice(-4))))].toSorted((a, b) => a - b);
const found = async (options) => numbersOf((await search(context, options)).hits.map(({ id }) => id));
const shownIn = ({ body }) =>
  numbersOf(Array.from(body.matchAll(/<h2><a [^>]*href="\/comment\/[^/]+\/([\w-]+)/g), ([, id]) => id));

const flagsOf = (values: object) =>
  Object.entries(values).flatMap(([name, value]) =>
    value === true ? `--${name}` : [`--${name}`, String(value)],
  );
const parametersOf = (values: object) =>
  new URLSearchParams(Object.entries(values).map(([name, value]) => [name, String(value)])).toString();

test('every filter has an example here', () => {
  assert.equal(FILTER_LIST.map(({ key }) => key).toSorted(), Object.keys(EXAMPLES).toSorted());
});

for (const filter of FILTER_LIST) {
  const { key, name, flag, takes } = filter;
  const { value, beside, finds, bad } = EXAMPLES[key] ?? {};

  test(`${key} narrows a search by the library`, async () => {
    assert.not.equal(await found({ ...beside }), finds);
    assert.equal(await found({ ...beside, [key]: value }), finds);
    assert.is(hasFilter({ [key]: value }), beside === undefined);
  });
  if (!flag) continue;

  test(`--${name} narrows a search on the command line`, async () => {
    const { hits } = await rig.json('search', ...flagsOf({ ...beside, [name]: value }));
    assert.equal(numbersOf(hits.map(({ id }) => id)), finds);
  });

  test(`?${name} narrows a search on the page, and is filled in on the form`, async () => {
    const answer = await page.get(`/search?${parametersOf({ ...beside, [name]: value })}`);
    assert.equal([answer.status, shownIn(answer)], [200, finds]);
    const filledIn =
      takes === 'switch'
        ? `name="${name}" value="1" checked`
        : `name="${name}"( |((?!</select>).)*<option )value="${String(value)}"(>| selected)`;
    assert.match(answer.body, new RegExp(filledIn));
  });

  if (bad === undefined && filter.check === undefined) continue;
  test(`a bad ${key} is refused by the library and by the page`, async () => {
    const { message } = await failureOf(search(context, { [key]: bad }));
    assert.match(message, String(bad));
    if (filter.check !== undefined) assert.match(message, `--${name} cannot be`);
    const { status, text } = await page.get(`/search?${parametersOf({ [name]: bad })}`);
    assert.is(status, filter.check === undefined ? 404 : 400);
    assert.match(text, `"${bad}"`);
  });
}

test('search, export and tag all take every flag', async () => {
  for (const command of ['search', 'export', 'tag']) {
    const { stdout } = await rig.pipeline(command, '--help');
    for (const { name, flag } of FILTER_LIST)
      assert.is(stdout.includes(`  --${name} `), flag !== undefined, name);
  }
});

test('filters that are answered by different stores all apply at once', async () => {
  const options = { group: commentId(2), tag: ['oppose, strongly'], date: 'added', since: '2020-01-01' };
  assert.equal(await found(options), [3]);
  assert.equal(await found({ ...options, state: 'OH' }), []);
  assert.equal(await found({ ...options, until: '2020-01-02' }), []);
});

test('a new filter needs nothing but its entry', async () => {
  FILTER_LIST.push({
    key: 'withoutTag',
    name: 'without-tag',
    ...listFilter({
      flag: { argument: '<tag>', help: 'only comments without this tag' },
      field: { label: 'Lacks tag', row: 'text' },
      narrow: (tags) => ({ notInBib: tags.map(hasTag) }),
    }),
  });
  try {
    assert.is(filterFlags().at(-1)!.attributeName(), 'withoutTag');
    assert.equal(await found({ withoutTag: ['oppose, strongly', 'unused'] }), [1, 2, 4]);
    const answer = await page.get('/search?q=telephone&without-tag=oppose,+strongly');
    assert.equal(shownIn(answer), [2]);
    assert.match(answer.body, 'Lacks tag<input type="text" name="without-tag" value="oppose, strongly">');
  } finally {
    FILTER_LIST.pop();
  }
});

for (const field of COUNTED_FIELDS) {
  test(`a count by ${field} adds up, is linked from the page, and its rows lead to their comments`, async () => {
    const { counts } = await rig.json('search', '--count-by', field);
    assert.is(
      counts.reduce((sum, { comments }) => sum + comments, 0),
      4,
    );
    assert.match((await page.get('/search')).body, `count-by=${field}"`);
    const [{ value, comments }] = counts;
    assert.type(value, 'string');
    assert.match((await page.get(`/search?count-by=${field}`)).text, `${value} ${comments}`);
    const url = new URL(`${page.url}search?count-by=${field}`);
    for (const row of counts)
      assert.is(shownIn(await page.get(rowLink(url, [field, row.value]))).length, row.comments, row.value);
  });
}

test('every cell and margin of every cross-table is what its filters find', async () => {
  const figureOf = async (distinct: boolean, ...where: string[]) =>
    (await search(context, { where, distinct })).comments;
  for (const [at, a] of COUNTED_FIELDS.entries()) {
    const [b, distinct] = [COUNTED_FIELDS.at(at - 1)!, at % 2 === 0];
    const { counts, columns } = await search(context, { countBy: `${a},${b}`, distinct });
    assert.equal(columns, (await search(context, { countBy: b, distinct })).counts);
    for (const { value, comments, cells } of counts!) {
      const row = `${a}=${value ?? ''}`;
      assert.is(await figureOf(distinct, row), comments);
      for (const cell of cells!)
        assert.is(await figureOf(distinct, row, `${b}=${cell.value ?? ''}`), cell.comments);
    }
  }
});

test('a cross-table is printed with its totals, and shown on the page', async () => {
  assert.match(
    (await rig.pipeline('search', '--count-by', 'docket,state')).stdout,
    `docket \\ state    OH  (blank)  (all)
${DOCKET.padEnd(16)}   1        2      3
${OTHER_DOCKET}   0        1      1
(all)              1        3      4
`,
  );
  assert.match((await page.get('/search?count-by=docket,state')).text, `${DOCKET} 3 1 2`);
  for (const countBy of ['state,state', 'state,tag,day'] as const)
    assert.match(
      (await failureOf(search(context, { countBy }))).message,
      `--count-by cannot be "${countBy}".`,
    );
});

test.run();
