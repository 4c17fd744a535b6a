// What a stat call says of a file, and when that can stand in for reading it.

import { existsSync, lstatSync, readdirSync, type Stats, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';

export type StatRecord = readonly [size: number, mtimeMs: number, ctimeMs: number, inode: number];

/** Equal to no stat, itself included. */
export const UNTRUSTED: StatRecord = [Number.NaN, Number.NaN, Number.NaN, Number.NaN];

// FAT keeps times to 2 s, the coarsest in use. A second change within the same tick would not show.
const CLOCK_GRANULARITY_MS = 3000;

export const recordOf = (stats: Stats): StatRecord => [stats.size, stats.mtimeMs, stats.ctimeMs, stats.ino];

/** Never "newer than": restored and copied files go back in time. */
export const sameStat = (a: StatRecord, b: StatRecord): boolean =>
  a.every((field, index) => field === b[index]);

export function changedJustNow({ mtimeMs, ctimeMs }: Stats): boolean {
  const now = Date.now();
  return Math.abs(now - mtimeMs) < CLOCK_GRANULARITY_MS || Math.abs(now - ctimeMs) < CLOCK_GRANULARITY_MS;
}

/** Gives nothing only when nothing is there. A link to an unmounted drive is no proof that its files are gone. */
export function statIfPresent(path: string): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats) return stats;
  if (lstatSync(path, { throwIfNoEntry: false }))
    throw new Error(`${path} is a link to something that is not there`);
  // Node lists a name that is not UTF-8 with this character in it, and then cannot find it.
  if (
    path.includes('\ufffd') &&
    existsSync(dirname(path)) &&
    readdirSync(dirname(path)).includes(basename(path))
  ) {
    throw new Error(`the name of ${path} is not UTF-8, so it cannot be opened. Rename it.`);
  }
  return undefined;
}
