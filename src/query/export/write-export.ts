// Writes comments to a stream in one of the export formats. It changes nothing, and never waits for a build.

import type { Writable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setImmediate } from 'node:timers/promises';
import { usageError } from '../../errors.ts';
import { checkChoice } from '../../option-checks.ts';
import type { Context } from '../../workspace/context.ts';
import type { LeftOut } from '../search/matching/left-out.ts';
import { type ExportFormat, formatNamed } from './format-list.ts';
import { exportedComments, type Selection } from './rows.ts';
import { columnsFor } from './table/columns.ts';
import type { Exported } from './table/format.ts';
import type { TableWriter } from './table/table.ts';

export interface WriteOptions extends Selection {
  readonly format: ExportFormat;
  readonly signal?: AbortSignal;
  /** Called with the number of comments that have been written so far. */
  readonly onProgress?: (comments: number) => void;
}

export interface Written {
  readonly comments: number;
  /** With `by: 'hit'`: the number of rows. */
  readonly hits?: number;
  /** With `by: 'excerpt'`: the number of rows. */
  readonly excerpts?: number;
  /** For a report: the passages that it quotes or cites. */
  readonly quotes?: number;
  /** With `matrix`: the number of rows. */
  readonly organizations?: number;
  /** Cells of a CSV or XLSX file that were too long, and end in a mark that says so. */
  readonly cut: number;
  /** Comments that changed after their last build. Their rows lack the attachments' text. */
  readonly outdated: number;
  /** With a query: attachments that pass the filters but are not fully read, and so may hide a match. */
  readonly unsearched: number;
  /** With `distinct`: what was folded away. */
  readonly leftOut?: LeftOut;
}

// Rows are gathered into pieces of this size, because writing one row takes longer than making it.
const PIECE_CHARACTERS = 2 ** 16;

// Comments are read synchronously, so the export yields this often to let a server answer other requests.
const COMMENTS_PER_TURN = 50;

export async function* inPieces(
  chunks: AsyncIterable<string | Uint8Array>,
): AsyncGenerator<string | Uint8Array> {
  let piece = '';
  for await (const chunk of chunks) {
    if (typeof chunk !== 'string') yield chunk;
    else if ((piece += chunk).length >= PIECE_CHARACTERS) {
      yield piece;
      piece = '';
    }
  }
  if (piece) yield piece;
}

function checkQuoting({ format, by, context }: WriteOptions, hasQuery: boolean): void {
  checkChoice('--by', by, ['comment', 'hit', 'excerpt']);
  if (!hasQuery && (by === 'hit' || context)) {
    throw usageError(
      `${by === 'hit' ? '--by hit' : '--context'} needs a query.`,
      'Say what to look for with --query.',
    );
  }
  if (by === 'excerpt' && context)
    throw usageError('--context cannot go with --by excerpt.', 'Leave it out.');
  if ((by ?? 'comment') !== 'comment' && formatNamed(format).isByComment) {
    throw usageError(
      `${format} has one entry for each comment.`,
      `Leave out --by ${by}, or export xlsx, csv, jsonl or parquet.`,
    );
  }
}

/**
 * Ends the stream. A bad option or a workspace that is not built is refused before the stream is opened or
 * touched.
 */
export async function writeExport(
  context: Context,
  options: WriteOptions,
  out: Writable | (() => Writable),
): Promise<Written> {
  const { format, signal, onProgress, ...selection } = options;
  const { load, isSpreadsheet = false, isByComment } = formatNamed(format);
  const { write } = await load();
  if ((selection.collection ?? 'comments') !== 'comments') {
    throw usageError('Only comments can be exported.', 'Leave out --collection.');
  }
  const query = selection.query?.trim() || undefined;
  checkQuoting(options, query !== undefined);
  const isByHit = selection.by === 'hit';
  const quoted = selection.context ?? (isByHit ? 'sentence' : undefined);
  let rows = 0;
  const written = { comments: 0, cut: 0, outdated: 0, unsearched: 0 };
  const onUnsearched = (attachments: number): void => void (written.unsearched = attachments);
  const onLeftOut = (leftOut: LeftOut): void => void Object.assign(written, { leftOut });
  const onCut = (): void => void (written.cut += 1);
  const send = (chunks: AsyncIterable<string | Uint8Array>): Promise<void> =>
    pipeline(inPieces(chunks), typeof out === 'function' ? out() : out, { signal });

  const isShare = selection.for !== undefined && selection.by === undefined && !isByComment;
  if (isShare || selection.by === 'excerpt') {
    const { writeCodingSheet } = await import('./write-coding-sheet.ts');
    const { by: _by, ...matching } = selection;
    const sheet = {
      kind: isShare ? 'share' : 'excerpts',
      isSpreadsheet,
      onProgress,
      selection: { ...matching, query, onUnsearched, onLeftOut },
    } as const;
    const counts = await writeCodingSheet(context, sheet, (table) =>
      send((write as TableWriter)({ ...table, onCut })),
    );
    return { ...written, comments: counts.comments, ...(!isShare && { excerpts: counts.rows }) };
  }
  const remaining = exportedComments(
    context,
    { ...selection, query, context: quoted, onUnsearched, onLeftOut },
    () => written.outdated++,
  );
  const first = await remaining.next();

  async function* comments(): AsyncGenerator<Exported> {
    let last: Exported['record'] | undefined;
    for (let next = first; !next.done; next = await remaining.next()) {
      yield next.value;
      if (rows++ % COMMENTS_PER_TURN === 0) await setImmediate();
      if (next.value.record !== last) written.comments += 1;
      last = next.value.record;
      onProgress?.(written.comments);
    }
  }

  try {
    const sheet = {
      columns: columnsFor(query !== undefined, isSpreadsheet, quoted !== undefined).filter(
        // A comment's whole text on each of its rows would multiply the size of the file.
        ({ name }) => !isByHit || name !== 'text',
      ),
      rows: comments(),
      onCut,
    };
    await send(write(sheet));
    return isByHit ? { ...written, hits: rows } : written;
  } finally {
    await remaining.return(undefined);
  }
}
