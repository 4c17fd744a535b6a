// The one place that writes users' tags, notes and corrected submitters. The caller provides the transaction.
// These writes leave the store's stamp alone, so no step becomes stale and no seal is affected.

import type { Connection } from '../../base/connection.ts';
import {
  type CodedField,
  EARLIER_TITLES,
  NOTE_TITLES,
  OWN_NOTES,
  type Signature,
  type SignedText,
  UNSIGNED,
} from './coding-rows.ts';
import { dropUnclaimedTag, tagIdOf } from './tag-rows.ts';

const ITEM_TAG = 'item_id = :itemId AND tag_id = :tagId';

/** Matches one person's notes, given an item's id, a title, and a name or null. */
const NOTES_BY = `${OWN_NOTES} AND (SELECT signed_by FROM note_signatures WHERE note_signatures.note_id = notes.id) IS ?`;

export class CodingWriter {
  readonly #db: Connection;
  readonly #signature: Signature;

  constructor(db: Connection, signature = UNSIGNED) {
    this.#db = db;
    this.#signature = signature;
  }

  /** A tag that the item already has as a derived tag becomes the user's own too. */
  addTag(itemId: number, name: string): void {
    const tagId = tagIdOf(this.#db, name);
    if (this.#signature.by !== null) this.#signTag(itemId, tagId, this.#signature);
    const sql = 'INSERT INTO item_tags (item_id, tag_id) VALUES (?, ?) ON CONFLICT DO UPDATE SET own = 1';
    this.#db.run(sql, itemId, tagId);
  }

  /** Takes one person's name off a tag that others have given too. */
  unsignTag(itemId: number, name: string, by: string | null): void {
    const tagId = tagIdOf(this.#db, name);
    this.#db.run(`DELETE FROM tag_signatures WHERE ${ITEM_TAG} AND signed_by IS :by`, { itemId, tagId, by });
  }

  /** Removes the tag, whoever gave it. */
  removeTag(itemId: number, tagId: number): void {
    this.#db.run('UPDATE item_tags SET own = 0 WHERE item_id = ? AND tag_id = ?', itemId, tagId);
    dropUnclaimedTag(this.#db, itemId, tagId);
  }

  /** Replaces only this person's value, and keeps that as an earlier one. */
  setField(itemId: number, field: CodedField, value: string): void {
    const db = this.#db;
    const { by, at } = this.#signature;
    const title = NOTE_TITLES[field];
    db.run(`UPDATE notes SET title = ? WHERE ${NOTES_BY}`, EARLIER_TITLES[field], itemId, title, by);
    const added = db.run(
      'INSERT INTO notes (item_id, title, content) VALUES (?, ?, ?)',
      itemId,
      title,
      value,
    );
    if (by !== null)
      db.run('INSERT OR REPLACE INTO note_signatures VALUES (?, ?, ?)', added.lastInsertRowid, by, at);
  }

  /** Deletes one person's value, and their earlier values. Other unsigned values may be other people's, and stay. */
  removeField(itemId: number, field: CodedField, { by, text }: SignedText): void {
    const sql = `DELETE FROM notes WHERE ${NOTES_BY}`;
    this.#db.run(`${sql} AND CAST(content AS TEXT) = ?`, itemId, NOTE_TITLES[field], by, text);
    this.#db.run(sql, itemId, EARLIER_TITLES[field], by);
  }

  /** Moves everything that a user added or imported to another item, as when a comment changes docket. */
  moveOwnWork(from: number, to: number): void {
    const signed = `SELECT tag_id AS tagId, signed_by AS "by", signed_at AS at
      FROM item_tags LEFT JOIN tag_signatures USING (item_id, tag_id) WHERE item_id = ? AND own`;
    for (const { tagId, ...signature } of this.#db.rows<Signature & { tagId: number }>(signed, from))
      this.#signTag(to, tagId, signature);
    for (const sql of [
      `INSERT INTO item_tags (item_id, tag_id, derived, own)
       SELECT :to, tag_id, 0, 1 FROM item_tags WHERE item_id = :from AND own
       ON CONFLICT DO UPDATE SET own = 1`,
      'UPDATE item_tags SET own = 0 WHERE item_id = :from',
      'UPDATE notes SET item_id = :to WHERE item_id = :from AND NOT derived',
      'UPDATE excerpts SET item_id = :to WHERE item_id = :from',
      'UPDATE OR IGNORE attachments SET item_id = :to WHERE item_id = :from AND NOT derived',
      'UPDATE OR REPLACE imported_fields SET item_id = :to WHERE item_id = :from',
      'UPDATE OR REPLACE item_collections SET item_id = :to WHERE item_id = :from',
      `UPDATE items SET extra = trim(extra || char(10) || (SELECT extra FROM items WHERE id = :from), char(10))
       WHERE id = :to`,
      "UPDATE items SET extra = '' WHERE id = :from",
      'DELETE FROM item_tags WHERE item_id = :from AND NOT derived',
    ]) {
      this.#db.run(sql, { from, to });
    }
  }

  /** Call it before the item gets the tag. If the item has the tag unsigned, that is recorded first, so that it stays. */
  #signTag(itemId: number, tagId: number, { by, at }: Signature): void {
    const signatures = `SELECT 1 FROM tag_signatures WHERE ${ITEM_TAG}`;
    this.#db.run(
      `INSERT INTO tag_signatures (item_id, tag_id)
       SELECT item_id, tag_id FROM item_tags WHERE ${ITEM_TAG} AND own AND NOT EXISTS (${signatures})`,
      { itemId, tagId },
    );
    this.#db.run(
      `INSERT INTO tag_signatures SELECT :itemId, :tagId, :by, :at WHERE NOT EXISTS (${signatures} AND signed_by IS :by)`,
      { itemId, tagId, by, at },
    );
  }
}
