// What the writer of an export format receives and returns.

import type { CommentRecord } from '../../../../rules/record.ts';
import type { ExportRow } from './columns.ts';
import type { Table } from './table.ts';

export interface Exported {
  readonly row: ExportRow;
  readonly record: CommentRecord;
  /** When `combined.md` was last written, and how many characters it counts. */
  readonly extractedAt: string | null;
  readonly chars: number | null;
}

export interface Sheet extends Table {
  readonly rows: AsyncIterable<Exported>;
}

/** A writer must keep only a bounded number of comments in memory at once. */
export type FormatWriter = (sheet: Sheet) => AsyncIterable<string | Uint8Array>;
