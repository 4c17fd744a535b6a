// CSV for spreadsheets.

import { stringify } from 'csv-stringify/sync';
import { cellText, fitted, guarded } from '../table/cells.ts';
import type { Table } from '../table/table.ts';

// Without this mark, Excel reads the file in the system's code page.
const BYTE_ORDER_MARK = '\ufeff';

// Spreadsheets may be set to split at semicolons and tabs too, so cells that contain them are quoted.
export const csvLine = (cells: readonly (string | number)[]): string =>
  stringify([cells], { record_delimiter: 'windows', quoted_match: /[\n\t;]/ });

export async function* write({ columns, rows, onCut }: Table): AsyncGenerator<string> {
  yield BYTE_ORDER_MARK + csvLine(columns.map(({ name }) => name));
  for await (const { row } of rows) {
    yield csvLine(columns.map((column) => guarded(fitted(cellText(row, column), onCut), column)));
  }
}
