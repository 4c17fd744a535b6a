// Allows one writer at a time. It uses SQLite's file lock, which the system releases when the process dies.

import { existsSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { isCorruption } from './sqlite.ts';

const RETRY_MS = 100;

export interface LockRequest {
  readonly path: string;
  /** What the lock is for, such as `pipeline build`. It is shown to anyone who has to wait. */
  readonly purpose: string;
  readonly signal: AbortSignal;
  readonly onWait: (holder: string) => void;
  /** Called once the lock is held, if the last writer died while holding it. */
  readonly onAbandoned: () => void;
}

function tryToLock(database: Database.Database): boolean {
  try {
    database.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return true;
  } catch (error) {
    if (error instanceof Database.SqliteError && error.code === 'SQLITE_BUSY') return false;
    if (!isCorruption(error)) throw error;
    // The lock file should be empty, so it is truncated. Deleting it could leave two writers each locking a
    // different file.
    truncateSync(database.name);
    return false;
  }
}

function readHolder(path: string): string {
  try {
    return readFileSync(path, 'utf8') || 'another process';
  } catch {
    return 'another process';
  }
}

const holderPathOf = (path: string): string => `${path}.holder`;

/** Returns whether a writer holds the lock for this purpose, or died while it did. */
export const isHeldFor = (path: string, purpose: string): boolean =>
  readHolder(holderPathOf(path)).startsWith(`${purpose} (`);

/** Waits for the lock, and returns the function that releases it. */
export async function lockForWriting({
  path,
  purpose,
  signal,
  onWait,
  onAbandoned,
}: LockRequest): Promise<() => void> {
  const holderPath = holderPathOf(path);
  const database = new Database(path, { timeout: 0 });
  try {
    for (let tries = 0; !tryToLock(database); tries++) {
      if (tries === 1) onWait(readHolder(holderPath));
      await setTimeout(RETRY_MS, undefined, { signal });
    }
    if (existsSync(holderPath)) onAbandoned();
    writeFileSync(holderPath, `${purpose} (process ${process.pid})`);
  } catch (error) {
    database.close();
    throw error;
  }
  return () => {
    rmSync(holderPath, { force: true });
    database.close();
  };
}
