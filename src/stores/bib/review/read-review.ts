// Reads who has read what, and whose share each text is.

import type { Layout } from '../../../workspace/paths/layout.ts';
import type { Connection } from '../../base/connection.ts';
import { readBib } from '../read-bib.ts';
import { KeptRows, type RowsBy } from './kept-rows.ts';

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

export interface ReviewRows {
  readonly readings: RowsBy<ReadingRow>;
  readonly readingsByBody: RowsBy<ReadingRow>;
  readonly shares: RowsBy<ShareRow>;
}

const kept = new WeakMap<
  Layout,
  { readings: KeptRows<ReadingRow, 'comment' | 'body'>; shares: KeptRows<ShareRow, 'comment'> }
>();

export function readReviewRows(layout: Layout): ReviewRows {
  const tables = kept.get(layout) ?? {
    readings: new KeptRows('readings', 'words, body, letter, signed_by AS "by", signed_at AS at', [
      'comment',
      'body',
    ]),
    shares: new KeptRows('shares', 'person, length', ['comment']),
  };
  kept.set(layout, tables);
  const { readings, shares } = tables;
  const isHeld = readBib(layout, (db) => {
    db.database.transaction(() => [readings, shares].forEach((table) => table.refresh(db)))();
    return true;
  });
  if (!isHeld) return { readings: new Map(), readingsByBody: new Map(), shares: new Map() };
  return {
    readings: readings.by('comment'),
    readingsByBody: readings.by('body'),
    shares: shares.by('comment'),
  };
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
