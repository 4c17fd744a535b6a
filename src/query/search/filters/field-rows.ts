// Decides which rows of a count a comment is in. Counting and the `where` filter both ask here, so a row's
// figure and the comments that it leads to cannot disagree.

import type { CommentSummary, FoundComment } from '../../../stores/index/index-reader.ts';
import { labelColumn } from '../../../stores/index/tables/columns.ts';
import { type CountedField, countedField, type FieldOptions, rowNamedBy } from './counted-fields.ts';
import type { FieldReader, Narrowing, Readers } from './filter.ts';

export interface Row {
  /** Spellings of one value share a key. The row for blanks has the empty key. */
  readonly key: string;
  readonly spelling: string;
  /** Only one of the record's submissions belongs in this row. The rest belong in the row for blanks. */
  readonly isOneOfMany?: boolean;
}

export interface RowReader {
  /** Every comment that passes the filters is in at least one row. */
  readonly rowsOf: (summary: CommentSummary, details: FoundComment | undefined) => Row[];
  readonly rowOfValue: (value: string | null | undefined) => Row;
  readonly goesWith: FieldReader['goesWith'];
}

export async function rowReader(
  field: CountedField,
  readers: Readers,
  options: FieldOptions,
): Promise<RowReader> {
  const { isFreeText, canonical, reader } = countedField(field);
  const read = await reader(readers, options);
  const {
    valuesOf,
    keyOf = labelColumn,
    coversAll,
    goesWith,
  }: FieldReader = typeof read === 'function' ? { valuesOf: read } : read;
  function rowOfValue(value: string | null | undefined): Row {
    const typed = value?.trim() ?? '';
    const spelling = typed && canonical ? canonical(typed) : typed;
    return { key: (isFreeText && spelling && keyOf(spelling)) || spelling, spelling };
  }
  const wheres = (options.where ?? []).map(rowNamedBy);
  return {
    rowOfValue,
    goesWith,
    rowsOf(summary, details) {
      const all = valuesOf(summary, details);
      const values = goesWith
        ? all.filter((value) => wheres.every((where) => goesWith(summary, value!, where)))
        : all;
      const rows = (all.length > 0 ? values : [null]).map(rowOfValue);
      if (summary.submissions === 1 || !details || coversAll?.(details) !== false) return rows;
      return rows.map((row) => ({ ...row, isOneOfMany: row.key !== '' }));
    },
  };
}

export const needsDetails = (field: CountedField | undefined): boolean =>
  field !== undefined && countedField(field).isFreeText === true;

/** Keeps the comments that are in every one of the rows, each written as `field=value`. */
export async function inRows(
  wheres: readonly string[],
  readers: Readers,
  options: FieldOptions,
): Promise<Narrowing> {
  const wanted = await Promise.all(
    wheres.map(rowNamedBy).map(async ({ field, value }) => {
      const { rowsOf, rowOfValue } = await rowReader(field, readers, options);
      return { field, key: rowOfValue(value).key, rowsOf };
    }),
  );
  if (wanted.length === 0) return {};
  const readsDetails = wanted.some(({ field }) => needsDetails(field));
  return {
    async keptOf(batch) {
      const details = readsDetails ? await readers.index.comments(batch.map(({ id }) => id)) : undefined;
      return batch.filter((summary) =>
        wanted.every(({ key, rowsOf }) =>
          rowsOf(summary, details?.get(summary.id)).some((row) => row.key === key),
        ),
      );
    },
  };
}
