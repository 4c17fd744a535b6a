// Times the two stores and search on invented comments, beside a plain FTS5 query on the same index.

import { mkdtempSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import type { RowChange, Store } from '../graph/store.ts';
import { bibRows } from '../rules/bib.ts';
import { utcInstant } from '../rules/dates.ts';
import type { Reading } from '../rules/extraction.ts';
import { indexRows } from '../rules/index.ts';
import { type Attachment, blankRecord, type CommentRecord } from '../rules/record.ts';
import { type SearchOptions, searchText } from '../src/query/search/search.ts';
import { BibStore } from '../src/stores/bib/bib-store.ts';
import { embeddedIndex } from '../src/stores/index/kind.ts';
import { Layout } from '../src/workspace/paths/layout.ts';

const BATCH = 250;
const VOCABULARY = 50_000;
const ROUNDS = 5;
const DOCKETS = ['BENCH-2026-0001', 'BENCH-2026-0002'];
const COMMONEST = ['the', 'of', 'and', 'to', 'in', 'that', 'for', 'is'];
const SYLLABLES = 'ba ce di fo gu ha ke li mo nu pa re si to vu wa xe yi zo qu'.split(' ');

const inventedWord = (rank: number): string =>
  Array.from(
    rank.toString(SYLLABLES.length),
    (digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)],
  ).join('');

const WORDS = Array.from({ length: VOCABULARY }, (_, rank) => COMMONEST[rank] ?? inventedWord(rank));
const word = (rank: number): string => WORDS[rank]!;

const GROUPS = `(${word(150)} AND ${word(300)}) OR (${word(500)} AND ${word(900)})`;
const near = (one: number, other: number, words: number): string =>
  `NEAR(${word(one)} ${word(other)}, ${words})`;

export const QUERIES: readonly (readonly [label: string, options: SearchOptions, plain: string])[] = [
  ['rare word', { query: word(20_000) }, word(20_000)],
  ['uncommon word', { query: word(2000) }, word(2000)],
  ['most ranked exactly', { query: word(275) }, word(275)],
  ['topical word', { query: word(200) }, word(200)],
  ['common word', { query: word(20) }, word(20)],
  ['commonest word', { query: 'the' }, 'the'],
  ['two uncommon words', { query: `${word(1500)} ${word(3000)}` }, `${word(1500)} ${word(3000)}`],
  ['two topical words', { query: `${word(150)} ${word(300)}` }, `${word(150)} ${word(300)}`],
  ['rare and commonest', { query: `the ${word(20_000)}` }, `the ${word(20_000)}`],
  ['two commonest words', { query: 'the of' }, 'the of'],
  ['phrase', { query: `"${word(40)} ${word(90)}"` }, `"${word(40)} ${word(90)}"`],
  ['phrase with "of"', { query: `"${word(300)} of ${word(30)}"` }, `"${word(300)} of ${word(30)}"`],
  ['phrase of commonest', { query: '"of the"' }, '"of the"'],
  ['OR', { query: `${word(900)} OR ${word(4000)}` }, `${word(900)} OR ${word(4000)}`],
  ['-word', { query: `${word(500)} -${word(100)}` }, `${word(500)} NOT ${word(100)}`],
  ['prefix*', { query: `${word(1000)}*` }, `${word(1000)}*`],
  ['NOT', { query: `${word(200)} NOT ${word(300)}` }, `${word(200)} NOT ${word(300)}`],
  ['parentheses', { query: GROUPS }, GROUPS],
  ['w/5', { query: `${word(150)} w/5 ${word(300)}` }, near(150, 300, 5)],
  ['w/5, a common word', { query: `${word(20)} w/5 ${word(200)}` }, near(20, 200, 5)],
  ['/s', { query: `${word(150)} /s ${word(300)}` }, near(150, 300, 20)],
  [
    '/p',
    { query: `(${word(500)} OR ${word(900)}) /p ${word(200)}` },
    `(${word(500)} OR ${word(900)}) AND ${word(200)}`,
  ],
  ['--forms', { query: word(200), forms: true }, `${word(200)} OR ${word(200)}s`],
  [
    '--forms, a phrase',
    { query: `"${word(40)} ${word(90)}"`, forms: true },
    `"${word(40)} ${word(90)}" OR ${word(40)}${word(90)}`,
  ],
  ['by comment', { query: word(200), by: 'comment' }, word(200)],
  ['word in one docket', { query: word(200), docket: DOCKETS.slice(1) }, word(200)],
  ['word, --org, --since', { query: word(1000), org: 'university', since: '2026-08-01' }, word(1000)],
  ['no query', {}, ''],
  ['only --state', { state: 'Ohio' }, ''],
];

function seededRandom(): () => number {
  let state = 1;
  return () => (state = (state * 48_271) % 0x7fffffff) / 0x7fffffff;
}

/** Word frequencies follow Zipf's law, as in real prose: the commonest is on nearly every page. */
function prose(random: () => number, length: number): string {
  let text = '';
  for (let count = 0; count < length; count++) text += `${word(Math.floor(VOCABULARY ** random()) - 1)} `;
  return text;
}

interface Invented {
  readonly record: CommentRecord;
  readonly attachments: readonly Attachment[];
  readonly readings: readonly Reading[];
}

/** Three comments in four attach a letter of one to three pages. */
function invent(random: () => number, number: number): Invented {
  const docket = DOCKETS[Number(number % 5 === 0)]!;
  const record: CommentRecord = {
    ...blankRecord(docket, `${docket}-${String(number).padStart(4, '0')}`),
    title: `Comment from ${prose(random, 2)}${number % 50 === 0 ? 'University' : ''}`,
    text: prose(random, 60),
    state: ['OH', 'TX', 'CA', 'NY', null][Math.floor(random() * 5)] ?? null,
    posted: utcInstant(Date.UTC(2026, 6, 1 + Math.floor(random() * 60), 12)),
  };
  if (number % 4 === 0) return { record, attachments: [], readings: [] };
  const [name, title] = ['attachment_1.pdf', 'Letter'];
  const pages = Array.from({ length: 1 + (number % 3) }, (_, at) => ({
    number: at + 1,
    text: prose(random, 150),
  }));
  return {
    record,
    attachments: [
      { name, number: 1, title, held: [{ name, sha256: '0'.repeat(64) }], absence: null, restriction: null },
    ],
    readings: [{ file: name, number: 1, title, status: 'ok', reason: null, pages, unreadPages: [] }],
  };
}

async function timeApply<Rows>(
  store: Store<Rows>,
  batch: readonly Invented[],
  rowsOf: (comment: Invented) => Rows,
): Promise<number> {
  const changes = batch.map((comment): RowChange<Rows> => ({
    tree: comment.record.docket,
    branch: comment.record.id,
    rows: { digest: '0123456789abcdef', value: rowsOf(comment) },
  }));
  const started = performance.now();
  await store.apply(changes);
  return ((performance.now() - started) * 1000) / batch.length;
}

function reportApply(name: string, path: string, microseconds: readonly number[]): void {
  const mean = (values: readonly number[]): string =>
    (values.reduce((a, b) => a + b) / values.length).toFixed(0);
  const tenth = Math.ceil(microseconds.length / 10);
  const [first, last] = [mean(microseconds.slice(0, tenth)), mean(microseconds.slice(-tenth))];
  const megabytes = (statSync(path).size / 1e6).toFixed(0);
  console.log(`  ${name}: ${first} µs a comment in the first tenth, ${last} in the last; ${megabytes} MB`);
}

export async function fillStores(layout: Layout, comments: number): Promise<void> {
  const random = seededRandom();
  const bib = BibStore.openForWriting(layout);
  const index = embeddedIndex.openForWriting({ layout }, { warn: console.warn });
  const times = { bib: [] as number[], index: [] as number[] };
  for (let done = 0; done < comments; done += BATCH) {
    const batch = Array.from({ length: Math.min(BATCH, comments - done) }, (_, at) =>
      invent(random, done + at + 1),
    );
    times.bib.push(
      await timeApply(bib, batch, ({ record, attachments }) => bibRows(record, attachments, [])),
    );
    times.index.push(await timeApply(index, batch, ({ record, readings }) => indexRows(record, readings)));
  }
  await index.settle();
  bib.close();
  index.close();
  reportApply('bib', layout.bib, times.bib);
  reportApply('index', layout.index, times.index);
}

async function timeRounds(work: () => unknown): Promise<number[]> {
  await work();
  const times: number[] = [];
  while (times.length < ROUNDS) {
    const started = performance.now();
    await work();
    times.push(performance.now() - started);
  }
  return times;
}

const percentile = (times: readonly number[], share: number): string =>
  times.toSorted((a, b) => a - b)[Math.ceil(times.length * share) - 1]?.toFixed(1) ?? '-';

/** The plain query ranks and counts pages, but judges each alone, filters nothing and cites nothing. */
export async function timeQueries(layout: Layout): Promise<void> {
  const place = { layout, environment: {} };
  const database = new Database(layout.index);
  const best = database.prepare('SELECT rowid FROM words WHERE words MATCH ? ORDER BY rank LIMIT 20');
  const count = database.prepare('SELECT count(*) FROM words WHERE words MATCH ?');
  const all = { search: [] as number[], plain: [] as number[] };
  const row = (label: string, ...cells: string[]): void =>
    console.log(`  ${label.padEnd(24)}${cells.map((cell) => cell.padStart(12)).join('')}`);

  // The first calls are spent compiling, which says nothing about any one query.
  for (const [, options] of QUERIES) await searchText(place, options);
  row('median of', 'hits', 'search ms', 'FTS5 ms');
  for (const [label, options, plain] of QUERIES) {
    const searchTimes = await timeRounds(() => searchText(place, options));
    const plainTimes = plain ? await timeRounds(() => [best.all(plain), count.get(plain)]) : [];
    row(
      label,
      String((await searchText(place, options)).total),
      percentile(searchTimes, 0.5),
      percentile(plainTimes, 0.5),
    );
    all.search.push(...searchTimes);
    all.plain.push(...plainTimes);
  }
  row('median of all', '', percentile(all.search, 0.5), percentile(all.plain, 0.5));
  row('95th percentile of all', '', percentile(all.search, 0.95), percentile(all.plain, 0.95));
  database.close();
}

export async function benchSearch(comments: number): Promise<void> {
  const layout = new Layout(mkdtempSync(join(tmpdir(), 'pipeline-bench-')));
  try {
    console.log(`Stores and search, ${comments.toLocaleString('en-US')} comments`);
    await fillStores(layout, comments);
    await timeQueries(layout);
  } finally {
    rmSync(layout.root, { recursive: true, force: true });
  }
}
