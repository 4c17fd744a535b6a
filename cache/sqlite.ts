// Opens every SQLite file the same way: with a format version, and in WAL mode so that readers never wait.

import { existsSync, rmSync } from 'node:fs';
import Database from 'better-sqlite3';
import { isWritable, openReadOnly } from './read-only-sqlite.ts';

export type Sqlite = Database.Database;

/** The file was written by a later release, and has not been touched. */
export class NewerFormat extends Error {
  readonly path: string;
  readonly found: number;
  readonly known: number;

  constructor(path: string, found: number, known: number) {
    super(`${path} has format version ${found}`);
    this.path = path;
    this.found = found;
    this.known = known;
  }
}

/** `migrations[n]` takes a file from version n to n + 1. A released entry is never edited. */
export type Migrations = readonly (string | ((database: Sqlite) => void))[];

// A checkpoint waits for the disk twice, behind every file that a build has just written. At SQLite's default of
// 1,000 pages, a large build would make one every few commits.
const CHECKPOINT_PAGES = 16_000;

export function isCorruption(error: unknown): boolean {
  return error instanceof Database.SqliteError && /^SQLITE_(CORRUPT|NOTADB)/.test(error.code);
}

/** Opens an existing file, of any version, for a caller that will not write. The file may be read-only. */
export function connectForReading(path: string): Sqlite {
  // Where it can, the connection is writable, so that it can remove the -wal and -shm files that it makes.
  return isWritable(path) ? new Database(path) : openReadOnly(path);
}

/** Checks the whole file for damage. Returns false if the file does not exist. */
export function isDamaged(path: string): boolean {
  if (!existsSync(path)) return false;
  const database = connectForReading(path);
  try {
    return database.pragma('quick_check(1)', { simple: true }) !== 'ok';
  } catch (error) {
    if (isCorruption(error)) return true;
    throw error;
  } finally {
    database.close();
  }
}

export function deleteDatabase(path: string): void {
  for (const suffix of ['', '-wal', '-shm', '-journal']) rmSync(path + suffix, { force: true });
}

function withVersion<T>(
  database: Sqlite,
  known: number,
  prepare: (database: Sqlite, version: number) => T,
): T {
  try {
    const version = database.pragma('user_version', { simple: true }) as number;
    if (version > known) throw new NewerFormat(database.name, version, known);
    return prepare(database, version);
  } catch (error) {
    database.close();
    throw error;
  }
}

export function openForWriting(path: string, migrations: Migrations): Sqlite {
  // A write-ahead log left behind by a deleted file would be replayed into the new file.
  if (!existsSync(path)) deleteDatabase(path);
  return withVersion(new Database(path), migrations.length, (database, version) => {
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = NORMAL');
    database.pragma(`wal_autocheckpoint = ${CHECKPOINT_PAGES}`);
    if (version === migrations.length) return database;
    database
      .transaction(() => {
        // An edit takes no writer's lock, so another process may have migrated the file in the meantime.
        const current = database.pragma('user_version', { simple: true }) as number;
        for (const migration of migrations.slice(current)) {
          if (typeof migration === 'string') database.exec(migration);
          else migration(database);
        }
        database.pragma(`user_version = ${migrations.length}`);
      })
      .immediate();
    return database;
  });
}

/** Returns undefined if the file does not exist, or if its version is below `oldest`, and so needs migrating. */
export function openForReading(
  path: string,
  migrations: Migrations,
  oldest = migrations.length,
): Sqlite | undefined {
  if (!existsSync(path)) return undefined;
  return withVersion(connectForReading(path), migrations.length, (database, version) => {
    database.pragma('query_only = ON');
    if (version >= oldest) return database;
    database.close();
    return undefined;
  });
}

/** Throws if a later release wrote the file. Call this before deleting a file, which may be missing or damaged. */
export function refuseNewerFormat(path: string, migrations: Migrations): void {
  try {
    openForReading(path, migrations)?.close();
  } catch (error) {
    if (!isCorruption(error)) throw error;
  }
}

/** Rewrites the file from its live rows. `secure_delete` is not enough: moved cells leave copies. */
export function eraseDeletedBytes(database: Sqlite): void {
  database.exec('VACUUM');
  database.pragma('wal_checkpoint(TRUNCATE)');
}
