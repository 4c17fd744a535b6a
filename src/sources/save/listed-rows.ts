// The part of the ledger that holds the rows of the API's list, and says which of them have been answered.

import { isUnheld, type LedgerDatabase } from './ledger-database.ts';

const IS_UNANSWERED = `modified > ifnull((SELECT answered FROM comments WHERE docket = listed.docket AND id = listed.id), '')`;

/** A row of the API's list. */
export interface ListedRow {
  readonly id: string;
  readonly objectId: string;
  readonly modified: string;
  readonly posted: string | null;
  /** Null unless the comment is withdrawn. */
  readonly withdrawnTitle: string | null;
}

export class ListedRows {
  readonly #database: LedgerDatabase;
  readonly #onChange: (docket: string) => void;

  /** `onChange` is called whenever a row of the docket may have become unanswered. */
  constructor(database: LedgerDatabase, onChange: (docket: string) => void) {
    this.#database = database;
    this.#onChange = onChange;
  }

  /** Returns whether the row is new or has changed. */
  add(docket: string, row: ListedRow): boolean {
    const upsert = this.#database
      .sql(`INSERT INTO listed VALUES (@docket, @id, @objectId, @modified, @posted, @withdrawnTitle)
      ON CONFLICT DO UPDATE SET modified = @modified, posted = @posted, withdrawnTitle = @withdrawnTitle
      WHERE modified < @modified`);
    const isChanged = upsert.run({ docket, ...row }).changes > 0;
    if (isChanged) this.#onChange(docket);
    return isChanged;
  }

  /** Returns the id's rows, in the order of posting. More than one row means that several comments share the id. */
  of(docket: string, id: string): ListedRow[] {
    const query = this.#database.sql(`SELECT id, objectId, modified, posted, withdrawnTitle
      FROM listed WHERE docket = ? AND id = ? ORDER BY posted`);
    return query.all(docket, id) as ListedRow[];
  }

  /** Returns the ids that a withdrawn comment shares with another comment. */
  idsSharedWithWithdrawn(docket: string): string[] {
    const query = `SELECT DISTINCT id FROM listed AS one INDEXED BY withdrawn_rows
      WHERE docket = ? AND withdrawnTitle IS NOT NULL
        AND (SELECT count(*) FROM listed WHERE docket = one.docket AND id = one.id) > 1`;
    return [...this.#database.column(query, docket)];
  }

  /** Yields the comments that the API has listed, and that are not known to be held. */
  unheldIds(docket: string): Iterable<string> {
    return this.#database.column(
      `SELECT DISTINCT id FROM listed WHERE docket = ? AND ${isUnheld('listed')}`,
      docket,
    );
  }

  clear(docket: string): void {
    this.#database.sql('DELETE FROM listed WHERE docket = ?').run(docket);
  }

  count(docket: string): number {
    return this.#database.sql('SELECT count(*) FROM listed WHERE docket = ?').pluck().get(docket) as number;
  }

  countUnanswered(docket: string): number {
    const query = this.#database.sql(
      `SELECT count(DISTINCT id) FROM listed WHERE docket = ? AND ${IS_UNANSWERED}`,
    );
    return query.pluck().get(docket) as number;
  }

  /** Yields the ids whose detail has not been processed since they last changed. */
  unansweredIds(docket: string): AsyncGenerator<string> {
    const query = `SELECT id, max(${IS_UNANSWERED}) AS chosen FROM listed WHERE docket = ? AND id > ? GROUP BY id`;
    return this.#database.pages(docket, query);
  }

  markAnswered(docket: string, id: string, modified: string): void {
    this.#database
      .sql(`INSERT INTO comments (docket, id, answered) VALUES (?, ?, ?)
      ON CONFLICT DO UPDATE SET answered = excluded.answered`)
      .run(docket, id, modified);
    this.#onChange(docket);
  }
}
