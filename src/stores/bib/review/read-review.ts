// Reads who has read what, and whose share each text is.

import { Kept } from '../../../workspace/kept.ts';
import type { Layout } from '../../../workspace/paths/layout.ts';
import type { Connection } from '../../base/connection.ts';
import { readBib } from '../read-bib.ts';
import { KeptRows } from './kept-rows.ts';

export interface ReadingRow {
  readonly id: number;
  readonly docket: string;
  readonly comment: string;
  /** The digests of the comment's words and of its body, as they stood. */
  readonly words: string;
  readonly body: string;
  /** Null if the whole comment was read. Otherwise only what it adds to the form letter with this body was. */
  readonly letter: string | null;
  readonly by: string;
  readonly at: string;
}

export interface ShareRow {
  readonly id: number;
  readonly docket: string;
  readonly comment: string;
  readonly person: string;
  /** How many characters there were to read. */
  readonly length: number;
}

/** Oldest first. A later call gives the same array, made longer, unless a row was deleted. */
export interface ReviewRows {
  readonly readings: readonly ReadingRow[];
  readonly shares: readonly ShareRow[];
}

const keptTables = new Kept<{ readings: KeptRows<ReadingRow>; shares: KeptRows<ShareRow> }>(1);

export function readReviewRows(layout: Layout): ReviewRows {
  // Each table checks for itself what has changed, so there is no revision.
  const { readings, shares } = keptTables.of(layout, '', '', () => ({
    readings: new KeptRows(
      'readings',
      'docket, comment, words, body, letter, signed_by AS "by", signed_at AS at',
    ),
    shares: new KeptRows('shares', 'docket, comment, person, length'),
  }));
  const rows = readBib(layout, (db) =>
    db.database.transaction(() => ({ readings: readings.read(db), shares: shares.read(db) }))(),
  );
  return rows ?? { readings: [], shares: [] };
}

export const lengthOfLog = (layout: Layout): number =>
  readBib(layout, (db) => db.value<number>('SELECT max(id) FROM work_log')) ?? 0;

/** Returns the rows of a sheet whose digests were never noted as taken. */
export const untakenRows = <Row>(
  layout: Layout,
  rows: readonly Row[],
  digestOf: (row: Row) => string,
): readonly Row[] => readBib(layout, (db) => rows.filter((row) => !wasTaken(db, digestOf(row)))) ?? rows;

export const wasTaken = (db: Connection, digest: string): boolean =>
  db.value('SELECT 1 FROM taken_rows WHERE digest = ?', digest) !== undefined;
