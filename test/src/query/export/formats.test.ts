import { createWriteStream, readFileSync } from 'node:fs';
import { pipeline } from 'node:stream/promises';
import { parse as parseBibtex } from '@retorquere/bibtex-parser';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { EXPORT_FORMATS, formatNamed } from '../../../../src/query/export/format-list.ts';
import { write as writeWorkbook } from '../../../../src/query/export/formats/xlsx.ts';
import { exportedComments } from '../../../../src/query/export/rows.ts';
import { fitted, guarded, unguarded } from '../../../../src/query/export/table/cells.ts';
import { columnsFor } from '../../../../src/query/export/table/columns.ts';
import { readContext } from '../../../../src/workspace/context.ts';
import { Layout } from '../../../../src/workspace/paths/layout.ts';
import { commentId, DOCKET, inComment, NO_SOURCES } from '../../../support/rig.ts';
import { duckdb, sheetsOf, withOpenpyxl } from '../../../support/spreadsheets.ts';
import { AWKWARD, builtDocket, FORMULA, IDS, LONG } from './docket.ts';

const URL_OF_LETTER = `https://www.regulations.gov/comment/${commentId(2)}`;

const LETTER = {
  id: commentId(2),
  submitter: 'Health and Care, Inc.',
  tags: ['a; b', 'key-letter'],
  note: null,
  notes: [],
  organization: 'Health and Care, Inc.',
  title: 'Comment from Health and Care, Inc.',
  category: 'Hospital',
  state: 'OR',
  received: '2026-08-01',
  posted: '2026-08-03',
  docket: DOCKET,
  comment_on: `${DOCKET}-0001`,
  tracking_number: 'abc-1234-wxyz',
  withdrawn: false,
  withdrawn_reason: null,
  group: null,
  group_size: null,
  added: null,
  group_note: null,
  submissions: 12,
  citation: `Health and Care, Inc., comment ${commentId(2)} (received 2026-08-01), ${URL_OF_LETTER}`,
  url: URL_OF_LETTER,
  attachments: [
    { file: 'attachment_1.pdf', status: 'ok' },
    { file: 'attachment_2.pdf', status: 'missing' },
  ],
};

const { rig, workspace } = await builtDocket();
await workspace.tag(commentId(2), LETTER.tags);

const column = (rows: readonly Record<string, unknown>[], name: string) => rows.map((row) => row[name]);

for (const [format, reader] of [
  ['jsonl', 'read_json'],
  ['parquet', 'read_parquet'],
] as const) {
  test(`DuckDB reads every value of ${format} exactly`, async () => {
    const { path, comments, cut } = await workspace.export(format, { out: `all.${format}` });
    const rows = await duckdb(`SELECT * REPLACE (submissions::INT AS submissions) FROM ${reader}('${path}')`);
    const { text, ...letter } = rows[0]!;
    assert.equal([column(rows, 'id'), comments, cut], [IDS, 6, 0]);
    assert.equal(letter, LETTER);
    assert.match(
      text as string,
      /^See attached\.\n\n## attachment_1\.pdf\n.*<!-- page 3 -->\nWithout telehealth/s,
    );
    assert.equal(column(rows, 'text').slice(1, 5), [FORMULA, AWKWARD, LONG, '']);
    assert.equal([rows[4]!.withdrawn, rows[4]!.withdrawn_reason, rows[4]!.tags], [true, 'Duplicate', []]);
  });
}

test('CSV has a byte order mark, no formula, no control character and no cell that Excel cannot hold', async () => {
  const { path, cut } = await workspace.export('csv', { out: 'all.csv' });
  assert.is(readFileSync(path!).toString('hex', 0, 3), 'efbbbf');
  const rows = await duckdb(`FROM read_csv('${path}', all_varchar = true)`);
  assert.equal([column(rows, 'id'), cut], [IDS, 1]);
  assert.equal(
    [rows[0]!.tags, rows[0]!.attachments],
    ['"a; b"; key-letter', 'attachment_1.pdf: ok; attachment_2.pdf: missing'],
  );
  assert.equal([rows[1]!.text, rows[1]!.submitter, rows[1]!.title], [`'${FORMULA}`, "'@SUM(1+1)", "'-2+3"]);
  assert.equal([rows[2]!.submitter, rows[2]!.text], ['Zoë Łucja', AWKWARD.replace('\u001b', '')]);
  assert.match(rows[3]!.text as string, /^word word .* \[cut: [^\]]+\]$/);
  assert.is((rows[3]!.text as string).length, 32_766);
});

withOpenpyxl(test)('openpyxl reads XLSX with real dates and numbers, and a formula as text', async () => {
  const [rows, ...others] = sheetsOf((await workspace.export('xlsx', { out: 'all.xlsx' })).path!);
  assert.equal([column(rows!, 'id'), others], [IDS.map((id) => ['s', id]), []]);
  const [letter, formula, awkward, long, withdrawn] = rows!;
  assert.equal(
    [letter!.received, letter!.submissions, withdrawn!.withdrawn, formula!.text, awkward!.submitter],
    [
      ['d', '2026-08-01 00:00:00'],
      ['n', 12],
      ['b', true],
      ['s', FORMULA],
      ['s', 'Zoë Łucja'],
    ],
  );
  assert.match(long!.text![1] as string, /\[cut: [^\]]+\]$/);
});

withOpenpyxl(test)(
  'rows past the limit of a sheet go on to the next, and are read back from there',
  async () => {
    const context = await readContext(new Layout(rig.root), { environment: NO_SOURCES });
    const sheet = {
      columns: columnsFor(false),
      rows: exportedComments(context, {}, () => {}),
      onCut() {},
    };
    await pipeline(writeWorkbook(sheet, 4), createWriteStream(rig.path('split.xlsx')));
    assert.equal(
      sheetsOf(rig.path('split.xlsx')).map((rows) => rows.map(({ id }) => id![1])),
      [IDS.slice(0, 3), IDS.slice(3)],
    );
    const { comments, changed } = await workspace.tagFrom('split.xlsx', { dryRun: true });
    assert.equal([comments, changed], [6, 0]);
  },
);

test('a query gives one row for each comment, cited to its first matching page', async () => {
  const { path } = await workspace.export('parquet', { out: 'hits.parquet', query: 'telehealth' });
  const rows = await duckdb(`SELECT id, file, page, snippet, matches, citation FROM '${path}'`);
  assert.equal(
    rows.map(({ citation: _citation, ...row }) => Object.values(row)),
    [
      [
        commentId(2),
        'attachment_1.pdf',
        2,
        'Please keep telehealth for rural clinics.',
        ['attachment_1.pdf p. 2-3'],
      ],
      [commentId(7), null, null, 'Keep telehealth.', ['inline text']],
    ],
  );
  assert.match(rows[0]!.citation as string, 'attachment 1 "Letter" (attachment_1.pdf), p. 2, https://');
});

test('with no comment to write, a table still has its columns', async () => {
  for (const format of ['csv', 'parquet'] as const) {
    const { path } = await workspace.export(format, { out: `none.${format}`, query: 'zebra' });
    assert.equal(await duckdb(`SELECT id, snippet FROM '${path}'`), []);
  }
  await workspace.export('csl-json', { out: 'none.json', query: 'zebra' });
  assert.equal(JSON.parse(rig.read('none.json')), []);
});

test('CSL-JSON splits a name only where the record does', async () => {
  await workspace.export('csl-json', { out: 'all.json' });
  const items = JSON.parse(rig.read('all.json'));
  assert.equal(column(items, 'id'), IDS);
  assert.equal(items[0], {
    id: commentId(2),
    type: 'report',
    author: [{ literal: 'Health and Care, Inc.' }],
    title: LETTER.title,
    genre: 'Public comment',
    number: commentId(2),
    publisher: 'Regulations.gov',
    'collection-title': `Docket ${DOCKET}`,
    issued: { 'date-parts': [[2026, 8, 1]] },
    URL: URL_OF_LETTER,
    abstract: 'See attached.',
    keyword: 'a; b, key-letter',
  });
  assert.equal(items[2].author, [{ family: 'Łucja', given: 'Zoë' }]);
  assert.equal([items[4].genre, items[4].note], ['Withdrawn public comment', 'Withdrawn: Duplicate']);
});

test("Better BibTeX's parser reads BibTeX, and the public's markup stays text", async () => {
  await workspace.export('bibtex', { out: 'all.bib' });
  const { entries, errors } = parseBibtex(rig.read('all.bib'), {
    sentenceCase: false,
    caseProtection: false,
  });
  assert.equal([entries.map(({ key }) => key), errors], [IDS, []]);
  const [letter, , awkward] = entries.map(({ fields }) => fields);
  assert.equal(
    [letter!.author, letter!.title, letter!.number, letter!.date, letter!.url],
    [[{ name: 'Health and Care, Inc.' }], LETTER.title, commentId(2), '2026-08-01', URL_OF_LETTER],
  );
  assert.equal(awkward!.author, [{ lastName: 'Łucja', firstName: 'Zoë' }]);
  assert.match(awkward!.abstract!, String.raw`50% & more" 😀 in (braces_ \input`);
});

test('_index.csv, the view and combined.md agree', async () => {
  await workspace.export('index');
  const [header, first] = rig.read('data/comments/_index.csv').split('\r\n');
  const [, time, chars] = /extracted_at: '(.+)'\nchars: (\d+)/.exec(rig.read(inComment(2, 'combined.md')))!;
  assert.is(header, 'comment_id,docket_id,extracted_at,chars,n_attachments,n_ok,n_ocr_needed,n_failed');
  assert.is(first, `${commentId(2)},${DOCKET},${time},${chars},2,1,0,0`);

  const view = rig.bib('SELECT * FROM comments_index ORDER BY comment_id');
  const file = await duckdb(`FROM read_csv('data/comments/_index.csv', all_varchar = true)`, rig.root);
  const counts = (rows: typeof view) => rows.map((row) => Object.values({ ...row, extracted_at: '' }).join());
  assert.equal([Object.keys(view[0]!).join(), counts(view)], [header, counts(file)]);
  assert.is(view.length, 6);
});

test('the same comments give the same bytes', async () => {
  for (const format of EXPORT_FORMATS) {
    const bytes = async (name: string) =>
      readFileSync(
        (await workspace.export(format, { out: `${name}.${formatNamed(format).extension}` })).path!,
      );
    assert.ok((await bytes('one')).equals(await bytes('two')), format);
  }
});

test('a guarded cell is never a formula, and gives its text back', () => {
  const text = fc.string({ unit: fc.constantFrom(...Array.from("'=+-@＝ \t\n1e.a")), maxLength: 5 });
  fc.assert(
    fc.property(text, (value) => {
      const cell = guarded(value, { editable: true });
      return !/^\s*[=+\-@＝]/.test(cell) && unguarded(cell) === value;
    }),
    { seed: 7, numRuns: 5000 },
  );
});

test('a cut never splits a character', () => {
  for (const start of ['', 'a']) assert.not.match(fitted(start + '😀'.repeat(20_000)), /\p{Cs}/u);
});

test.run();
