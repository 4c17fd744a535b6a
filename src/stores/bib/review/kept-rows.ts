// Keeps a table's rows in memory between calls, and reads only those that are new. The page asks for the progress
// after every reading, and reading 100,000 rows each time would keep a person waiting.

import type { Connection } from '../../base/connection.ts';

/** The table's rows must never be changed in place, and its ids never be used twice. */
export class KeptRows<Row extends { readonly id: number }> {
  readonly #table: string;
  readonly #select: string;
  #rows: Row[] = [];

  constructor(table: string, columns: string) {
    this.#table = table;
    this.#select = `SELECT id, ${columns} FROM ${table}`;
  }

  /** Returns the rows, oldest first. While rows are only added, it is the same array. Call it in a transaction. */
  read(db: Connection): readonly Row[] {
    if (!this.#isIntact(db)) {
      const ids = new Set(
        JSON.parse(db.value<string>(`SELECT json_group_array(id) FROM ${this.#table}`)!) as number[],
      );
      this.#rows = this.#rows.filter(({ id }) => ids.has(id));
      if (!this.#isIntact(db)) this.#rows = [];
    }
    for (const row of db.rows<Row>(`${this.#select} WHERE id > ? ORDER BY id`, this.#rows.at(-1)?.id ?? 0))
      this.#rows.push(row);
    return this.#rows;
  }

  /** Returns false if a row was deleted, or if the file was replaced by a copy with another history. */
  #isIntact(db: Connection): boolean {
    const last = this.#rows.at(-1);
    const id = last?.id ?? 0;
    const sql = `SELECT (SELECT count(*) FROM ${this.#table}) - (SELECT count(*) FROM ${this.#table} WHERE id > ?)`;
    return (
      db.value<number>(sql, id) === this.#rows.length &&
      JSON.stringify(db.row(`${this.#select} WHERE id = ?`, id)) === JSON.stringify(last)
    );
  }
}
