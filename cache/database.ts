// A SQLite file in which builds keep their work. Writes are batched into commits, and damage is reported with the path.

import type Database from 'better-sqlite3';
import { DamagedDatabase } from './damage.ts';
import { fastHash } from './hashes.ts';
import { CACHE_MIGRATIONS, OLDEST_READABLE_CACHE } from './schema.ts';
import {
  eraseDeletedBytes,
  isCorruption,
  type Migrations,
  openForReading,
  openForWriting,
  type Sqlite,
} from './sqlite.ts';

// Quick writes share a commit. A write that follows slow work is committed at once.
const COMMIT_GAP_MS = 100;

const asDamage = (path: string, error: unknown): unknown =>
  isCorruption(error) ? new DamagedDatabase(path, { cause: error }) : error;

function reportingDamage<T>(path: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw asDamage(path, error);
  }
}

export class CacheDatabase {
  readonly sqlite: Sqlite;
  readonly writable: boolean;
  /** Called before each commit, so that another file can be committed first. */
  beforeCommit: () => void = () => {};
  readonly #statements = new Map<string, Database.Statement>();
  #committedAtMs = 0;
  #timer: NodeJS.Timeout | undefined;
  #failure: { readonly error: unknown } | undefined;

  private constructor(sqlite: Sqlite, writable: boolean) {
    this.sqlite = sqlite;
    this.writable = writable;
  }

  static openForWriting(path: string, migrations = CACHE_MIGRATIONS): CacheDatabase {
    return new CacheDatabase(
      reportingDamage(path, () => openForWriting(path, migrations)),
      true,
    );
  }

  /** A file that does not exist reads as an empty one. */
  static openForReading(path: string, migrations = CACHE_MIGRATIONS): CacheDatabase {
    const oldest = migrations === CACHE_MIGRATIONS ? OLDEST_READABLE_CACHE : migrations.length;
    const sqlite = reportingDamage(path, () => openForReading(path, migrations, oldest));
    return sqlite ? new CacheDatabase(sqlite, false) : CacheDatabase.empty(migrations);
  }

  static empty(migrations: Migrations = CACHE_MIGRATIONS): CacheDatabase {
    return new CacheDatabase(openForWriting(':memory:', migrations), false);
  }

  #prepare(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.sqlite.prepare(sql)));
    return statement;
  }

  get<Row>(sql: string, ...parameters: unknown[]): Row | undefined {
    return reportingDamage(this.sqlite.name, () => this.#prepare(sql).get(...parameters) as Row | undefined);
  }

  all<Row>(sql: string, ...parameters: unknown[]): Row[] {
    return reportingDamage(this.sqlite.name, () => this.#prepare(sql).all(...parameters) as Row[]);
  }

  /** Yields the first column of each row. Nothing may be written until the last row has been read. */
  *column<Value>(sql: string, ...parameters: unknown[]): Generator<Value> {
    try {
      yield* this.#prepare(sql)
        .pluck()
        .iterate(...parameters) as IterableIterator<Value>;
    } catch (error) {
      throw asDamage(this.sqlite.name, error);
    }
  }

  /** Parses JSON from this file. SQLite checks the shape of its pages, but not the values in them. */
  parse<Value>(text: string): Value {
    try {
      return JSON.parse(text) as Value;
    } catch (cause) {
      throw new DamagedDatabase(this.sqlite.name, { cause });
    }
  }

  /** Returns a value from this file, after checking that it still has the digest that it was stored with. */
  checked(value: string, digest: string): string {
    if (typeof value !== 'string' || fastHash(value) !== digest) throw new DamagedDatabase(this.sqlite.name);
    return value;
  }

  /** A failed write may have rolled back earlier writes that later writes depend on, so every later write fails too. */
  #writing<T>(write: () => T): T {
    if (this.#failure) throw this.#failure.error;
    try {
      return write();
    } catch (error) {
      this.#failure = { error: asDamage(this.sqlite.name, error) };
      throw this.#failure.error;
    }
  }

  /** Runs a statement in the open transaction, and begins a transaction if none is open. */
  run(sql: string, ...parameters: unknown[]): Database.RunResult {
    return this.#writing(() => {
      if (!this.sqlite.inTransaction) this.sqlite.exec('BEGIN');
      return this.#prepare(sql).run(...parameters);
    });
  }

  commit(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing(() => {
      this.beforeCommit();
      if (this.sqlite.inTransaction) this.sqlite.exec('COMMIT');
    });
    this.#committedAtMs = performance.now();
  }

  commitSoon(): void {
    if (performance.now() - this.#committedAtMs >= COMMIT_GAP_MS) return this.commit();
    this.#timer ??= setTimeout(() => {
      try {
        this.commit();
      } catch {
        // The next write throws the same error, where it can be reported.
      }
    }, COMMIT_GAP_MS).unref();
  }

  rollBack(): void {
    if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
  }

  /** Commits, and erases deleted rows from the file, down to the raw bytes. */
  scrub(): void {
    this.commit();
    reportingDamage(this.sqlite.name, () => eraseDeletedBytes(this.sqlite));
  }

  close(): void {
    try {
      this.commit();
    } finally {
      this.sqlite.close();
    }
  }
}
