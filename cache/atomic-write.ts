// Replaces a file so that a reader, or a crash, sees the old bytes or the new and never half.

import { existsSync, readdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

let serial = 0;

/** A hidden name beside `path`. A build deletes any that an ended process left in a folder it opens. */
export const temporaryPathFor = (path: string): string =>
  join(dirname(path), `.pipeline-${process.pid}-${serial++}.tmp`);

export const isTemporaryName = (name: string): boolean => /^\.pipeline-\d+-\d+\.tmp$/.test(name);

/** Only for the writer: it cannot tell a dead process's files from a living one's. */
export function removeTemporaryFiles(folder: string): void {
  if (!existsSync(folder)) return;
  for (const name of readdirSync(folder).filter(isTemporaryName)) rmSync(join(folder, name), { force: true });
}

/** `flush` is for source files: a derived file that is lost with the power is simply made again. */
export function writeAtomically(path: string, content: string | Uint8Array, { flush = false } = {}): void {
  const temporary = temporaryPathFor(path);
  try {
    writeFileSync(temporary, content, { flush });
    renameSync(temporary, path);
  } catch (error) {
    rmSync(temporary, { force: true });
    throw error;
  }
}
