// A table, whatever its rows are about. The formats csv, xlsx, jsonl and parquet can write any table.

export interface Column {
  /** The heading, and the key of the column's value in a row. */
  readonly name: string;
  readonly type: 'text' | 'day' | 'count' | 'number' | 'flag' | 'list' | 'attachments' | 'notes';
  /** The width in a workbook, in characters. */
  readonly width: number;
  /** `tag --from` or `code --from` reads this column back. */
  readonly editable?: true;
  readonly onlyForSpreadsheet?: true;
  /** In a workbook the text wraps, and each row is tall enough to show it. */
  readonly wraps?: true;
  /** A workbook offers these in a menu, and also takes what is typed. */
  readonly choices?: readonly string[];
}

export interface Table {
  /** The name of a workbook's sheet. The default is `Comments`. */
  readonly name?: string;
  readonly columns: readonly Column[];
  readonly rows: AsyncIterable<{ readonly row: object }>;
  /** Called for each cell that was too long for a spreadsheet. */
  readonly onCut: () => void;
}

export const valueIn = (row: object, { name }: Column): unknown => (row as Record<string, unknown>)[name];

/** A writer must keep only a bounded number of rows in memory at once. */
export type TableWriter = (table: Table) => AsyncIterable<string | Uint8Array>;
