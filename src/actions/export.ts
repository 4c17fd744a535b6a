// Exports comments to a file, which appears whole or not at all, or to a stream.

import { createWriteStream, existsSync, mkdirSync, openSync, rmSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Writable } from 'node:stream';
import { temporaryPathFor } from '../../cache/atomic-write.ts';
import { renamePatiently } from '../../cache/rename.ts';
import { PipelineError, usageError } from '../errors.ts';
import { destinationOf, indexFileOf } from '../query/export/destination.ts';
import {
  type ExportFormat as RowFormat,
  fileKindOf,
  isReportFormat,
  type ReportFormat,
} from '../query/export/format-list.ts';
import { writeExport, type WriteOptions, type Written } from '../query/export/write-export.ts';
import type { Context } from '../workspace/context.ts';
import { commentFoldersIn } from '../workspace/paths/listing.ts';
import { selectHeld } from '../workspace/targets/targets.ts';
import { noticeOfUnfinishedWork } from '../workspace/unfinished-work.ts';

export type ExportFormat = RowFormat | ReportFormat;

export interface ExportOptions extends Omit<WriteOptions, 'format'> {
  /** A path relative to the workspace, or a stream, which the export ends. Only `index` has a default. */
  readonly out?: string | Writable;
  /** Writes a table of organizations by topics, in place of a row for each comment. */
  readonly matrix?: boolean;
  /** Dockets or comments, written as for a build. The default is every docket. */
  readonly targets?: readonly string[];
}

export interface ExportResult extends Written {
  readonly format: ExportFormat;
  /** Null for a stream. */
  readonly path: string | null;
  /** Comments that are held but were never built, and so have no row. Counted only when whole dockets are exported. */
  readonly unbuilt: number;
  /** Says if the blind sample hides suggestions from this export, or if a pull or a build has not finished. */
  readonly notices?: readonly string[];
}

function replaceFile(temporary: string, path: string): void {
  try {
    renamePatiently(temporary, path);
  } catch (error) {
    // Windows will not replace a file that Excel has open.
    if (!/^(EBUSY|EPERM)$/.test((error as NodeJS.ErrnoException).code ?? '')) throw error;
    throw new PipelineError(
      'file-in-use',
      `${path} could not be replaced.`,
      'Close the program that has it open, or give --out another file.',
    );
  }
}

type Request = Omit<ExportOptions, 'out'> & { readonly format: ExportFormat };

async function write(
  context: Context,
  { format, matrix, ...options }: Request,
  out: Writable | (() => Writable),
): Promise<Written> {
  if (isReportFormat(format) || matrix) {
    const { writeMatrix, writeReport } = await import('./report.ts');
    return isReportFormat(format) && !matrix
      ? writeReport(context, format, options, out)
      : writeMatrix(context, format, options, out);
  }
  const { targets, ...selection } = options;
  if (targets?.length)
    throw usageError('Only a report or --matrix takes targets.', 'Narrow this export with --docket.');
  return writeExport(context, { ...selection, format }, out);
}

async function writeFile(context: Context, options: Request, path: string): Promise<Written> {
  if (existsSync(path) && options.format === 'docx')
    await (await import('./reporting/edited-draft.ts')).refuseToLoseDraft(path);
  if (existsSync(path) && (fileKindOf(options.format).isSpreadsheet || /\.csv$/i.test(path))) {
    const { refuseToLoseEdits } = await import('./tagging/unsaved-edits.ts');
    const { refuseToLoseCoding } = await import('./coding-sheet/untaken-work.ts');
    if (!(await refuseToLoseCoding(context.layout, path, options.signal)))
      await refuseToLoseEdits(context.layout, path, options.signal);
  }
  const temporary = temporaryPathFor(path);
  const open = (): Writable => {
    mkdirSync(dirname(path), { recursive: true });
    return createWriteStream(temporary, { fd: openSync(temporary, 'wx'), flush: true });
  };
  try {
    const written = await write(context, options, open);
    replaceFile(temporary, path);
    return written;
  } catch (error) {
    if (existsSync(temporary)) rmSync(temporary);
    throw error;
  }
}

function countUnbuilt(context: Context, options: ExportOptions, { comments }: Written): number {
  const {
    docket = [],
    forms: _forms,
    syntax: _syntax,
    by,
    cite: _cite,
    suggested: _suggested,
    targets = [],
    out: _out,
    signal: _signal,
    onProgress: _onProgress,
    ...narrowing
  } = options;
  if (by === 'excerpt' || targets.length > 0 || Object.values(narrowing).some((value) => value !== undefined))
    return 0;
  const held = selectHeld(context, docket).map(({ id }) => commentFoldersIn(context.layout, id).length);
  return Math.max(0, held.reduce((sum, count) => sum + count, 0) - comments);
}

export async function exportComments(
  context: Context,
  format: ExportFormat,
  options: ExportOptions = {},
): Promise<ExportResult> {
  const { extension } = fileKindOf(format);
  const { out = format === 'index' ? indexFileOf(context.layout) : undefined, ...rest } = options;
  if (out === undefined) {
    throw usageError(`export ${format} needs a file to write.`, `Name one: --out comments.${extension}`);
  }
  const to = typeof out === 'string' ? await destinationOf(context, format, out) : out;
  const unfinished = noticeOfUnfinishedWork(context.layout, options.docket);
  const written = await (typeof to === 'string'
    ? writeFile(context, { ...rest, format }, to)
    : write(context, { ...rest, format }, to));
  const path = typeof to === 'string' ? to : null;
  const hasSuggestions = options.suggested || options.by === 'excerpt';
  const blind = hasSuggestions
    ? (await import('../query/excerpts/blind.ts')).blindNotices(context.layout, options.docket)
    : [];
  const notices = unfinished ? [...blind, unfinished] : blind;
  return {
    format,
    path,
    ...written,
    ...(notices.length > 0 && { notices }),
    unbuilt: isReportFormat(format) ? 0 : countUnbuilt(context, options, written),
  };
}
