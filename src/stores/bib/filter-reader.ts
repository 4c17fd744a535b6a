// Answers the questions that search filters and counts ask of bib.sqlite.

import { easternDay } from '../../../rules/dates.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { Connection } from '../base/connection.ts';
import type { BibCondition } from './filter-conditions.ts';
import { openBibForReading, usingBib } from './open.ts';

type CommentRow = { readonly docket: string; readonly comment: string };

/** Is called with a comment and one value of it. */
export type VisitValue = (docket: string, comment: string, value: string) => void;

const ROWS_PER_READ = 10_000;

// Parsing a JSON array for each column is several times quicker than having the driver make each row.
const asColumns = (rows: string): string =>
  `SELECT json_array(json_group_array(docket), json_group_array(name), json_group_array(value)) FROM (${rows})`;

const OWN_TAGS = asColumns(`SELECT docket, origins.name, tags.name AS value
  FROM item_tags CROSS JOIN origins USING (item_id) CROSS JOIN tags ON tags.id = tag_id
  WHERE own AND +kind = 'comment' AND item_id >= ? AND item_id < ?`);

const ADDED = asColumns(`SELECT docket, name, added AS value FROM origins
  WHERE kind = 'comment' AND (name, docket) > (?, ?) ORDER BY name, docket LIMIT ${ROWS_PER_READ}`);

type Columns = [dockets: string[], comments: string[], values: string[]];

const allOf = (conditions: readonly BibCondition[]): string =>
  conditions.map(({ sql }) => `(${sql})`).join(' AND ');

const valuesOf = (conditions: readonly BibCondition[]): string[] =>
  conditions.flatMap(({ values }) => values);

/** Opens the file on first use, because most searches never need it. Close the reader when done. */
export class BibFilterReader {
  readonly #layout: Layout;
  #opened: { readonly db: Connection | undefined } | undefined;

  constructor(layout: Layout) {
    this.#layout = layout;
  }

  /** Streams the comments that meet every condition. Returns undefined if no build has made the file. */
  commentsWhere(conditions: readonly BibCondition[]): Iterable<CommentRow> | undefined {
    // The unary plus keeps SQLite from choosing the primary key, which would scan every comment.
    const sql = `SELECT docket, name AS comment FROM origins WHERE +kind = 'comment' AND ${allOf(conditions)}`;
    return this.#read((db) => db.statement(sql).iterate(...valuesOf(conditions)) as Iterable<CommentRow>);
  }

  /** Returns the keys of the items that meet every condition. Each condition must be about an item. */
  itemKeysWhere(conditions: readonly BibCondition[]): Set<string> {
    const sql = `SELECT key FROM (SELECT id AS item_id, key FROM items) WHERE ${allOf(conditions)}`;
    return new Set(this.#read((db) => db.column<string>(sql, ...valuesOf(conditions))));
  }

  /** Returns the Eastern day on which a comment was added to the workspace, or null if that is unknown. */
  dayAdded(docket: string, comment: string): string | null {
    const sql = "SELECT added FROM origins WHERE kind = 'comment' AND name = ? AND docket = ?";
    return easternDay(this.#read((db) => db.value<string>(sql, comment, docket)) ?? null);
  }

  /** Visits every comment with what `dayAdded` returns for it, unless that is null. */
  eachDayAdded(visit: VisitValue): void {
    let [instant, day]: (string | null)[] = [null, null];
    for (let last = ['', '']; ;) {
      const [dockets, comments, instants] = this.#columns(ADDED, ...last);
      for (let at = 0; at < comments.length; at++) {
        if (instants[at] !== instant) day = easternDay((instant = instants[at]!));
        if (day) visit(dockets[at]!, comments[at]!, day);
      }
      if (comments.length < ROWS_PER_READ) return;
      last = [comments.at(-1)!, dockets.at(-1)!];
    }
  }

  /** Visits every comment with each of the user's own tags on it. */
  eachOwnTag(visit: VisitValue): void {
    const next = 'SELECT min(item_id) FROM item_tags WHERE item_id >= ?';
    const firstFrom = (itemId: number): number | undefined => this.#read((db) => db.value(next, itemId));
    for (let first = firstFrom(-Infinity); first !== undefined; first = firstFrom(first + ROWS_PER_READ)) {
      const [dockets, comments, tags] = this.#columns(OWN_TAGS, first, first + ROWS_PER_READ);
      for (let at = 0; at < comments.length; at++) visit(dockets[at]!, comments[at]!, tags[at]!);
    }
  }

  close(): void {
    this.#opened?.db?.close();
  }

  #columns(sql: string, ...values: unknown[]): Columns {
    return JSON.parse(this.#read((db) => db.value<string>(sql, ...values)) ?? '[[], [], []]') as Columns;
  }

  #read<T>(work: (db: Connection) => T): T | undefined {
    const { db } = (this.#opened ??= { db: openBibForReading(this.#layout) });
    return db && usingBib(this.#layout, () => work(db));
  }
}
