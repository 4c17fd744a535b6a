// Opens bib.sqlite. It holds users' own work, so a file that cannot be used is never replaced.

import { existsSync, mkdirSync, statSync } from 'node:fs';
import {
  connectForReading,
  isCorruption,
  isDamaged,
  openForReading,
  openForWriting,
  type Sqlite,
} from '../../../cache/sqlite.ts';
import { PipelineError } from '../../errors.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { Connection, isLocked, isSchemaMismatch, lockedError } from '../base/connection.ts';
import { BIB_MIGRATIONS } from './schema.ts';
import { OWN_WORK_STAND_INS } from './tables/own-work-tables.ts';
import { TOPIC_STAND_INS } from './tables/topic-tables.ts';

/** How long an edit waits for a build's transaction, and a build for an edit's, before either gives up. */
export const LOCK_PATIENCE_MS = 30_000;

/** The oldest version that is read without being migrated. */
const OLDEST_READABLE = 4;
/** For each version after that one, empty tables in place of those that it adds. */
const STAND_INS = [OWN_WORK_STAND_INS, TOPIC_STAND_INS];

const FOREIGN = 'does not have the tables that pipeline writes';

const unusableError = (layout: Layout, fault: string): PipelineError =>
  new PipelineError(
    'damaged-bib',
    `${layout.bib} ${fault}. It may hold your own items, tags and notes, so it was not replaced.`,
    'Restore it from a backup, or move it away and run "pipeline build" to make one without them.',
  );

/** Runs `work`, and turns SQLite errors that a user can fix into errors with a remedy. */
export function usingBib<T>(layout: Layout, work: () => T): T {
  try {
    return work();
  } catch (error) {
    if (isLocked(error)) throw lockedError(layout.bib);
    if (isCorruption(error)) throw unusableError(layout, 'is damaged');
    throw isSchemaMismatch(error) ? unusableError(layout, FOREIGN) : error;
  }
}

/** Tables with no format version are another program's, and even opening them for writing would alter the file. */
function refuseForeignFile(layout: Layout): void {
  if (!existsSync(layout.bib)) return;
  const database = connectForReading(layout.bib);
  try {
    if (database.pragma('user_version', { simple: true }) !== 0) return;
    if (database.prepare('SELECT 1 FROM sqlite_schema').get()) throw unusableError(layout, FOREIGN);
  } finally {
    database.close();
  }
}

/** Checks every page. Call it before work that rewrites the whole file. Other work finds damage only in the pages that it needs. */
export function refuseDamagedBib(layout: Layout): void {
  if (usingBib(layout, () => isDamaged(layout.bib))) throw unusableError(layout, 'is damaged');
}

/** Call it only for a workspace that is known to have had a bib.sqlite. */
export function warnIfBibIsLost(layout: Layout, warn: (message: string) => void): void {
  if (statSync(layout.bib, { throwIfNoEntry: false })?.size) return;
  warn(
    `${layout.bib} is gone or empty, so it is being made again. If it held your own items, tags or notes, restore it from a backup.`,
  );
}

export function openBibForWriting(layout: Layout): Connection {
  mkdirSync(layout.data, { recursive: true });
  return usingBib(layout, () => {
    refuseForeignFile(layout);
    const database = openForWriting(layout.bib, BIB_MIGRATIONS);
    database.pragma(`busy_timeout = ${LOCK_PATIENCE_MS}`);
    return new Connection(database);
  });
}

/** Reading changes nothing, and an archive cannot be migrated, so the tables that the file lacks are made in memory. */
function openWithStandIns(path: string): Sqlite | undefined {
  const database = openForReading(path, BIB_MIGRATIONS, OLDEST_READABLE);
  const version = database?.pragma('user_version', { simple: true }) as number;
  if (!database || version === BIB_MIGRATIONS.length) return database;
  const standIns = STAND_INS.slice(version - OLDEST_READABLE).join('\n');
  return database.exec(
    `PRAGMA temp_store = MEMORY; PRAGMA query_only = OFF; ${standIns} PRAGMA query_only = ON`,
  );
}

export function openBibForReading(layout: Layout): Connection | undefined {
  return usingBib(layout, () => {
    const database = openWithStandIns(layout.bib);
    if (!database) refuseForeignFile(layout);
    return database && new Connection(database);
  });
}
