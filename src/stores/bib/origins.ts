// Ties each derived item to the comment or proposal it came from, so that its key and users' work
// stay with it when it is rebuilt, goes away and comes back, or moves to another docket.

import { type BibRows, bibRows } from '../../../rules/bib.ts';
import { isOfficialId } from '../../../rules/comment-link.ts';
import { utcInstant } from '../../../rules/dates.ts';
import { blankRecord } from '../../../rules/record.ts';
import type { Connection } from '../base/connection.ts';
import { fingerprintOf, keyFrom } from './item-keys.ts';
import { hasOwnWork, insertItem, retireItem, updateItem, withImportedFields } from './item-rows.ts';
import { CodingWriter } from './own-work/coding-writer.ts';
import { markWithdrawn } from './own-work/excerpt-rows.ts';

export interface OriginName {
  readonly kind: 'comment' | 'proposal';
  readonly name: string;
  readonly docket: string;
}

interface Origin extends OriginName {
  readonly key: string;
  /** When the item was first made. */
  readonly added: string;
  /** Equal for two origins of one name when they are the same thing in two dockets. */
  readonly identity: string;
  readonly itemId: number | null;
  /** Null while nothing is derived. */
  readonly digest: string | null;
}

const OFFICIAL = 'official';
const NAMED = 'kind = :kind AND name = :name AND docket = :docket';

const pathOf = ({ docket, name }: OriginName): string => `${docket}/${name}`;

/** An agency's id means the same comment in any docket. A folder named "letter" does not, so its content must match too. */
const identityOf = ({ kind, name }: OriginName, { item, files }: BibRows): string =>
  kind === 'proposal' || isOfficialId(name)
    ? OFFICIAL
    : fingerprintOf([item.abstract, files.map(({ sha256 }) => sha256)]);

export class Origins {
  readonly #db: Connection;
  readonly #commentsFolder: string;
  /** Items made in this run while the same comment was still in another docket. Each may be the first half of a move. */
  readonly #possiblyMoved = new Set<number | null>();

  /** `commentsFolder` is relative to the workspace. */
  constructor(db: Connection, commentsFolder: string) {
    this.#db = db;
    this.#commentsFolder = commentsFolder;
  }

  put(name: OriginName, digest: string, rows: BibRows): void {
    const db = this.#db;
    const now = utcInstant(Date.now());
    const folder = `${this.#commentsFolder}/${pathOf(name)}`;
    const identity = identityOf(name, rows);
    const sameName = this.#withSameName(name);
    const copies = sameName.filter((other) => other.identity === identity);
    const before =
      sameName.find(({ docket }) => docket === name.docket) ?? copies.find((copy) => copy.digest === null);

    // The origin is deleted first, so that the triggers do not mistake these writes for a user's edits.
    if (before) this.#delete(before);
    let itemId = before?.itemId ?? null;
    let key = before?.key;
    if (key !== undefined && itemId !== null) {
      updateItem(
        db,
        itemId,
        name.kind === 'proposal' ? withImportedFields(db, itemId, rows) : rows,
        folder,
        now,
      );
    } else {
      if (key === undefined || this.#isTaken(key)) key = this.#newKey(name);
      itemId = insertItem(db, key, rows, folder, now);
    }
    if (!before && copies.length > 0) this.#possiblyMoved.add(itemId);
    this.#save({ ...name, key, added: before?.added ?? now, identity, itemId, digest });
  }

  remove(name: OriginName): void {
    const sameName = this.#withSameName(name);
    const gone = sameName.find(({ docket }) => docket === name.docket);
    if (!gone) return;
    const successor = sameName.find(
      (other) =>
        other !== gone &&
        other.identity === gone.identity &&
        other.digest !== null &&
        (other.identity === OFFICIAL || this.#possiblyMoved.has(other.itemId)),
    );
    if (successor?.itemId && gone.itemId)
      new CodingWriter(this.#db).moveOwnWork(gone.itemId, successor.itemId);
    this.retire(gone);
    // A key from an earlier run may have been cited, so only a key that was given in this run is replaced.
    if (successor && this.#possiblyMoved.delete(successor.itemId) && !this.#isHeldByItem(gone.key)) {
      this.#delete(gone);
      this.#delete(successor);
      this.#db.run('UPDATE items SET key = ? WHERE id = ?', gone.key, successor.itemId);
      this.#save({ ...successor, key: gone.key, added: gone.added });
    }
  }

  /**
   * Moves users' work from a name that passes to a later comment, posted on `laterDay`, to the earlier comment's
   * new name. Returns whether there was any.
   */
  handOver(from: OriginName, to: OriginName, laterDay: string | null): boolean {
    const db = this.#db;
    const itemId = this.#named(from)?.itemId;
    if (!itemId) return false;
    const isBuilt = Boolean(this.#named(to)?.digest);
    // Source files that were restored from a backup go through the change again, but the work has moved already.
    const isLater = `SELECT 1 FROM items
      WHERE id = ? AND date_published = ? AND extra_json NOT LIKE '%"withdrawn":true%'`;
    if (isBuilt && db.value(isLater, itemId, laterDay)) return false;
    const hadWork = hasOwnWork(db, itemId);
    if (!isBuilt) this.put(to, '', bibRows(blankRecord(to.docket, to.name), [], []));
    markWithdrawn(db, itemId);
    db.run(
      'UPDATE work_log SET comment = ? WHERE docket = ? AND comment = ?',
      to.name,
      from.docket,
      from.name,
    );
    new CodingWriter(db).moveOwnWork(itemId, this.#named(to)!.itemId!);
    if (!isBuilt) this.retire(to);
    return hadWork;
  }

  /** Removes what was derived. Unlike `remove`, it does not move the user's work to a copy in another docket. */
  retire({ kind, name, docket }: OriginName): void {
    const itemId = this.#db.value<number>(
      `UPDATE origins SET digest = NULL WHERE ${NAMED} RETURNING item_id`,
      {
        kind,
        name,
        docket,
      },
    );
    if (itemId !== undefined) retireItem(this.#db, itemId, name, utcInstant(Date.now()));
  }

  #named(name: OriginName): Origin | undefined {
    return this.#withSameName(name).find(({ docket }) => docket === name.docket);
  }

  #withSameName({ kind, name }: OriginName): Origin[] {
    return this.#db.rows(
      `SELECT kind, name, docket, coalesce(items.key, origins.key) AS key, added, identity, items.id AS itemId, digest
       FROM origins LEFT JOIN items ON items.id = item_id WHERE kind = ? AND name = ?`,
      kind,
      name,
    );
  }

  #save({ kind, name, docket, key, added, identity, itemId, digest }: Origin): void {
    const sql = 'INSERT INTO origins VALUES (?, ?, ?, ?, ?, ?, ?, ?)';
    this.#db.run(sql, kind, name, docket, key, added, identity, itemId, digest);
  }

  #delete(origin: Origin): void {
    this.#db.run(`DELETE FROM origins WHERE ${NAMED}`, origin);
  }

  #isHeldByItem(key: string): boolean {
    return this.#db.value('SELECT 1 FROM items WHERE key = ?', key) !== undefined;
  }

  #isTaken(key: string): boolean {
    const reserved =
      'SELECT 1 FROM origins INDEXED BY origins_reserved_keys WHERE key = ? AND item_id IS NULL';
    return this.#isHeldByItem(key) || this.#db.value(reserved, key) !== undefined;
  }

  #newKey(name: OriginName): string {
    let key = keyFrom(isOfficialId(name.name) ? name.name : pathOf(name));
    for (let attempt = 1; this.#isTaken(key); attempt++) key = keyFrom(`${pathOf(name)}/${attempt}`);
    return key;
  }
}
