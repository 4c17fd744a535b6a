// Writes the tables that `code --from` takes back: the excerpts, and a person's share of the reading.

import { setImmediate } from 'node:timers/promises';
import type { Context } from '../../workspace/context.ts';
import { readOutline } from '../../workspace/formats/topics-file.ts';
import type { MatchOptions } from '../search/each-match.ts';
import { excerptColumns, excerptRows } from './coding/excerpt-sheet.ts';
import { shareColumns, shareRows } from './coding/share-sheet.ts';
import type { Table } from './table/table.ts';

// Rows are made synchronously, so the export yields this often to let a server answer other requests.
const ROWS_PER_TURN = 50;

export interface CodingSheet {
  readonly kind: 'excerpts' | 'share';
  readonly isSpreadsheet: boolean;
  readonly selection: MatchOptions;
  readonly onProgress: ((comments: number) => void) | undefined;
}

/** A bad option is refused before `write` is called. */
export async function writeCodingSheet(
  context: Context,
  { kind, isSpreadsheet, selection, onProgress }: CodingSheet,
  write: (table: Omit<Table, 'onCut'>) => Promise<void>,
): Promise<{ comments: number; rows: number }> {
  const outline = await readOutline(context.layout);
  const [name, all, remaining] =
    kind === 'share'
      ? ['Share', shareColumns(outline), shareRows(context, selection)]
      : [
          'Excerpts',
          excerptColumns(outline, selection.for !== undefined),
          excerptRows(context, selection, outline),
        ];
  const written = { comments: 0, rows: 0 };
  const first = await remaining.next();

  async function* rows(): AsyncGenerator<{ row: object }> {
    let last: string | undefined;
    for (let next = first; !next.done; next = await remaining.next()) {
      yield { row: next.value };
      if (written.rows++ % ROWS_PER_TURN === 0) await setImmediate();
      if (next.value.id !== last) written.comments += 1;
      last = next.value.id;
      onProgress?.(written.comments);
    }
  }

  try {
    await write({
      name,
      columns: all.filter((column) => isSpreadsheet || !column.onlyForSpreadsheet),
      rows: rows(),
    });
    return written;
  } finally {
    await remaining.return(undefined);
  }
}
