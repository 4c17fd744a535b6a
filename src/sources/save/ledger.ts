// The ledger: what earlier pulls have seen, so that the next pull can skip it.
// It is a cache, and holds no comment text. Each pull checks it against the source files, which are the truth.

import { CHECKSUM_MODULUS } from '../../workspace/formats/record-checksum.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { AuditedShards } from './audited-shards.ts';
import { LedgerDatabase } from './ledger-database.ts';
import { ListedObjects } from './listed-objects.ts';
import { ListedRows } from './listed-rows.ts';

/** The notes that the pull itself keeps. Any other note is a source's, and says what it need not read again. */
export const NOTES = {
  /** The digest of `docket.json` as it was last saved. It is blank while some gap is unsaved. */
  docketFile: 'docket file',
  /** The stamp that the docket's folder had when `supplied.txt` was last known to agree with it. */
  folder: 'folder',
  /** It is not blank while every object in the saved pages of the mirror's listing is known to be processed. */
  listingIsSeen: 'listing is seen',
  /** It is not blank while every row of the API's list is known to be answered. */
  rowsAreAnswered: 'rows are answered',
  /** When the pull that last listed all of the mirror's comments started, in milliseconds. */
  mirrorListedMs: 'mirror listed',
  newestChange: 'newest change',
  /** The table `listed` has every row that the API had changed by this time. */
  listedUntil: 'listed until',
} as const;

export interface LedgerEntry {
  /** The mirror's objects that have been processed, as `seenToken`s joined by slashes. */
  readonly seen: string;
  /** The stamps of `comment.json` and of each declared file, as JSON. Null until the comment is held. */
  readonly stamps: string | null;
  /** The checksum of `comment.json`, which tells a copied file from another version. Null if there is no file. */
  readonly checksum: number | null;
  /** How many of the comment's files are still to be fetched. */
  readonly wanted: number;
  /** For a withdrawn comment, the latest time at which the withdrawal can have happened. */
  readonly withdrawnBy: string | null;
  /** The modified time that the API listed when the comment's detail was last processed. */
  readonly answered: string | null;
  /** When the pull that last updated the comment started. */
  readonly visitedMs: number | null;
  /** 1 if the last update found, kept or closed a gap, and otherwise 0. */
  readonly troubled: number;
}

type LastUpdate = readonly [
  stamps: string | null,
  wanted: number,
  visitedMs: number | null,
  checksum: number | null,
];

export class Ledger {
  readonly objects: ListedObjects;
  readonly rows: ListedRows;
  readonly audits: AuditedShards;
  readonly #database: LedgerDatabase;

  constructor(layout: Layout, signal: AbortSignal) {
    this.#database = new LedgerDatabase(layout, signal);
    this.objects = new ListedObjects(this.#database);
    this.audits = new AuditedShards(this.#database);
    this.rows = new ListedRows(this.#database, (docket) => this.setNote(docket, NOTES.rowsAreAnswered, ''));
  }

  close(): void {
    this.#database.close();
  }

  discard(): void {
    this.#database.discard();
  }

  forget(docket: string): void {
    for (const table of ['comments', 'listed', 'notes', 'audits', 'pages']) {
      this.#database.sql(`DELETE FROM ${table} WHERE docket = ?`).run(docket);
    }
  }

  note(docket: string, name: string): string | undefined {
    const query = this.#database.sql('SELECT value FROM notes WHERE docket = ? AND name = ?');
    return query.pluck().get(docket, name) as string | undefined;
  }

  setNote(docket: string, name: string, value: string): void {
    if (this.note(docket, name) === value) return;
    this.#database.sql('REPLACE INTO notes VALUES (?, ?, ?)').run(docket, name, value);
  }

  entry(docket: string, id: string): LedgerEntry | undefined {
    const query = this.#database
      .sql(`SELECT seen, stamps, checksum, wanted, withdrawnBy, answered, visitedMs, troubled
      FROM comments WHERE docket = ? AND id = ?`);
    return query.get(docket, id) as LedgerEntry | undefined;
  }

  /** Returns the few columns that the audit reads for every comment. This is much cheaper than `entry`. */
  lastUpdate(docket: string, id: string): LastUpdate | undefined {
    const query = this.#database.sql(
      'SELECT stamps, wanted, visitedMs, checksum FROM comments WHERE docket = ? AND id = ?',
    );
    return query.raw().get(docket, id) as LastUpdate | undefined;
  }

  save(docket: string, id: string, entry: LedgerEntry): void {
    const replace = this.#database.sql(`REPLACE INTO comments
      VALUES (@docket, @id, @seen, @stamps, @wanted, @withdrawnBy, @answered, @visitedMs, @troubled, @checksum)`);
    replace.run({ docket, id, ...entry });
    this.#doubt(docket, id);
    if (entry.troubled) this.setNote(docket, NOTES.docketFile, '');
    this.#database.commitIfDue();
  }

  /** What was found of many comments at once no longer holds when the entry of one of them changes. */
  #doubt(docket: string, id: string): void {
    this.audits.doubt(docket, id);
    this.#doubtListings(docket);
  }

  #doubtListings(docket: string): void {
    for (const note of [NOTES.listingIsSeen, NOTES.rowsAreAnswered]) this.setNote(docket, note, '');
  }

  /** Once no row is unanswered, that is noted, so that later pulls need not count until something changes. */
  countUnanswered(docket: string): number {
    if (this.note(docket, NOTES.rowsAreAnswered)) return 0;
    const count = this.rows.countUnanswered(docket);
    if (count === 0) this.setNote(docket, NOTES.rowsAreAnswered, 'yes');
    return count;
  }

  heldIds(docket: string): Iterable<string> {
    return this.#database.column('SELECT id FROM comments WHERE docket = ? AND stamps IS NOT NULL', docket);
  }

  /** Counts the supplied comments that have a record on disk, and adds up their checksums. */
  countHeld(docket: string): { readonly count: number; readonly checksum: number } {
    const query = this.#database
      .sql(`SELECT count(checksum) AS count, ifnull(sum(checksum) % ${CHECKSUM_MODULUS}, 0) AS checksum
      FROM comments WHERE docket = ?`);
    return query.get(docket) as { count: number; checksum: number };
  }

  /** For a comment that the source files no longer mention. A withdrawal is still remembered. */
  forgetComment(docket: string, id: string): void {
    this.#database
      .sql(`UPDATE comments SET seen = '', answered = NULL, stamps = NULL, checksum = NULL
      WHERE docket = ? AND id = ?`)
      .run(docket, id);
    this.#doubt(docket, id);
  }

  /** Has these comments checked again, and also each comment whose last update touched a gap. */
  recheckGaps(docket: string, ids: Iterable<string>): void {
    const recheck = `UPDATE comments SET seen = '', answered = NULL, stamps = iif(stamps IS NULL, NULL, '{}')
      WHERE docket = ? AND`;
    this.#database.sql(`${recheck} troubled`).run(docket);
    for (const id of ids) this.#database.sql(`${recheck} id = ?`).run(docket, id);
    this.audits.forget(docket);
    this.#doubtListings(docket);
  }

  forgetSourcesNotes(docket: string): void {
    const query = this.#database.sql(
      'DELETE FROM notes WHERE docket = ? AND name NOT IN (SELECT value FROM json_each(?))',
    );
    query.run(docket, JSON.stringify(Object.values(NOTES)));
  }
}
