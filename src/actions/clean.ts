// Deletes derived data only. Source files, item keys and users' own tags, notes and items stay.

import { existsSync, lstatSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { isTemporaryName } from '../../cache/atomic-write.ts';
import { deleteDatabase } from '../../cache/sqlite.ts';
import { BibStore } from '../stores/bib-store.ts';
import { IndexStore } from '../stores/index-store.ts';
import type { Context } from '../workspace/context.ts';
import { exclusively, type WriterOptions } from '../workspace/exclusively.ts';
import { isDerived, isIgnoredInDocketFolder, roleInCommentFolder } from '../workspace/file-roles.ts';
import { type Layout, OUT_FOLDER } from '../workspace/layout.ts';

export interface CleanResult {
  /** Derived files deleted from docket and comment folders. The cache and the index go too. */
  readonly files: number;
}

const foldersIn = (path: string): string[] =>
  readdirSync(path)
    .filter((name) => !isIgnoredInDocketFolder(name))
    .map((name) => join(path, name))
    .filter((inner) => statSync(inner, { throwIfNoEntry: false })?.isDirectory());

function removeOutFolder(folder: string): number {
  const path = join(folder, OUT_FOLDER);
  if (!lstatSync(path, { throwIfNoEntry: false })?.isDirectory()) return 0;
  const files = readdirSync(path, { withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { name } of files) rmSync(join(path, name));
  if (readdirSync(path).length === 0) rmSync(path, { recursive: true });
  return files.length;
}

function cleanComment(folder: string): number {
  const files = readdirSync(folder, { withFileTypes: true }).flatMap((entry) =>
    entry.isDirectory() ? [] : entry.name,
  );
  const isOutput = (name: string): boolean =>
    roleInCommentFolder(name) === 'output' &&
    (files.includes(name.slice(0, -'.md'.length)) ||
      isDerived(name, () => readFileSync(join(folder, name), 'utf8')));
  const derived = files.filter((name) => isTemporaryName(name) || isOutput(name));
  for (const name of derived) rmSync(join(folder, name));
  return derived.length + removeOutFolder(folder);
}

function cleanDatabases(layout: Layout): void {
  // Opened first, so that one from a later release is refused before anything is deleted.
  IndexStore.openForReading(layout)?.close();
  const bib = existsSync(layout.bib) ? BibStore.openForWriting(layout) : undefined;
  try {
    bib?.clean();
  } finally {
    bib?.close();
  }
  deleteDatabase(layout.index);
  rmSync(layout.cache, { recursive: true, force: true });
}

export async function clean(
  { layout }: Pick<Context, 'layout'>,
  options: WriterOptions = {},
): Promise<CleanResult> {
  if (!existsSync(layout.data)) return { files: 0 };
  return exclusively(layout, 'clean', options, async () => {
    cleanDatabases(layout);
    let files = 0;
    for (const docket of existsSync(layout.comments) ? foldersIn(layout.comments) : []) {
      files += removeOutFolder(docket);
      for (const comment of foldersIn(docket)) {
        await setImmediate();
        options.signal?.throwIfAborted();
        files += cleanComment(comment);
      }
    }
    return { files };
  });
}
