// Reads and writes the blind sample: the comments that were drawn at random, to measure suggestions on.

import type { Layout } from '../../../workspace/paths/layout.ts';
import type { BibEdit } from '../edit-bib.ts';
import { logWork } from '../excerpts/work-log.ts';
import { readBib } from '../read-bib.ts';

export interface Sampled {
  readonly docket: string;
  readonly comment: string;
}

export const readSample = (layout: Layout): Sampled[] =>
  readBib(layout, (db) =>
    db.rows<Sampled>('SELECT docket, comment FROM blind_sample ORDER BY docket, comment'),
  ) ?? [];

const UNREAD = `SELECT docket, comment FROM blind_sample AS drawn
  WHERE NOT EXISTS (SELECT 1 FROM readings WHERE docket = drawn.docket AND comment = drawn.comment)
    AND body NOT IN (SELECT body FROM readings WHERE letter IS NULL AND body IN (SELECT body FROM blind_sample))`;

export const readUnreadSample = (layout: Layout): Sampled[] =>
  readBib(layout, (db) => db.rows<Sampled>(UNREAD)) ?? [];

export function addToSample({ db, signature }: BibEdit, { docket, comment }: Sampled, body: string): void {
  db.run('INSERT OR IGNORE INTO blind_sample VALUES (?, ?, ?)', docket, comment, body);
  logWork(db, signature, { action: 'sampled', docket, comment });
}

export function removeFromSample({ db, signature }: BibEdit, { docket, comment }: Sampled): void {
  db.run('DELETE FROM blind_sample WHERE docket = ? AND comment = ?', docket, comment);
  logWork(db, signature, { action: 'unsampled', docket, comment });
}
