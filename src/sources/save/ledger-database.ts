// The ledger's file, `seen.sqlite`: its tables, and the ways in which they are read and committed.

import { mkdirSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Statement } from 'better-sqlite3';
import { deleteDatabase, isCorruption, openForWriting, type Sqlite } from '../../../cache/sqlite.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { yieldToEventLoop } from '../contract/in-parallel.ts';

export const LEDGER_MIGRATIONS = [
  `CREATE TABLE comments (
     docket TEXT NOT NULL, id TEXT NOT NULL,
     seen TEXT NOT NULL DEFAULT '', stamps TEXT, wanted INTEGER NOT NULL DEFAULT 0,
     withdrawnBy TEXT, answered TEXT, visitedMs INTEGER, troubled INTEGER NOT NULL DEFAULT 0,
     PRIMARY KEY (docket, id)
   ) WITHOUT ROWID;
   CREATE TABLE listed (
     docket TEXT NOT NULL, id TEXT NOT NULL, objectId TEXT NOT NULL, modified TEXT NOT NULL,
     PRIMARY KEY (docket, id, objectId)
   ) WITHOUT ROWID;
   CREATE TABLE notes (
     docket TEXT NOT NULL, name TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (docket, name)
   ) WITHOUT ROWID;`,
  `ALTER TABLE comments ADD COLUMN checksum INTEGER;
   UPDATE comments SET answered = NULL;
   DELETE FROM listed;
   ALTER TABLE listed ADD COLUMN posted TEXT;
   ALTER TABLE listed ADD COLUMN withdrawnTitle TEXT;
   CREATE INDEX withdrawn_rows ON listed (docket, id) WHERE withdrawnTitle IS NOT NULL;`,
  `CREATE TABLE audits (
     docket TEXT NOT NULL, shard INTEGER NOT NULL, digest TEXT, wanting TEXT NOT NULL DEFAULT '[]',
     PRIMARY KEY (docket, shard)
   ) WITHOUT ROWID;
   CREATE TABLE pages (
     docket TEXT NOT NULL, name TEXT NOT NULL, digest TEXT NOT NULL, objects TEXT NOT NULL, PRIMARY KEY (docket, name)
   );`,
];

// This pull's listing of the mirror. A million rows spill to a temporary file instead of the heap.
const LISTING = `CREATE TEMP TABLE objects (
  docket TEXT NOT NULL, id TEXT NOT NULL, name TEXT NOT NULL,
  folder TEXT NOT NULL, size INTEGER NOT NULL, version TEXT NOT NULL,
  PRIMARY KEY (docket, id, name)
) WITHOUT ROWID`;

const PAGE_ROWS = 1000;
const COMMIT_EVERY_MS = 2000;

/** The condition that the comment in a row of `table` is not known to be held. */
export const isUnheld = (table: string): string =>
  `(SELECT stamps FROM comments WHERE docket = ${table}.docket AND id = ${table}.id) IS NULL`;

export const ledgerFile = (layout: Layout): string => join(layout.cache, 'sources', 'seen.sqlite');

function openDisposable(path: string): Sqlite {
  mkdirSync(dirname(path), { recursive: true });
  try {
    return openForWriting(path, LEDGER_MIGRATIONS);
  } catch (error) {
    if (!isCorruption(error)) throw error;
    deleteDatabase(path);
    return openForWriting(path, LEDGER_MIGRATIONS);
  }
}

export class LedgerDatabase {
  readonly #path: string;
  readonly #database: Sqlite;
  readonly #signal: AbortSignal;
  readonly #statements = new Map<string, Statement>();
  #committedMs = Date.now();

  constructor(layout: Layout, signal: AbortSignal) {
    this.#signal = signal;
    this.#path = ledgerFile(layout);
    this.#database = openDisposable(this.#path);
    this.#database.exec(`${LISTING}; BEGIN`);
  }

  commitIfDue(): void {
    if (Date.now() - this.#committedMs < COMMIT_EVERY_MS) return;
    this.#database.exec('COMMIT; BEGIN');
    this.#committedMs = Date.now();
  }

  close(): void {
    if (!this.#database.open) return;
    if (this.#database.inTransaction) this.#database.exec('COMMIT');
    this.#database.close();
  }

  discard(): void {
    this.#database.close();
    deleteDatabase(this.#path);
  }

  /** Nothing may be written to the ledger until the last value has been taken. */
  column(query: string, docket: string): Iterable<string> {
    return this.sql(query).pluck().iterate(docket) as Iterable<string>;
  }

  /** Reads a page at a time, because no write may run while a statement is being stepped. */
  async *pages(docket: string, query: string): AsyncGenerator<string> {
    const page = this.sql(`${query} ORDER BY id LIMIT ${PAGE_ROWS}`);
    for (let after: string | undefined = ''; after !== undefined;) {
      const rows = page.all(docket, after) as { id: string; chosen: number | null }[];
      for (const { id, chosen } of rows) if (chosen) yield id;
      after = rows.at(-1)?.id;
      await yieldToEventLoop(this.#signal);
    }
  }

  sql(source: string): Statement {
    const statement = this.#statements.get(source) ?? this.#database.prepare(source);
    this.#statements.set(source, statement);
    return statement;
  }
}
