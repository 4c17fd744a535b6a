// Decides which rows of a count a comment is in. Counting and the `where` filter both ask here, so a row's
// figure and the comments that it leads to cannot disagree.

import type { CommentColumns } from '../../../stores/index/columns/comment-columns.ts';
import { labelColumn } from '../../../stores/index/tables/columns.ts';
import { type CountedField, countedField, type FieldOptions, rowNamedBy } from './counted-fields.ts';
import type { FieldValues, Narrowing, Readers } from './filter.ts';

export interface Row {
  /** Spellings of one value share a key. The row for blanks has the empty key. */
  readonly key: string;
  readonly spelling: string;
  /** Only one of the record's submissions belongs in this row. The rest belong in the row for blanks. */
  readonly isOneOfMany?: boolean;
}

export interface RowReader {
  /** Takes a comment's position. Every comment that passes the filters is in at least one row. */
  readonly rowsAt: (at: number) => readonly Row[];
  readonly rowOfValue: (value: string) => Row;
  readonly goesWith: FieldValues['goesWith'];
}

const BLANK: readonly Row[] = [{ key: '', spelling: '' }];

export async function rowReader(
  field: CountedField,
  columns: CommentColumns,
  readers: Readers,
  options: FieldOptions,
): Promise<RowReader> {
  const { isFreeText, canonical, read } = countedField(field);
  const { values, keys, keyOf = labelColumn, coversAll, goesWith } = await read(columns, readers, options);
  const submissions = await columns.read('submissions');
  const wheres = (options.where ?? []).map(rowNamedBy);

  function rowOfValue(value: string, key?: string | null): Row {
    const typed = value.trim();
    const spelling = typed && canonical ? canonical(typed) : typed;
    return { key: (isFreeText && spelling && (key ?? keyOf(spelling))) || spelling, spelling };
  }

  const known = new Map<string, readonly Row[]>();
  function rowsOfValue(value: string): readonly Row[] {
    let rows = known.get(value);
    if (!rows) known.set(value, (rows = [rowOfValue(value)]));
    return rows;
  }

  function wholeRowsAt(at: number): readonly Row[] {
    const value = values[at];
    if (!value?.length) return BLANK;
    if (typeof value === 'string') return keys ? [rowOfValue(value, keys[at])] : rowsOfValue(value);
    const kept = goesWith ? value.filter((one) => wheres.every((where) => goesWith(at, one, where))) : value;
    return kept.map((one) => rowsOfValue(one)[0]!);
  }

  return {
    rowOfValue,
    goesWith,
    rowsAt(at) {
      const rows = wholeRowsAt(at);
      if (submissions[at] === 1 || coversAll?.(at) !== false) return rows;
      return rows.map((row) => ({ ...row, isOneOfMany: row.key !== '' }));
    },
  };
}

/** Keeps the comments that are in every one of the rows, each written as `field=value`. */
export function inRows(wheres: readonly string[], readers: Readers, options: FieldOptions): Narrowing {
  if (wheres.length === 0) return {};
  return {
    async keptOf(columns) {
      const tests: ((at: number) => boolean)[] = [];
      for (const { field, value } of wheres.map(rowNamedBy)) {
        const { rowsAt, rowOfValue } = await rowReader(field, columns, readers, options);
        const { key } = rowOfValue(value);
        tests.push((at) => rowsAt(at).some((row) => row.key === key));
      }
      return columns.ids.filter((_, at) => tests.every((passes) => passes(at)));
    },
  };
}
