// An open store file: its statements, each prepared on first use, and its stamp.

import { statSync } from 'node:fs';
import Database from 'better-sqlite3';
import { eraseDeletedBytes, type Sqlite } from '../../../cache/sqlite.ts';
import { PipelineError } from '../../errors.ts';

export const RESTAMP = 'UPDATE store SET stamp = lower(hex(randomblob(12)))';

/** The table that holds a store's stamp. */
export const STAMP_TABLE = `CREATE TABLE store (stamp TEXT NOT NULL);
  INSERT INTO store VALUES ('');
  ${RESTAMP};`;

/** Returns true for errors such as a query naming a table that the file does not have. */
export const isSchemaMismatch = (error: unknown): boolean =>
  error instanceof Database.SqliteError && /no such (table|column)|already exists/.test(error.message);

export const isLocked = (error: unknown): boolean =>
  error instanceof Database.SqliteError && error.code.startsWith('SQLITE_BUSY');

export const lockedError = (path: string): PipelineError =>
  new PipelineError(
    'database-locked',
    `Another program has a transaction open on ${path}.`,
    'Finish it or close that program, then run the command again.',
  );

export class Connection {
  readonly database: Sqlite;
  readonly #statements = new Map<string, Database.Statement>();

  /** Reads the stamp, so that a file that is not a store fails at once. */
  constructor(database: Sqlite) {
    this.database = database;
    try {
      this.stamp();
    } catch (error) {
      database.close();
      throw error;
    }
  }

  statement(sql: string): Database.Statement {
    let statement = this.#statements.get(sql);
    if (!statement) this.#statements.set(sql, (statement = this.database.prepare(sql)));
    return statement;
  }

  run(sql: string, ...values: unknown[]): Database.RunResult {
    return this.statement(sql).run(...values);
  }

  /** A statement remembers the shape of its last result, and two callers may share one SQL text. */
  #query(sql: string, shape?: 'pluck' | 'raw'): Database.Statement {
    return this.statement(sql)
      .pluck(shape === 'pluck')
      .raw(shape === 'raw');
  }

  row<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.#query(sql).get(...values) as Row | undefined;
  }

  rows<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.#query(sql).all(...values) as Row[];
  }

  /** Returns each row as an array, which the driver makes much faster than an object. */
  arrays(sql: string, ...values: unknown[]): unknown[][] {
    return this.#query(sql, 'raw').all(...values) as unknown[][];
  }

  /** Returns the first column of the first row. */
  value<Value>(sql: string, ...values: unknown[]): Value | undefined {
    return (this.#query(sql, 'pluck').get(...values) ?? undefined) as Value | undefined;
  }

  /** Returns the first column of every row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.#query(sql, 'pluck').all(...values) as Value[];
  }

  write<T>(work: () => T): T {
    return this.database.transaction(work).immediate();
  }

  stamp(): string {
    return this.value<string>('SELECT stamp FROM store') ?? '';
  }

  restamp(): string {
    this.run(RESTAMP);
    return this.stamp();
  }

  /** Throws if a reader is still using the old pages, because the deleted bytes are then still in the file. */
  eraseDeletedBytes(): void {
    eraseDeletedBytes(this.database);
    const path = this.database.name;
    if (statSync(`${path}-wal`, { throwIfNoEntry: false })?.size) throw lockedError(path);
  }

  /** Copies the commits in the -wal file into the main file, without waiting. Returns false if a reader keeps some out. */
  checkpoint(): boolean {
    const { busy, log, checkpointed } = this.row<Record<string, number>>('PRAGMA wal_checkpoint(PASSIVE)')!;
    return !busy && log === checkpointed;
  }

  close(): void {
    this.database.close();
  }
}
