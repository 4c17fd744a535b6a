// JSON Lines: one object for each row, with nothing cut or changed.

import { safeJson } from '../../../safe-text.ts';
import { type Table, valueIn } from '../table/table.ts';

// JSON allows these in a string, but Python's splitlines() and some editors end a line at them.
const escapeLineSeparators = (json: string): string =>
  json.replaceAll('\u2028', String.raw`\u2028`).replaceAll('\u2029', String.raw`\u2029`);

export async function* write({ columns, rows }: Table): AsyncGenerator<string> {
  for await (const { row } of rows) {
    const ordered = Object.fromEntries(columns.map((column) => [column.name, valueIn(row, column)]));
    yield `${escapeLineSeparators(safeJson(ordered))}\n`;
  }
}
