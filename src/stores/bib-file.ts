// Opens bib.sqlite. It holds users' own work, so a file that cannot be used is never replaced.

import { mkdirSync } from 'node:fs';
import { isCorruption, openForReading, openForWriting } from '../../cache/sqlite.ts';
import { PipelineError } from '../errors.ts';
import type { Layout } from '../workspace/layout.ts';
import { BIB_MIGRATIONS } from './bib-schema.ts';
import { Connection, isLocked, isSchemaMismatch, lockedError } from './connection.ts';

/** Runs work on the file, and words the failures that a user can act on. */
export function usingBib<T>(layout: Layout, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (isLocked(error)) throw lockedError(layout.bib);
    if (!isCorruption(error) && !isSchemaMismatch(error)) throw error;
    const fault = isCorruption(error) ? 'is damaged' : 'does not have the tables that pipeline writes';
    throw new PipelineError(
      'damaged-bib',
      `${layout.bib} ${fault}. It may hold your own items, tags and notes, so it was not replaced.`,
      'Restore it from a backup, or move it away and run "pipeline build" to make one without them.',
    );
  }
}

export function openBibForWriting(layout: Layout): Connection {
  mkdirSync(layout.data, { recursive: true });
  return usingBib(layout, () => new Connection(openForWriting(layout.bib, BIB_MIGRATIONS)));
}

export function openBibForReading(layout: Layout): Connection | undefined {
  return usingBib(layout, () => {
    const database = openForReading(layout.bib, BIB_MIGRATIONS);
    return database && new Connection(database);
  });
}
