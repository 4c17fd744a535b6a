// Times every count and `--distinct` search in one docket, beside a plain search, at two sizes.
// The stores are filled directly, so that a million comments take minutes.

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RowChange } from '../graph/store.ts';
import { bibRows } from '../rules/bib.ts';
import { utcInstant } from '../rules/dates.ts';
import { signatureOf } from '../rules/groups.ts';
import { indexRows } from '../rules/index.ts';
import { spellingOf } from '../rules/names/spelling.ts';
import { blankRecord, type CommentRecord } from '../rules/record.ts';
import { openWorkspace } from '../src/index.ts';
import { COUNTED_FIELDS } from '../src/query/search/filters/counted-fields.ts';
import type { SearchOptions, SearchResult } from '../src/query/search/search.ts';
import { BibStore } from '../src/stores/bib/bib-store.ts';
import { editBib } from '../src/stores/bib/edit-bib.ts';
import { mergeNames } from '../src/stores/bib/name-corrections.ts';
import { tagIdOf } from '../src/stores/bib/own-work/tag-rows.ts';
import { groups } from '../src/stores/groups/kind.ts';
import { embeddedIndex } from '../src/stores/index/kind.ts';
import { table } from '../src/ui/cli/output/table.ts';
import { Layout } from '../src/workspace/paths/layout.ts';
import { peakOfDiscarded } from './commands.ts';
import { Writer } from './form-letters.ts';
import { againstAim, timeInProcess, type Timing } from './in-process.ts';
import { type BenchOptions, docketId, inScratchFolder, NO_SOURCES } from './workspace.ts';

const DOCKET = docketId(0);
const BATCH = 1000;
const SMALL_CAMPAIGN_SIZE = 20;
const STATES = ['OH', 'Ohio', 'TX', 'CA', 'NY', 'wa', null];
const CATEGORIES = ['Individual', 'Health Care Provider', 'Association', null];

/**
 * Half are one campaign, of which most are exact copies, and a tenth are in campaigns of twenty. One in fifty is an
 * organization's, and nearly every name differs, which is the hard case for a count. All but a tenth say "clinics".
 */
function* inventRecords(count: number): Generator<CommentRecord> {
  const writer = new Writer();
  const letter = writer.prose(30);
  for (let number = 0; number < count; number++) {
    const small = new Writer(1 + Math.floor(number / 10 / SMALL_CAMPAIGN_SIZE) * 7919);
    const signed = number % 6 === 0 ? `${letter} ${writer.prose(2)}` : letter;
    const text = number % 2 === 0 ? signed : (number % 10 === 1 ? small : writer).prose(25);
    const day = utcInstant(Date.UTC(2026, 6, writer.between(1, 60), 12));
    yield {
      ...blankRecord(DOCKET, `${DOCKET}-${String(number + 2).padStart(4, '0')}`),
      text: number % 10 === 9 ? text : `${text} Keep our clinics.`,
      firstName: writer.prose(1).slice(0, -1),
      lastName: writer.between(1, 1e9).toString(36),
      organization: number % 50 === 3 ? `${writer.prose(2)} Hospital Association` : null,
      state: STATES[writer.between(0, STATES.length - 1)]!,
      category: CATEGORIES[writer.between(0, CATEGORIES.length - 1)]!,
      posted: day,
      received: day,
    };
  }
}

/** A user has tagged a fifth of the comments, and merged two names. */
const addUsersWork = (layout: Layout): Promise<unknown> =>
  editBib(layout, {}, (edit) => {
    const tag = 'INSERT INTO item_tags (item_id, tag_id) SELECT id, ? FROM items WHERE id % ? = 0';
    edit.db.run(tag, tagIdOf(edit.db, 'support'), 5);
    edit.db.run(tag, tagIdOf(edit.db, 'rural'), 20);
    mergeNames(
      edit,
      ['Example Bank', 'Exmaple Bank'].map((name) => spellingOf(name).key),
    );
  });

async function fill(layout: Layout, count: number): Promise<void> {
  const opening = { warn: console.warn };
  const bib = BibStore.openForWriting(layout);
  const index = embeddedIndex.openForWriting({ layout }, opening);
  const grouping = groups.openForWriting({ layout }, opening);
  const batch: CommentRecord[] = [];
  const changes = <Value>(valueOf: (record: CommentRecord) => Value): RowChange<Value>[] =>
    batch.map((record) => ({
      tree: DOCKET,
      branch: record.id,
      rows: { digest: '', value: valueOf(record) },
    }));
  async function commit(): Promise<void> {
    await bib.apply(changes((record) => bibRows(record, [], [])));
    await index.apply(changes((record) => indexRows(record, [])));
    await grouping.apply(changes((record) => ({ signature: signatureOf(record, [], []) })));
    batch.length = 0;
  }
  for (const record of inventRecords(count)) if (batch.push(record) === BATCH) await commit();
  await commit();
  const started = process.cpuUsage();
  await index.settle();
  console.log(
    `Packing the columns of ${count} comments took ${(process.cpuUsage(started).user / count).toFixed(0)} µs of CPU for each.`,
  );
  await grouping.settle();
  for (const store of [bib, index, grouping]) store.close();
  await addUsersWork(layout);
}

async function filledFolder(root: string, count: number): Promise<string> {
  const folder = join(root, `counted-${count}`);
  if (existsSync(join(folder, 'filled'))) return folder;
  rmSync(folder, { recursive: true, force: true });
  await fill(new Layout(folder), count);
  writeFileSync(join(folder, 'filled'), '');
  return folder;
}

const query = 'clinics';
const CROSS_TABLES = [
  'state,category',
  'day,tag',
  'group,state',
  'state,submitter',
  'submitter,state',
] as const;

/** The first is the peer of the others. */
const SEARCHES: readonly SearchOptions[] = [
  { query },
  { distinct: true },
  { query, distinct: true },
  ...COUNTED_FIELDS.flatMap((countBy) => [{ countBy }, { query, countBy }]),
  { countBy: 'day', date: 'added' },
  ...CROSS_TABLES.map((countBy) => ({ countBy })),
  ...(['state', 'submitter'] as const).map((countBy) => ({ query, countBy, distinct: true })),
  { countBy: 'category', where: ['state=OH'] },
];

const wordsFor = (options: SearchOptions): string[] =>
  Object.entries(options).flatMap(([key, value]) => [
    ...(key === 'query' ? [] : [key === 'countBy' ? '--count-by' : `--${key}`]),
    ...(value === true ? [] : [String(value)]),
  ]);

/** Throws unless every comment was counted or folded, so that no figure comes from a search that did less. */
function check({ comments, leftOut, counts }: SearchResult, options: SearchOptions, size: number): void {
  const inRows = counts?.reduce((sum, row) => sum + row.comments, 0) ?? comments;
  const isWhole = comments + (leftOut?.comments ?? 0) >= (options.where ? 0.2 : 0.89) * size;
  if (!isWhole || inRows < comments || (options.distinct && comments > 0.6 * size))
    throw new Error(
      `search ${wordsFor(options).join(' ')} found ${comments} of ${size}, with ${inRows} in rows.`,
    );
}

async function timeAll(folder: string, size: number, rounds: number): Promise<Timing[]> {
  const workspace = await openWorkspace(folder, { environment: NO_SOURCES });
  const times = [];
  for (const options of SEARCHES)
    times.push(
      await timeInProcess(async () => check(await workspace.search(options), options, size), rounds),
    );
  return times;
}

/** The commands that need the most memory. */
const LARGEST = [
  ['search', '--count-by', 'submitter'],
  ['search', '--count-by', 'submitter,state', '--distinct', '--json'],
  ['search', query, '--distinct'],
  ['search', query, '--limit', '0', '--json'],
];

export const benchCounts = (comments: number, { keep, rounds = 5 }: BenchOptions = {}): Promise<void> =>
  inScratchFolder(async (root) => {
    const tenth = Math.round(comments / 10);
    const [smallFolder, folder] = [await filledFolder(root, tenth), await filledFolder(root, comments)];
    const [small, large] = [
      await timeAll(smallFolder, tenth, rounds),
      await timeAll(folder, comments, rounds),
    ];
    const rows = SEARCHES.map((options, at) => [
      wordsFor(options).join(' '),
      againstAim(small[at]!, tenth),
      againstAim(large[at]!, comments),
      Math.round(large[at]!.cpuMs),
      (large[at]!.cpuMs / large[0]!.cpuMs).toFixed(1),
      (large[at]!.ms / small[at]!.ms).toFixed(1),
    ]);
    console.log('\nCounts and folding, inside the process:');
    console.log(
      table(['Search', `At ${tenth}`, `At ${comments}`, 'CPU ms', '× search', 'Growth'], rows).join('\n'),
    );
    const peaks = LARGEST.map((words) => [
      words.join(' '),
      `${Math.round(peakOfDiscarded(folder, words))} MB`,
    ]);
    console.log(table([`At ${comments}`, 'Peak memory'], peaks).join('\n'));
  }, keep);
