// Keeps index.sqlite: every passage's text, and an FTS5 index of its words. All of it is derived.

import type { BranchRef, RowChange } from '../../../../graph/store.ts';
import type { IndexRows } from '../../../../rules/index.ts';
import { SqliteStore } from '../../base/sqlite-store.ts';
import { ColumnChecker } from '../columns/column-checker.ts';
import { packShards } from '../columns/pack-shards.ts';
import { COLUMNS_VERSION, SHARD_SIZE, shardOf } from '../columns/shards.ts';
import { filterColumns, passagesWithHeading, structureColumn, wordsColumn } from '../tables/columns.ts';
import { passageColumns, passageFrom, type PassageRow } from '../tables/read-back.ts';
import { headingOf } from '../tables/schema.ts';
import { IndexFile } from './index-file.ts';

const UNPACK = 'DELETE FROM columns WHERE shard = ?';

export class IndexStore extends SqliteStore<IndexRows> {
  protected readonly digests = 'SELECT docket, comment, digest FROM comments JOIN details USING (id)';
  readonly #checker = new ColumnChecker(new IndexFile(this.db));

  protected replace(changes: readonly RowChange<IndexRows>[]): void {
    // FTS5 writes out a segment whenever an id is lower than the last. So old rows go first,
    // in order, and a replaced comment comes back under a new id.
    const outdated = changes.flatMap((change) => this.#idOf(change) ?? []).toSorted((a, b) => a - b);
    for (const id of outdated) this.#remove(id);
    this.#unpack(outdated);
    for (const change of changes) this.#insert(change);
  }

  settle(): Promise<void> {
    return packShards(new IndexFile(this.db), (columns, stamp) =>
      this.write((db) => {
        if (db.stamp() !== stamp) return;
        for (const shard of new Set(columns.map((column) => column.shard))) db.run(UNPACK, shard);
        for (const { shard, name, json } of columns)
          db.run('INSERT INTO columns VALUES (?, ?, ?, ?)', shard, name, COLUMNS_VERSION, json);
      }),
    );
  }

  rowsOf(ref: BranchRef): Promise<IndexRows | undefined> {
    return this.#checker.checkedRowsOf(ref);
  }

  override async scrub(): Promise<void> {
    // A deletion only adds a note to a newer segment. Merging all the segments is what drops the words.
    this.using((db) => db.run("INSERT INTO words (words) VALUES ('optimize')"));
    await super.scrub();
  }

  #idOf({ tree, branch }: BranchRef): number | undefined {
    return this.db.value('SELECT id FROM comments WHERE docket = ? AND comment = ?', tree, branch);
  }

  /** Deletes the columns of the shards that had these ids, and of any that a new id may fall in. */
  #unpack(removed: readonly number[]): void {
    for (const shard of new Set(removed.map(shardOf))) this.db.run(UNPACK, shard);
    this.db.run(
      `DELETE FROM columns WHERE shard >= (SELECT ifnull(max(id), 0) / ${SHARD_SIZE} FROM comments)`,
    );
  }

  #remove(id: number): void {
    const db = this.db;
    const range = [headingOf(id), headingOf(id + 1)];
    const passages = db.rows<PassageRow>(
      `SELECT id, ${passageColumns()} FROM passages WHERE id >= ? AND id < ? ORDER BY id`,
      ...range,
    );
    for (const passage of passages) {
      const words = wordsColumn(passage.id, passageFrom(passage));
      db.run("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", BigInt(passage.id), words);
    }
    db.run('DELETE FROM passages WHERE id >= ? AND id < ?', ...range);
    db.run('DELETE FROM details WHERE id = ?', id);
    db.run('DELETE FROM comments WHERE id = ?', id);
  }

  #insert({ tree, branch, rows }: RowChange<IndexRows>): void {
    if (!rows) return;
    const db = this.db;
    const { comment } = rows.value;
    const { lastInsertRowid } = db.run(
      `INSERT INTO comments VALUES (NULL, ?, ?, :withdrawn, :posted, :received, :category, :state,
        :affiliations, :attachments, :unread, :submissions)`,
      tree,
      branch,
      filterColumns(comment),
    );
    db.run('INSERT INTO details VALUES (?, ?, ?)', lastInsertRowid, rows.digest, JSON.stringify(comment));

    let id = headingOf(Number(lastInsertRowid));
    for (const passage of passagesWithHeading(rows.value)) {
      const { attachment, page, member, ocr, text, anchor } = passage;
      const values = [id, attachment, page, member, Number(ocr), text, anchor, structureColumn(passage)];
      db.run('INSERT INTO passages VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...values);
      db.run('INSERT INTO words (rowid, text) VALUES (?, ?)', BigInt(id), wordsColumn(id, passage));
      id++;
    }
  }
}
