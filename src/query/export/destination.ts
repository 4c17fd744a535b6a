// Decides whether an export may be written to a path. An export must never replace a file that cannot be
// made again.

import { existsSync, realpathSync, statSync } from 'node:fs';
import { basename, dirname, extname, join, resolve } from 'node:path';
import { type PipelineError, usageError } from '../../errors.ts';
import { SettingsReader } from '../../sources/contract/settings.ts';
import { readBytes } from '../../sources/csv/table.ts';
import { mirrorSource } from '../../sources/mirror/source.ts';
import type { Context } from '../../workspace/context.ts';
import { readDocketFile } from '../../workspace/formats/docket-file.ts';
import { isWithin } from '../../workspace/paths/is-within.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { docketFoldersIn } from '../../workspace/paths/listing.ts';
import { EXPORT_FORMATS, fileKindOf, REPORT_FORMATS } from './format-list.ts';

const SETTINGS_FILE = /^(pipeline\.config\.\w+|pipeline\.lock|\.env)$/i;
const DATABASE_FILE = /\.(sqlite3?|db|duckdb)(-wal|-shm|-journal)?$/i;
const BULK_DOWNLOAD_HEADER = /^[^\n]*\bDocument ID\b/;
const HEAD_BYTES = 4096;

export const indexFileOf = (layout: Layout): string => join(layout.comments, '_index.csv');

/** Resolves every symbolic link in the part of the path that exists. */
function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

const isUnder = (folder: string, path: string): boolean => isWithin(path, realPathOf(folder));

function bulkDownloadsOf({ layout, config }: Context): string[] {
  const loaded = docketFoldersIn(layout).flatMap((docket) => readDocketFile(layout, docket).pull.exports);
  return [...(config.sources.csv ?? []), ...loaded].map((name) => realPathOf(resolve(layout.root, name)));
}

/** Returns the reason why the path must not be written, or undefined if it may be. */
async function objectionTo(context: Context, path: string, extension: string): Promise<string | undefined> {
  const { layout } = context;
  const head = existsSync(path) ? (await readBytes(path, 'head', HEAD_BYTES)).toString('latin1') : undefined;
  if (DATABASE_FILE.test(path) || head?.startsWith('SQLite format 3\0')) return 'is a database';
  if (SETTINGS_FILE.test(basename(path))) return "is one of a workspace's settings files";
  const isExportInDataFolder = dirname(path) === realPathOf(layout.data) && extname(path) === `.${extension}`;
  if (!isExportInDataFolder && [layout.data, layout.comments].some((folder) => isUnder(folder, path))) {
    return 'is among the files that the workspace keeps in data/';
  }
  const mirror = mirrorSource.readSettings(new SettingsReader(context, { offline: true }));
  if (mirror && 'folder' in mirror && !isUnder(mirror.folder, realPathOf(layout.root))) {
    if (isUnder(mirror.folder, path)) return 'is in the mirror folder';
  }
  if (head === undefined) return undefined;
  const isBulkDownload = BULK_DOWNLOAD_HEADER.test(head) || bulkDownloadsOf(context).includes(path);
  return isBulkDownload ? 'is a bulk download, which comments are read from' : undefined;
}

/** Returns the real path to write. A relative `out` is resolved against the workspace. */
export async function destinationOf(context: Context, format: string, out: string): Promise<string> {
  const { extension } = fileKindOf(format);
  const path = realPathOf(resolve(context.layout.root, out));
  const refusal = (
    why: string,
    remedy = `Give --out another file, such as comments.${extension}.`,
  ): PipelineError => usageError(`${out} ${why}, so nothing was written.`, remedy);

  if (out === '') throw usageError('--out is empty.', `Name a file, such as comments.${extension}.`);
  if (/[/\\]$/.test(out) || statSync(path, { throwIfNoEntry: false })?.isFile() === false)
    throw refusal('is not a file');
  if (format === 'index' && path === realPathOf(indexFileOf(context.layout))) return path;
  const objection = await objectionTo(context, path, extension);
  if (objection) throw refusal(objection);

  const named = [...EXPORT_FORMATS, ...REPORT_FORMATS].find(
    (other) => `.${fileKindOf(other).extension}` === extname(out).toLowerCase(),
  );
  // A spreadsheet program trusts the extension, and would call the file corrupt.
  if (named && named !== format && [named, format].some((name) => fileKindOf(name).isBinary)) {
    throw refusal(`is not a name for ${format}`, `End it in .${extension}, or run: pipeline export ${named}`);
  }
  return path;
}
