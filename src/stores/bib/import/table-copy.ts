// Copies rows of an old table into one of ours, and adds the columns that our table lacks.
// Values go from table to table inside SQLite, so that each keeps its type.

import { openForWriting } from '../../../../cache/sqlite.ts';
import type { Connection } from '../../base/connection.ts';
import { BIB_MIGRATIONS } from '../schema.ts';
import type { ImportContext } from './context.ts';

export interface Column {
  readonly name: string;
  readonly type: string;
  readonly notnull: number;
  readonly dflt_value: string | null;
  readonly pk: number;
}

type Values = Readonly<Record<string, unknown>>;

/** Goes before the name of an imported table or column when that name is taken. */
export const PREFIX = 'predecessor_';

/** These columns say whether a row is derived or the user's, so an old column must never be copied into them. */
const OWNERSHIP = ['derived', 'own'];

/** Later tables are not joined to imported ones, and a column must keep the name that an earlier import gave it. */
const JOINED_VERSIONS = 5;

let ownColumns: ReadonlySet<string> | undefined;

/** Whether any of our tables has this column. Adding it to another table would make joins of the two ambiguous. */
function isOwnColumnName(name: string): boolean {
  if (!ownColumns) {
    const blank = openForWriting(':memory:', BIB_MIGRATIONS.slice(0, JOINED_VERSIONS));
    const sql =
      "SELECT info.name FROM sqlite_schema own, pragma_table_info(own.name) info WHERE own.type = 'table'";
    ownColumns = new Set(blank.prepare<[], string>(sql).pluck().all());
    blank.close();
  }
  return ownColumns.has(name.toLowerCase());
}

export const quotedName = (name: string): string => `"${name.replaceAll('"', '""')}"`;

export const columnsOf = (db: Connection, schema: 'main' | 'old', table: string): Column[] =>
  db.rows('SELECT * FROM pragma_table_info(?, ?)', table, schema);

/** A declared type is free text, of which only its words matter. */
export const typeOf = ({ type }: Column): string => type.replaceAll(/[^a-z\d ]+/gi, '_');

export class TableCopy {
  readonly #db: Connection;
  readonly #from: string;
  readonly #to: string;
  /** For each of our columns, the SQL expression that reads its value from the old row. */
  readonly #expressions = new Map<string, string>();
  readonly #statements = new Map<string, string>();
  readonly #added: string[] = [];

  /** `renamed` maps an old column's name to ours. A row's id is copied only if `insert` is given it as a value. */
  constructor(
    context: ImportContext,
    from: string,
    to = from,
    renamed: ReadonlyMap<unknown, string> = new Map(),
  ) {
    const { db, ledger, report } = context;
    this.#db = db;
    this.#from = `old.${quotedName(from)}`;
    this.#to = `main.${to}`;
    const ours = columnsOf(db, 'main', to);
    const find = (name: string): Column | undefined =>
      ours.find((own) => own.name.toLowerCase() === name.toLowerCase());
    for (const column of columnsOf(db, 'old', from)) {
      const wanted = renamed.get(column.name) ?? column.name;
      if (wanted === 'id' && find('id')) continue;
      const isTaken = find(wanted) ? OWNERSHIP.includes(wanted.toLowerCase()) : isOwnColumnName(wanted);
      const name = isTaken ? PREFIX + wanted : wanted;
      const held = find(name);
      if (!held) {
        db.database.exec(`ALTER TABLE ${this.#to} ADD COLUMN ${quotedName(name)} ${typeOf(column)}`);
        ledger.record('column', [to, name]);
        report.kept.columns.push(`${to}.${name}`);
      }
      if (ledger.has('column', [to, name])) this.#added.push(name);
      const value = quotedName(column.name);
      const fallback = held?.notnull ? held.dflt_value : null;
      this.#expressions.set(held?.name ?? name, fallback === null ? value : `ifnull(${value}, ${fallback})`);
    }
  }

  /** Copies the old rows that match `where`, unless they are here already. `values` override the old values. */
  insert(where: Values, values: Values = {}): { changes: number; id: number } {
    const given = Object.keys(values);
    const shape = `${Object.keys(where).join()} ${given.join()}`;
    let sql = this.#statements.get(shape);
    if (!sql) {
      const expressions = new Map([
        ...this.#expressions,
        ...given.map((name) => [name, `:${name}`] as const),
      ]);
      const conditions = Object.keys(where).map((column) => `${column} = ?`);
      sql = `INSERT OR IGNORE INTO ${this.#to} (${[...expressions.keys()].map(quotedName).join()})
        SELECT ${[...expressions.values()].join()} FROM ${this.#from} WHERE ${conditions.join(' AND ')}`;
      this.#statements.set(shape, sql);
    }
    const { changes, lastInsertRowid } = this.#db.run(sql, ...Object.values(where), values);
    return { changes, id: Number(lastInsertRowid) };
  }

  /** Copies an old row's values into the added columns of a row that was here already. */
  fillAddedColumns(oldRowid: number, id: number | string): void {
    if (this.#added.length === 0) return;
    const values = this.#added.map((name) => this.#expressions.get(name));
    this.#db.run(
      `UPDATE ${this.#to} SET (${this.#added.map(quotedName).join()}) =
         (SELECT ${values.join()} FROM ${this.#from} WHERE rowid = ?) WHERE id = ?`,
      oldRowid,
      id,
    );
  }
}
