// Keeps a table's rows in memory between calls, and reads only those that are new. The page asks for the progress
// after every reading, and reading 100,000 rows each time would keep a person waiting.

import type { Connection } from '../../base/connection.ts';

interface CommentRow {
  readonly id: number;
  readonly docket: string;
  readonly comment: string;
}

/** Rows by docket, and then by comment, oldest first. */
export type RowsByComment<Row> = ReadonlyMap<string, ReadonlyMap<string, readonly Row[]>>;

/** The table's rows must never be changed in place, and its ids never be used twice. */
export class KeptRows<Row extends CommentRow> {
  readonly #table: string;
  readonly #select: string;
  #rows = new Map<string, Map<string, Row[]>>();
  #count = 0;
  #last: Row | undefined;

  constructor(table: string, columns: string) {
    this.#table = table;
    this.#select = `SELECT id, docket, comment, ${columns} FROM ${table}`;
  }

  /** Call it in a transaction. The result is good until the next call. */
  read(db: Connection): RowsByComment<Row> {
    if (!this.#isIntact(db)) [this.#rows, this.#count, this.#last] = [new Map(), 0, undefined];
    for (const row of db.rows<Row>(`${this.#select} WHERE id > ? ORDER BY id`, this.#last?.id ?? 0)) {
      const ofDocket = this.#rows.get(row.docket) ?? new Map<string, Row[]>();
      this.#rows.set(row.docket, ofDocket.set(row.comment, [...(ofDocket.get(row.comment) ?? []), row]));
      this.#count += 1;
      this.#last = row;
    }
    return this.#rows;
  }

  /** Returns false if a row was deleted, or if the file was replaced by a copy with another history. */
  #isIntact(db: Connection): boolean {
    const { id = 0 } = this.#last ?? {};
    const sql = `SELECT (SELECT count(*) FROM ${this.#table}) - (SELECT count(*) FROM ${this.#table} WHERE id > ?)`;
    return (
      db.value<number>(sql, id) === this.#count &&
      JSON.stringify(db.row(`${this.#select} WHERE id = ?`, id)) === JSON.stringify(this.#last)
    );
  }
}
