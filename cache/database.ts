// The one SQLite file that holds the stat cache, the build log and stored results, so that they commit together.

import type Database from 'better-sqlite3';
import { type Migrations, openForReading, openForWriting, type Sqlite } from './sqlite.ts';

export const CACHE_MIGRATIONS: Migrations = [
  `CREATE TABLE folders (tree TEXT, branch TEXT, files TEXT NOT NULL, PRIMARY KEY (tree, branch));
   CREATE TABLE listings (tree TEXT PRIMARY KEY, stat TEXT, loose_files TEXT NOT NULL);
   CREATE TABLE shards (
     tree TEXT, number INTEGER, rules_key TEXT, entries TEXT NOT NULL, stats BLOB NOT NULL,
     PRIMARY KEY (tree, number));

   CREATE TABLE trees (tree TEXT PRIMARY KEY, revision INTEGER NOT NULL, tally TEXT NOT NULL, fingerprint TEXT);
   CREATE TABLE frozen (tree TEXT PRIMARY KEY, record TEXT NOT NULL);
   CREATE TABLE nodes (
     tree TEXT, branch TEXT, fingerprint TEXT, has_notes INTEGER NOT NULL, record TEXT NOT NULL,
     PRIMARY KEY (tree, branch));
   CREATE INDEX nodes_fingerprints ON nodes (tree, branch, fingerprint);
   CREATE INDEX nodes_with_notes ON nodes (tree, branch) WHERE has_notes;
   CREATE TABLE node_values (
     tree TEXT, branch TEXT, digest TEXT, value TEXT NOT NULL, PRIMARY KEY (tree, branch, digest));
   CREATE TABLE departed (tree TEXT, branch TEXT, PRIMARY KEY (tree, branch)) WITHOUT ROWID;
   CREATE TABLE stamps (store TEXT PRIMARY KEY, stamp TEXT NOT NULL);
   CREATE TABLE scrubs_owed (tree TEXT PRIMARY KEY);

   CREATE TABLE results (
     id INTEGER PRIMARY KEY, key BLOB NOT NULL, digest TEXT NOT NULL, run INTEGER NOT NULL, value TEXT NOT NULL);
   CREATE INDEX results_by_key ON results (key);
   CREATE TABLE uses (
     tree TEXT, branch TEXT, result INTEGER, in_use INTEGER NOT NULL,
     PRIMARY KEY (tree, branch, result)) WITHOUT ROWID;
   CREATE INDEX uses_by_result ON uses (result, in_use);`,
  'CREATE TABLE retired (tree TEXT, branch TEXT, erased_from TEXT, PRIMARY KEY (tree, branch)) WITHOUT ROWID;',
];

// Quick writes share a commit; one that follows slow work is committed at once.
const COMMIT_GAP_MS = 100;

export class CacheDatabase {
  readonly sqlite: Sqlite;
  readonly writable: boolean;
  readonly #statements = new Map<string, Database.Statement>();
  #committedAtMs = 0;
  #timer: NodeJS.Timeout | undefined;
  #failure: { readonly error: unknown } | undefined;

  private constructor(sqlite: Sqlite, writable: boolean) {
    this.sqlite = sqlite;
    this.writable = writable;
  }

  static openForWriting(path: string): CacheDatabase {
    return new CacheDatabase(openForWriting(path, CACHE_MIGRATIONS), true);
  }

  /** With no file, the cache is an empty one. */
  static openForReading(path: string): CacheDatabase {
    return new CacheDatabase(openForReading(path, CACHE_MIGRATIONS) ?? CacheDatabase.empty().sqlite, false);
  }

  static empty(): CacheDatabase {
    return new CacheDatabase(openForWriting(':memory:', CACHE_MIGRATIONS), false);
  }

  #prepare(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.sqlite.prepare(sql)));
    return statement;
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return this.#prepare(sql).get(...parameters) as Row | undefined;
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return this.#prepare(sql).all(...parameters) as Row[];
  }

  /** The first column of each row. Nothing may be written until the last is taken. */
  column<Value>(sql: string, ...parameters: unknown[]): IterableIterator<Value> {
    return this.#prepare(sql)
      .pluck()
      .iterate(...parameters) as IterableIterator<Value>;
  }

  /** A failed write may have undone earlier ones that later ones build on, so it fails those too. */
  #writing<T>(write: () => T): T {
    if (this.#failure) throw this.#failure.error;
    try {
      return write();
    } catch (error) {
      this.#failure = { error };
      throw error;
    }
  }

  /** Joins the open transaction, or opens one. */
  run(sql: string, ...parameters: unknown[]): Database.RunResult {
    return this.#writing(() => {
      if (!this.sqlite.inTransaction) this.sqlite.exec('BEGIN');
      return this.#prepare(sql).run(...parameters);
    });
  }

  commit(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing(() => this.sqlite.inTransaction && this.sqlite.exec('COMMIT'));
    this.#committedAtMs = performance.now();
  }

  commitSoon(): void {
    if (performance.now() - this.#committedAtMs >= COMMIT_GAP_MS) return this.commit();
    this.#timer ??= setTimeout(() => {
      try {
        this.commit();
      } catch {
        // The next write throws it again, where it can be reported.
      }
    }, COMMIT_GAP_MS).unref();
  }

  rollBack(): void {
    if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
  }

  close(): void {
    try {
      this.commit();
    } finally {
      this.sqlite.close();
    }
  }
}
