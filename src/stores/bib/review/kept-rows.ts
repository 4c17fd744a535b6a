// Keeps a table's rows in memory between calls, and reads only those that are new. The page asks for the progress
// after every reading, and reading 100,000 rows each time would keep a person waiting.

import type { Connection } from '../../base/connection.ts';

interface CommentRow {
  readonly id: number;
  readonly docket: string;
  readonly comment: string;
}

/** Rows by docket, and then by one of their columns, oldest first. */
export type RowsBy<Row> = ReadonlyMap<string, ReadonlyMap<string, readonly Row[]>>;

/** The table's rows must never be changed in place, and its ids never be used twice. */
export class KeptRows<Row extends CommentRow & Record<Key, string>, Key extends string> {
  readonly #table: string;
  readonly #select: string;
  readonly #indexes: ReadonlyMap<Key, Map<string, Map<string, Row[]>>>;
  #count = 0;
  #last: Row | undefined;

  /** `keys` are the columns by which rows are looked up. */
  constructor(table: string, columns: string, keys: readonly Key[]) {
    this.#table = table;
    this.#select = `SELECT id, docket, comment, ${columns} FROM ${table}`;
    this.#indexes = new Map(keys.map((key) => [key, new Map()]));
  }

  /** Call it in a transaction. */
  refresh(db: Connection): void {
    if (!this.#isIntact(db)) {
      for (const index of this.#indexes.values()) index.clear();
      [this.#count, this.#last] = [0, undefined];
    }
    for (const row of db.rows<Row>(`${this.#select} WHERE id > ? ORDER BY id`, this.#last?.id ?? 0)) {
      for (const [key, index] of this.#indexes) {
        const ofDocket = index.get(row.docket) ?? index.set(row.docket, new Map()).get(row.docket)!;
        if (!ofDocket.get(row[key])?.push(row)) ofDocket.set(row[key], [row]);
      }
      this.#count += 1;
      this.#last = row;
    }
  }

  by(key: Key): RowsBy<Row> {
    return this.#indexes.get(key)!;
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
