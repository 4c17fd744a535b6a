// Lists which comment is in which row of a count, with the rows numbered, so that the tallies need only arrays.

import { TextNumbers } from '../../../stores/index/columns/text-numbers.ts';
import type { RowReader } from '../filters/field-rows.ts';

/** The number of the row for blanks. */
export const BLANK_ROW = 0;

/** How many of its record's submissions an entry stands for. Only `rest` does not count as a comment. */
export const SHARES = { all: 0, one: 1, rest: 2 } as const;

/** An entry puts one comment in one row. The entries are in order of position. */
export interface Entries {
  /** The key of each row. */
  readonly keys: readonly string[];
  /** For each position, its first entry. One more element ends the last position's. */
  readonly starts: Uint32Array;
  /** These four have an element for each entry. */
  readonly positions: readonly number[];
  readonly rows: readonly number[];
  readonly spellings: readonly string[];
  readonly shares: readonly number[];
}

export function entriesOf({ rowsAt }: RowReader, comments: number): Entries {
  const numbers = new TextNumbers();
  numbers.add('');
  const starts = new Uint32Array(comments + 1);
  // Nearly every comment has one entry, so the lists seldom have to grow.
  const listOf = <Item>(): Item[] => Array<Item>(comments);
  const [positions, rows, shares] = [listOf<number>(), listOf<number>(), listOf<number>()];
  const spellings = listOf<string>();
  let count = 0;
  function add(at: number, row: number, spelling: string, share: number): void {
    positions[count] = at;
    rows[count] = row;
    spellings[count] = spelling;
    shares[count++] = share;
  }
  for (let at = 0; at < comments; at++) {
    for (const { key, spelling, isOneOfMany } of rowsAt(at)) {
      if (isOneOfMany) add(at, BLANK_ROW, '', SHARES.rest);
      add(at, numbers.add(key), spelling, isOneOfMany ? SHARES.one : SHARES.all);
    }
    starts[at + 1] = count;
  }
  for (const list of [positions, rows, spellings, shares]) list.length = count;
  return { keys: numbers.texts, starts, positions, rows, spellings, shares };
}
