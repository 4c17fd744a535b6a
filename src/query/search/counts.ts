// Counts the matching comments by one or two of the fields in `filters/counted-fields.ts`.

import { BLANK_ROW, type Entries, entriesOf, SHARES } from './counting/entries.ts';
import { sortByText } from './counting/sort-by-text.ts';
import { type Tallied, Tallies } from './counting/tallies.ts';
import { type CountedField, countedField, type CountedFields } from './filters/counted-fields.ts';
import { rowReader } from './filters/field-rows.ts';
import type { FieldValues } from './filters/filter.ts';
import { groupColumn } from './filters/joined-columns.ts';
import type { SearchRequest } from './filters/options.ts';
import type { Matches } from './matching/matching.ts';
import type { Searching } from './matching/searching.ts';
import { totalledAmong } from './matching/submissions.ts';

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

/** The count by one field. */
interface Counted {
  readonly field: CountedField;
  readonly entries: Entries;
  readonly goesWith: FieldValues['goesWith'];
  readonly tallies: Tallies;
  /** The commonest spelling of each row. */
  readonly values: readonly string[];
}

type CountRequest = SearchRequest & { readonly countBy: CountedFields };

const byText = (a: string, b: string): number => (a < b ? -1 : Number(a > b));

function tally(
  { keys, rows, positions, spellings, shares }: Entries,
  tallied: Tallied,
): Pick<Counted, 'tallies' | 'values'> {
  const tallies = new Tallies(keys.length, tallied);
  const values = keys.slice();
  // Few rows have a second spelling, and only those keep a count of each.
  const mixed = new Map<number, Map<string, number>>();
  for (let entry = 0; entry < rows.length; entry++) {
    const row = rows[entry]!;
    if (!tallies.add(row, positions[entry]!, shares[entry]!)) continue;
    const spelling = spellings[entry]!;
    const earlier = tallies.comments[row]! - 1;
    if (earlier === 0) values[row] = spelling;
    else if (spelling !== values[row] && !mixed.has(row)) mixed.set(row, new Map([[values[row]!, earlier]]));
    const times = earlier > 0 ? mixed.get(row) : undefined;
    times?.set(spelling, (times.get(spelling) ?? 0) + 1);
  }
  for (const [row, times] of mixed)
    values[row] = [...times].sort(([a, timesA], [b, timesB]) => timesB - timesA || byText(a, b))[0]![0];
  return { tallies, values };
}

/** Returns the numbers of the rows. The row for blanks comes last, and no limit cuts it off. */
function inOrder({ field, tallies, values }: Counted, { offset = 0, limit = Infinity } = {}): number[] {
  const { comments, submissions, used } = tallies;
  const named = used.filter((row) => row !== BLANK_ROW);
  sortByText(named, values);
  if (!countedField(field).sortsByValue)
    named.sort((a, b) => comments[b]! - comments[a]! || submissions[b]! - submissions[a]!);
  return named.slice(offset, offset + limit).concat(named.length < used.length ? [BLANK_ROW] : []);
}

const countOf = ({ values }: Counted, { comments, submissions }: Tallies, row: number): Count => ({
  value: values[row] || null,
  comments: comments[row]!,
  submissions: submissions[row]!,
});

/** Returns a function that gives the cells of one row. `order` is that of the columns. */
function cellReader(
  down: Counted,
  across: Counted,
  order: readonly number[],
  tallied: Tallied,
): (row: number) => Count[] {
  const { keys, rows, positions, shares } = down.entries;
  const other = across.entries;
  // Each row's entries are chained together.
  const first = new Int32Array(keys.length).fill(-1);
  const next = new Int32Array(rows.length);
  for (let entry = 0; entry < rows.length; entry++) {
    next[entry] = first[rows[entry]!]!;
    first[rows[entry]!] = entry;
  }
  const places = new Uint32Array(other.keys.length);
  order.forEach((column, place) => (places[column] = place));
  const cells = new Tallies(other.keys.length, tallied);
  return (row) => {
    cells.clear();
    for (let entry = first[row]!; entry >= 0; entry = next[entry]!) {
      const at = positions[entry]!;
      for (let crossing = other.starts[at]!; crossing < other.starts[at + 1]!; crossing++) {
        const column = other.rows[crossing]!;
        if (down.goesWith?.(at, keys[row]!, { field: across.field, value: other.keys[column]! }) === false)
          continue;
        cells.add(column, at, shares[entry] === SHARES.all ? other.shares[crossing]! : shares[entry]!);
      }
    }
    const { used } = cells;
    // A cell takes its column's spelling, which may not be the commonest in that row.
    return (used.length > 1 ? used.toSorted((a, b) => places[a]! - places[b]!) : used).map((column) =>
      countOf(across, cells, column),
    );
  };
}

export async function countMatches(
  searching: Searching,
  { comments }: Matches,
  request: CountRequest,
): Promise<{ counts: Count[]; columns?: Count[] }> {
  const columns = searching.index.columnsOf(comments);
  const tallied: Tallied = {
    submissions: await columns.read('submissions'),
    totalled: await totalledAmong(searching.groups, columns),
    groups: request.distinct ? await groupColumn(searching, columns) : undefined,
  };
  async function countBy(field: CountedField): Promise<Counted> {
    const reader = await rowReader(field, columns, searching, request.filters);
    const entries = entriesOf(reader, comments.length);
    return { field, entries, goesWith: reader.goesWith, ...tally(entries, tallied) };
  }

  const [rowField, columnField] = request.countBy;
  const down = await countBy(rowField);
  const rows = inOrder(down, request);
  if (!columnField) return { counts: rows.map((row) => countOf(down, down.tallies, row)) };

  const across = await countBy(columnField);
  const order = inOrder(across);
  const cellsOf = cellReader(down, across, order, tallied);
  return {
    counts: rows.map((row) => {
      const { value, comments: inRow, submissions } = countOf(down, down.tallies, row);
      return { value, comments: inRow, submissions, cells: cellsOf(row) };
    }),
    columns: order.map((column) => countOf(across, across.tallies, column)),
  };
}
