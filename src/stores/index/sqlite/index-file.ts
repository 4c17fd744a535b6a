// Reads index.sqlite.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import type { Layout } from '../../../workspace/paths/layout.ts';
import type { Connection } from '../../base/connection.ts';
import { openDerivedForReading, usingDerived } from '../../base/derived-file.ts';
import type { Dialect, IndexSize, IndexBackend } from '../tables/index-backend.ts';
import { postingsWithFrequencyOne, type Postings } from '../tables/postings.ts';
import { Cursor, totalsOf } from './fts-pages.ts';
import { readPostings } from './fts-postings.ts';
import { hasWord, matchedNear, matchedPostings } from './matched-postings.ts';
import { INDEX_MIGRATIONS, OLDEST_SEARCHABLE, WITH_COLUMNS, WITH_STRUCTURE } from './migrations.ts';

const SQLITE: Dialect = {
  // The values are passed as JSON, because there may be more values than SQLite allows parameters.
  among: (column) => `${column} IN (SELECT value FROM json_each(?))`,
  holds: (text) => `instr(${text}, ?) > 0`,
  findablePassages: 'passages JOIN words_docsize USING (id)',
};

const bound = (value: unknown): unknown => (Array.isArray(value) ? JSON.stringify(value) : value);

export class IndexFile implements IndexBackend {
  readonly dialect = SQLITE;
  readonly #db: Connection;
  #version: number | undefined;

  constructor(db: Connection) {
    this.#db = db;
  }

  static open(layout: Layout): IndexFile | undefined {
    const db = openDerivedForReading(layout.index, INDEX_MIGRATIONS, OLDEST_SEARCHABLE);
    // A search reads most pages once, so a large cache would only be memory to claim and free.
    db?.database.pragma('cache_size = -1000');
    return db && new IndexFile(db);
  }

  get isCurrent(): boolean {
    return this.#versionOnce() >= WITH_STRUCTURE;
  }

  get hasColumns(): boolean {
    return this.#versionOnce() >= WITH_COLUMNS;
  }

  async takeSnapshot(): Promise<void> {
    this.#db.run('BEGIN');
  }

  rows<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    return this.#read((db) => db.rows<Row>(sql, ...values.map(bound)));
  }

  /** One JSON array crosses into JavaScript several times faster than a row for each id. */
  ids(from: string, ...values: unknown[]): Promise<number[]> {
    const sql = `SELECT json_group_array(id) FROM ${from}`;
    return this.#read((db) => JSON.parse(db.value<string>(sql, ...values.map(bound))!) as number[]);
  }

  async postingsOf(term: Phrase): Promise<Postings> {
    if (term.words.length === 0)
      return postingsWithFrequencyOne(await this.ids('passages WHERE instr(text, ?)', term.typed));
    return this.#read((db) => {
      // Asking whether a word exists is far quicker than opening its entries, and most other forms do not.
      const wholeWords = term.prefix ? term.words.slice(0, -1) : term.words;
      if (!wholeWords.every((word) => hasWord(db, word))) return postingsWithFrequencyOne([]);
      return readPostings(db, term) ?? matchedPostings(db, term, this.isCurrent);
    });
  }

  passagesNear(one: readonly Phrase[], other: readonly Phrase[], distance: number): Promise<number[]> {
    return this.#read((db) => matchedNear(db, one, other, distance));
  }

  lengthsOf(passages: Float64Array): Promise<Uint32Array> {
    const sql = `SELECT group_concat(hex(sz), '') FROM json_each(?) AS listed
      LEFT JOIN words_docsize ON words_docsize.id = listed.value`;
    return this.#read((db) => {
      const cursor = new Cursor(Buffer.from(db.value<string>(sql, `[${passages.join()}]`) ?? '', 'hex'));
      return new Uint32Array(passages.length).map(() => cursor.varint());
    });
  }

  size(): Promise<IndexSize> {
    return this.#read(totalsOf);
  }

  close(): void {
    this.#db.close();
  }

  /** The version is read on first use, so that it is the snapshot's. */
  #versionOnce(): number {
    return (this.#version ??= this.#db.value<number>('PRAGMA user_version')!);
  }

  async #read<T>(work: (db: Connection) => T): Promise<T> {
    return usingDerived(this.#db.database.name, () => work(this.#db));
  }
}
