// Records readings, shares and the rows of sheets within one edit, and logs them. In a dry run it writes nothing.

import type { BibEdit } from '../edit-bib.ts';
import { logWork } from '../excerpts/work-log.ts';
import { type ReadingRow, type ShareRow, wasTaken } from './read-review.ts';

export type NewReading = Omit<ReadingRow, 'id' | 'by' | 'at'>;

const OWN = 'readings WHERE docket = :docket AND comment = :comment AND signed_by = :by';

/** The edit must be signed. */
export class ReviewWriter {
  readonly #edit: BibEdit;

  constructor(edit: BibEdit) {
    this.#edit = edit;
  }

  hasRead(reading: NewReading): boolean {
    const { db, signature } = this.#edit;
    const sql = `SELECT 1 FROM ${OWN} AND words = :words AND (letter IS NULL OR letter = :letter)`;
    return db.value(sql, { ...reading, ...signature }) !== undefined;
  }

  /** Returns false if the person has already read those words. */
  read(reading: NewReading): boolean {
    const { db, signature, dryRun } = this.#edit;
    const values = { ...reading, ...signature };
    if (this.hasRead(reading)) return false;
    if (dryRun) return true;
    db.run(
      `INSERT INTO readings (docket, comment, words, body, letter, signed_by, signed_at)
       VALUES (:docket, :comment, :words, :body, :letter, :by, :at)`,
      values,
    );
    const { docket, comment, letter } = reading;
    logWork(db, signature, { action: 'read', docket, comment, detail: letter === null ? null : 'addition' });
    return true;
  }

  /** Takes back all the person's readings of a comment. Returns false if there are none. */
  unread({ docket, comment }: Pick<ReadingRow, 'docket' | 'comment'>): boolean {
    const { db, signature, dryRun } = this.#edit;
    const values = { docket, comment, by: signature.by };
    if (!db.value(`SELECT 1 FROM ${OWN}`, values)) return false;
    if (dryRun) return true;
    db.run(`DELETE FROM ${OWN}`, values);
    logWork(db, signature, { action: 'unread', docket, comment });
    return true;
  }

  /** The log gets one entry for each docket and person. */
  assign(shares: readonly Omit<ShareRow, 'id'>[]): void {
    const { db, signature, dryRun } = this.#edit;
    if (dryRun) return;
    const counts = new Map<string, { docket: string; person: string; count: number }>();
    for (const share of shares) {
      db.run(
        'REPLACE INTO shares (docket, comment, person, length) VALUES (:docket, :comment, :person, :length)',
        share,
      );
      const key = `${share.docket}\n${share.person}`;
      counts.set(key, { ...share, count: (counts.get(key)?.count ?? 0) + 1 });
    }
    for (const { docket, person, count } of counts.values())
      logWork(db, signature, { action: 'assigned', docket, detail: `${count} to ${person}` });
  }

  /** Whether a sheet's row with this digest was taken in by an earlier edit. */
  wasTaken(digest: string): boolean {
    return wasTaken(this.#edit.db, digest);
  }

  noteTaken(digest: string): void {
    if (!this.#edit.dryRun) this.#edit.db.run('INSERT OR IGNORE INTO taken_rows VALUES (?)', digest);
  }
}
