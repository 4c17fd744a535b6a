// Counts the matching comments by one or two of the fields in `filters/counted-fields.ts`.

import type { CommentSummary } from '../../stores/index/index-reader.ts';
import { type CountedField, countedField, type CountedFields } from './filters/counted-fields.ts';
import { needsDetails, type Row, rowReader } from './filters/field-rows.ts';
import type { SearchRequest } from './filters/options.ts';
import type { Matches } from './matching/matching.ts';
import type { Searching } from './matching/searching.ts';
import { SubmissionAdder, type Sum } from './matching/submissions.ts';

export interface Count {
  /** Null in the row for the comments that have no value. */
  readonly value: string | null;
  /** How many records have the value. With `distinct`, a group's records in this row count as one. */
  readonly comments: number;
  /** How many submissions the records stand for. This is a lower bound, since agencies often give no count. */
  readonly submissions: number;
  /** In a cross-table: this row's comments by the second field, in the columns' order. Empty cells are left out. */
  readonly cells?: readonly Count[];
}

interface Tally extends Sum {
  /** The spelling of the value that was seen first. */
  readonly first: string;
  otherSpellings?: Map<string, number>;
  /** With `distinct`: the groups that have been counted. */
  groups?: Set<string>;
  comments: number;
}

/**
 * A tally of one record and one submission is stored as just its spelling, since there may be a million of
 * them.
 */
type PackedTally = Tally | string;

const unpack = (packed: PackedTally): Tally =>
  typeof packed === 'string' ? { first: packed, comments: 1, submissions: 1 } : packed;

const pack = (tally: Tally): PackedTally =>
  tally.comments === 1 && tally.submissions === 1 && !tally.groups && !tally.totalled ? tally.first : tally;

const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

function countOf(packed: PackedTally): Count {
  const { first, otherSpellings, comments, submissions } = unpack(packed);
  const others = [...(otherSpellings ?? [])];
  const spellings = [...others, [first, others.reduce((rest, [, times]) => rest - times, comments)] as const];
  const [commonest] = spellings.sort(([a, timesA], [b, timesB]) => timesB - timesA || byText(a, b));
  return { value: commonest![0] || null, comments, submissions };
}

/** The tallies of one field, by each row's key. */
type Tallies = Map<string, PackedTally>;

interface Counted {
  readonly rows: Tallies;
  readonly columns: Tallies;
  /** For each row's key, its tallies by the second field. */
  readonly cells: Map<string, Tallies>;
}

const BLANK: Row = { key: '', spelling: '' };

type CountRequest = SearchRequest & { readonly countBy: CountedFields };

async function tallyMatches(
  searching: Searching,
  { comments }: Matches,
  { countBy, distinct, filters }: CountRequest,
): Promise<Counted> {
  const { index, groups } = searching;
  const [byRow, byColumn] = await Promise.all(
    countBy.map(async (field) => field && rowReader(field, searching, filters)),
  );
  const counted: Counted = { rows: new Map(), columns: new Map(), cells: new Map() };
  const adder = new SubmissionAdder(groups);

  const tallyIn = (tallies: Tallies, key: string, first: string): Tally =>
    unpack(tallies.get(key) ?? { first, comments: 0, submissions: 0 });

  function cellsIn(row: string): Tallies {
    if (!counted.cells.has(row)) counted.cells.set(row, new Map());
    return counted.cells.get(row)!;
  }

  /** Adds the submissions of a sample's other senders, and no comment. */
  function addRest(tallies: Tallies, { key, spelling }: Row, summary: CommentSummary): void {
    const tally = tallyIn(tallies, key, spelling);
    adder.add(tally, { ...summary, submissions: summary.submissions - 1 });
    tallies.set(key, tally);
  }

  function add(tallies: Tallies, row: Row, summary: CommentSummary, group?: string): void {
    const { key, spelling, isOneOfMany } = row;
    if (isOneOfMany) addRest(tallies, BLANK, summary);
    const tally = tallyIn(tallies, key, spelling);
    adder.add(tally, isOneOfMany ? { ...summary, submissions: 1 } : summary);
    if (group !== undefined) {
      if (tally.groups?.has(group)) return;
      (tally.groups ??= new Set()).add(group);
    }
    if (spelling !== tally.first) {
      tally.otherSpellings ??= new Map();
      tally.otherSpellings.set(spelling, (tally.otherSpellings.get(spelling) ?? 0) + 1);
    }
    tally.comments++;
    tallies.set(key, pack(tally));
  }

  for await (const batch of index.summaries(comments)) {
    const details = countBy.some(needsDetails) ? await index.comments(batch.map(({ id }) => id)) : undefined;
    for (const summary of batch) {
      const group = distinct ? groups.groupIdOf(summary.docket, summary.comment) : undefined;
      const rows = byRow!.rowsOf(summary, details?.get(summary.id));
      for (const row of rows) add(counted.rows, row, summary, group);
      for (const column of byColumn?.rowsOf(summary, details?.get(summary.id)) ?? []) {
        add(counted.columns, column, summary, group);
        for (const { key, isOneOfMany } of rows) {
          if (byRow!.goesWith?.(summary, key, { field: countBy[1]!, value: column.key }) === false) continue;
          if (isOneOfMany) addRest(cellsIn(''), column, summary);
          add(cellsIn(key), column, isOneOfMany ? { ...summary, submissions: 1 } : summary, group);
        }
      }
    }
  }
  return counted;
}

/** Returns each count with its key. The row for blanks comes last, and no limit cuts it off. */
function inOrder(
  field: CountedField,
  tallies: Tallies,
  { offset = 0, limit = Infinity } = {},
): (readonly [string, Count])[] {
  const { sortsByValue } = countedField(field);
  const bySize = (a: Count, b: Count): number =>
    sortsByValue ? 0 : b.comments - a.comments || b.submissions - a.submissions;
  const all = Array.from(tallies, ([key, tally]) => [key, countOf(tally)] as const);
  const named = all
    .filter(([key]) => key !== '')
    .sort(([, a], [, b]) => bySize(a, b) || byText(a.value!, b.value!));
  return [...named.slice(offset, offset + limit), ...all.filter(([key]) => key === '')];
}

export async function countMatches(
  searching: Searching,
  matches: Matches,
  request: CountRequest,
): Promise<{ counts: Count[]; columns?: Count[] }> {
  const [rowField, columnField] = request.countBy;
  const counted = await tallyMatches(searching, matches, request);
  const rows = inOrder(rowField, counted.rows, request);
  if (!columnField) return { counts: rows.map(([, count]) => count) };

  const columns = inOrder(columnField, counted.columns);
  const positions = new Map(columns.map(([key], position) => [key, position]));
  // A cell takes its column's spelling, which may not be the commonest in that row.
  const cellsOf = (row: string): Count[] =>
    Array.from(counted.cells.get(row)!, ([key, tally]) => [positions.get(key)!, tally] as const)
      .sort(([a], [b]) => a - b)
      .map(([position, tally]) => ({ ...countOf(tally), value: columns[position]![1].value }));
  return {
    counts: rows.map(([key, count]) => ({ ...count, cells: cellsOf(key) })),
    columns: columns.map(([, count]) => count),
  };
}
