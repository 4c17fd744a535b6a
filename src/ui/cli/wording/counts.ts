// Prints the counts of a search, by one field or as a cross-table.

import { counted } from '../../../figures.ts';
import { fieldsIn } from '../../../query/search/filters/counted-fields.ts';
import type { Count, SearchOptions, SearchResult } from '../../../query/search/search.ts';
import { table } from '../output/table.ts';

// A count prints only this many rows by default, because a large docket has about as many submitters as comments.
export const DEFAULT_ROWS = 1000;
// A wider cross-table would wrap in a terminal, so it is printed with a line for each cell.
const MOST_HEADING_CHARACTERS = 100;

const nameOf = ({ value }: Count): string => value ?? '(blank)';

const figuresOf = (count: Count): (string | number)[] => [nameOf(count), count.comments, count.submissions];

function crossTable(
  [rowField, columnField]: readonly [string, string],
  rows: readonly Count[],
  columns: readonly Count[],
  comments: number,
): string[] {
  const names = columns.map(nameOf);
  if (names.join('  ').length > MOST_HEADING_CHARACTERS) {
    return table(
      [rowField, columnField, 'comments', 'submissions'],
      rows.flatMap((row) => row.cells!.map((cell) => [nameOf(row), ...figuresOf(cell)])),
    );
  }
  const inColumns = (cells: readonly Count[]): number[] =>
    columns.map(({ value }) => cells.find((cell) => cell.value === value)?.comments ?? 0);
  return table(
    [`${rowField} \\ ${columnField}`, ...names, '(all)'],
    [
      ...rows.map((row) => [nameOf(row), ...inColumns(row.cells!), row.comments]),
      ['(all)', ...inColumns(columns), comments],
    ],
  );
}

export function describeCounts(
  { counts = [], columns = [], comments }: SearchResult,
  { countBy, limit = DEFAULT_ROWS }: SearchOptions,
): string[] {
  if (!countBy || counts.length === 0) return [];
  const [rowField, columnField] = fieldsIn(countBy);
  const rows = counts.filter(({ value }, at) => limit === 0 || at < limit || value === null);
  const mayBeCut = limit > 0 && typeof counts[limit - 1]?.value === 'string';
  return [
    ...(columnField
      ? crossTable([rowField, columnField], rows, columns, comments)
      : table([rowField, 'comments', 'submissions'], rows.map(figuresOf))),
    '',
    ...(mayBeCut ? [`Showing ${counted(limit, 'row')}; --limit 0 shows all.`] : []),
  ];
}
