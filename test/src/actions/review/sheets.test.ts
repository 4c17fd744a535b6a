import { copyFileSync } from 'node:fs';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commentId } from '../../../support/rig.ts';
import { openpyxl, savedByCalc, withCalc } from '../../../support/spreadsheets.ts';
import { failureOf } from '../../stores/rig.ts';
import { ADDED, ids, OWN, reviewedDocket, TOPICS } from './reviewed-docket.ts';

type Row = Record<string, string>;

const NOTHING = { added: 0, changed: 0, removed: 0, confirmed: 0, rejected: 0, read: 0 };

async function withSheets(topics?: string) {
  const docket = await reviewedDocket(topics);
  const { rig, workspace } = docket;
  return {
    ...docket,
    exported: async (options: object): Promise<Row[]> => {
      await workspace.export('csv', { ...options, out: 'out.csv' });
      return parse(rig.read('out.csv'), { columns: true, bom: true });
    },
    /** Returns the counts that are not 0, and each reason under its row's number. */
    take: async (rows: Row[], options = {}) => {
      rig.write(
        'in.csv',
        stringify(rows, { header: true, columns: [...new Set(rows.flatMap(Object.keys))] }),
      );
      const result = await workspace.codeFrom('in.csv', options);
      const counts = Object.keys(NOTHING).flatMap((name) => (result[name] ? [[name, result[name]]] : []));
      return Object.fromEntries([...counts, ...result.skipped.map(({ place, reason }) => [place, reason])]);
    },
    coded: async () =>
      (await workspace.excerpts({ suggested: 'exclude' })).excerpts.map(
        ({ id, topic, position, by, quote }) => [Number(id.slice(-4)), topic, position, by, quote].join('|'),
      ),
  };
}

const rowOf = (rows: Row[], number: number) => rows.find(({ id }) => id === commentId(number))!;

test('a typed sheet is taken but for its bad rows, each named with its number', async () => {
  const { rig, workspace, take, coded } = await withSheets();
  const id = commentId(6);
  const rows = [
    { id, topic: 'Higher fees', quote: 'the fees are fair', position: 'Supports' },
    { id, topic: 'fees', quote: 'The fees are unfair.' },
    { id, topic: 'feez' },
    { id: commentId(99), topic: 'fees' },
    { id: commentId(8), topic: 'fees' },
    { id, topic: 'delays', position: 'maybe' },
    { id, note: 'Look again' },
    { id, topic: 'fees', quote: 'The fees are fair', position: 'oppose' },
    { id: commentId(7).toLowerCase(), topic: 'fees; delays', read: 'x' },
  ] as Row[];
  const dry = await take(rows, { as: 'ann', dryRun: true });
  assert.equal(await coded(), []);
  const { added, read, ...skipped } = await take(rows, { as: 'ann' });
  assert.equal([added, read, dry], [3, 1, { added, read, ...skipped }]);
  const reasons = [
    /word for word.*nearest.*fees are fair/,
    /Did you mean "fees"/,
    /0099/,
    /withdrawn/,
    /position cannot be "maybe"/,
    /no topic/,
    /same passage as row 2/,
  ];
  assert.is(Object.keys(skipped).length, reasons.length);
  reasons.forEach((reason, at) => assert.match(skipped[`row ${at + 3}`], reason));
  assert.equal(await take(rows, { as: 'ann' }), skipped);

  rig.write('cut.csv', `id,topic,stance\n${commentId(5)},delays,pro\n${id},"fees\n`);
  const cut = await workspace.codeFrom('cut.csv');
  assert.equal([cut.added, cut.addedColumns], [1, ['stance']]);
  assert.match(cut.damage!, 'a quote in row 3 that is never closed');
  rig.write('none.csv', 'id,tags\n1,2\n');
  assert.match(
    (await failureOf(workspace.codeFrom('none.csv'))).message,
    'no header row with "id" and "topic"',
  );
});

test('a share shows all that there is to read, and an old one undoes nothing', async () => {
  const { rig, workspace, put, build, exported, take, coded } = await withSheets();
  const long = Array.from(
    { length: 700 },
    (_, at) => `Point ${at} is that the agency has not explained its costs.`,
  ).join(' ');
  put(9, { comment: '=HYPERLINK("http://localhost")', files: { 'attachment_1.txt': long } });
  await build();
  await workspace.assign(['Ann']);
  const rows = await exported({ for: 'ann' });
  const parts = rows.filter(({ id }) => id === commentId(9));
  assert.equal([...new Set(rows.map(({ id }) => id))], ids(1, 4, 5, 6, 7, 9));
  assert.is(parts.map(({ text }) => text).join(' '), `'=HYPERLINK("http://localhost") ${long}`);
  assert.equal(
    [rowOf(rows, 4).text, rowOf(rows, 7).about],
    [ADDED, 'It has a gap: attachment_1.pdf is missing.'],
  );
  assert.equal(await take(rows), {});

  Object.assign(rowOf(rows, 4), { read: 'yes', topic: 'fees', position: 'oppose' });
  Object.assign(rowOf(rows, 6), { read: 'yes', topic: 'fees', position: 'support' });
  Object.assign(parts[3]!, { read: 'yes', topic: 'delays', quote: 'has not explained' });
  rig.write('out.csv', stringify(rows, { header: true }));
  assert.is((await failureOf(exported({ for: 'ann' }))).code, 'edits-not-taken');
  const early = `row ${rows.indexOf(parts[3]!) + 2}`;
  assert.equal(Object.keys(await take(rows)), ['added', 'read', early]);
  assert.equal(await coded(), [
    `4|fees|oppose|Ann|${ADDED}`,
    `6|fees|support|Ann|${OWN}`,
    '9|delays||Ann|has not explained',
  ]);
  const { start } = (await workspace.excerpts({ topic: 'delays' })).excerpts[0]!;
  assert.ok(start! > 4000);

  parts.at(-1)!.read = 'yes';
  rowOf(rows, 4).position = 'change';
  assert.equal(await take(rows), { changed: 1, read: 1 });
  rig.write('out.csv', stringify(rows, { header: true }));
  await exported({ for: 'ann' });

  await workspace.code(commentId(4), 'fees', { as: 'Ann', remove: true });
  await workspace.code(commentId(6), 'fees', { as: 'Ann', position: 'none' });
  await workspace.markRead(ids(6), { as: 'Ann', undo: true });
  put(7, 'Our survey is no longer attached.');
  await build();
  rowOf(rows, 7).read = 'yes';
  const before = await coded();
  const again = await take(rows);
  assert.equal([Object.keys(again), await coded()], [['row 3', 'row 5', 'row 6'], before]);
  assert.match(again['row 6'], 'words have changed');
  assert.equal(Object.keys(await take(rows, { restore: true })), ['added', 'changed', 'read', 'row 6']);
  assert.match(
    (await take([{ ...rowOf(rows, 4), id: commentId(5) }]))['row 2'],
    "another comment's row_checksum",
  );
});

test("a sheet of excerpts edits one's own, decides on suggestions, and replaces nobody's work", async () => {
  const { workspace, exported, take, coded } = await withSheets(`${TOPICS}    query: survey OR paperwork\n`);
  await workspace.code(commentId(1), 'fees', { as: 'ann', quote: 'keep the fee waiver', position: 'change' });
  await workspace.code(commentId(4), 'fees', { as: 'ben', quote: ADDED, position: 'oppose', note: '+1' });
  await workspace.code(commentId(5), 'fees', { as: 'ann', quote: 'end the fee waiver', position: 'oppose' });
  const all = await exported({ by: 'excerpt' });
  const rows = all.filter(({ codedOn }) => !codedOn);
  const copies = all.filter(({ codedOn }) => codedOn);
  assert.equal(
    copies.map(({ id, codedOn, quote }) => [id, codedOn, quote]),
    ids(2, 3, 4).map((id) => [id, commentId(1), 'keep the fee waiver']),
  );
  assert.equal(
    rows.map(({ by, suggested, comments }) => `${by} ${suggested} ${comments}`),
    ['ann false 4', 'ben false 1', 'ann false 1', 'query true 1', 'query true 1'],
  );
  assert.equal(
    (await exported({ by: 'excerpt', comments: ids(2, 3) })).map(({ id }) => id),
    ids(2, 3),
  );
  assert.equal(
    (await exported({ by: 'excerpt', topic: 'fees', position: 'oppose' })).map(({ id }) => id),
    ids(4, 5),
  );
  const ann = { as: 'ann' };
  assert.equal(await take(all, ann), {});
  assert.match((await take([{ ...copies[0]!, decision: 'remove' }], ann))['row 2'], 'from every copy');
  assert.is(
    Object.keys(
      await take(
        rows.map((row) => ({ ...row, row_checksum: '' })),
        ann,
      ),
    ).join(),
    'row 2,row 3,row 4,row 5,row 6',
  );

  const [letter, bens, own, paperwork, survey] = rows as [Row, Row, Row, Row, Row];
  await workspace.code(commentId(5), 'fees', { ...ann, quote: 'end the fee waiver', position: 'support' });
  const edited = [
    { ...letter, quote: 'keep the fee waiver for families' },
    { ...letter, topic: 'delays', quote: 'Processing times have grown' },
    { ...bens, position: 'change' },
    { ...bens, decision: 'remove' },
    { ...own, position: 'none' },
    { ...paperwork, decision: 'reject' },
    { ...survey, decision: 'confirm', position: 'none' },
  ];
  const { 'row 5': others, 'row 6': later, ...counts } = await take(edited, ann);
  assert.equal(counts, { added: 2, changed: 1, confirmed: 1, rejected: 1 });
  assert.match(others, "ben's, and only they can remove it");
  assert.match(later, 'position was changed after this sheet was exported');
  const expected = [
    '1|fees|change|ann|keep the fee waiver for families',
    '1|delays|change|ann|Processing times have grown',
    `4|fees|oppose|ben|${ADDED}`,
    `4|fees|change|ann|${ADDED}`,
    '5|fees|support|ann|end the fee waiver',
    '7|delays|none|ann|Our survey of clinics is attached.',
  ];
  assert.equal([await coded(), (await workspace.excerpts({ suggested: 'only' })).total], [expected, 0]);
  assert.equal([Object.keys(await take(edited, ann)), await coded()], [['row 5', 'row 6'], expected]);
  assert.equal(await take([{ ...bens, decision: 'remove' }], { as: 'ben' }), { removed: 1 });
});

withCalc(test)('two shares come back from LibreOffice whole, with one disagreement', async () => {
  const { rig, workspace, coded } = await withSheets();
  await workspace.assign(['ann', 'ben']);
  for (const [person, position, format] of [
    ['ann', 'support', 'xlsx'],
    ['ben', 'oppose', 'csv'],
  ] as const) {
    const { path } = await workspace.export('xlsx', { for: person, out: `${person}.xlsx` });
    openpyxl(
      path!,
      `sheet = book.active
for row in list(sheet.rows)[1:]: row[3].value = 'yes'
sheet.append(['${commentId(6)}', None, None, None, 'fees', '${position}', 'The fees are fair.'])
book.save(path)`,
    );
    copyFileSync(savedByCalc(path!, format), rig.path(`back.${format}`));
    assert.equal((await rig.json('code', '--from', `back.${format}`)).skipped, []);
  }
  const { unread, conflicts, comments, people } = await workspace.review();
  assert.equal([unread, conflicts, people.map(({ assigned, read }) => assigned - read)], [0, 1, [0, 0]]);
  assert.equal(comments, {
    total: 8,
    read: 4,
    covered: 2,
    withGap: 1,
    unread: 0,
    withdrawn: 1,
    notHeld: 0,
    unbuilt: 0,
  });
  assert.equal(await coded(), [
    '6|fees|support|ann|The fees are fair.',
    '6|fees|oppose|ben|The fees are fair.',
  ]);
});

test.run();
