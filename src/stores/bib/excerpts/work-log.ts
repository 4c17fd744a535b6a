// The log of people's work: who did what to which comment, and when. It never holds a comment's words.

import type { Layout } from '../../../workspace/paths/layout.ts';
import type { Connection } from '../../base/connection.ts';
import type { Signature } from '../own-work/coding-rows.ts';
import { readBib } from '../read-bib.ts';

export interface Work {
  /** For excerpts: `coded`, `suggested`, `confirmed`, `rejected`, `edited`, `removed`, `undone` or `moved`. */
  readonly action: string;
  readonly docket: string | null;
  readonly comment: string | null;
  readonly topic: string | null;
  /** An excerpt's position, or the topic that it was moved from. */
  readonly detail: string | null;
}

export interface LoggedWork extends Work, Signature {}

export function logWork(
  db: Connection,
  { by, at }: Signature,
  work: Pick<Work, 'action'> & Partial<Work>,
): void {
  const { action, docket = null, comment = null, topic = null, detail = null } = work;
  const sql = `INSERT INTO work_log (signed_at, signed_by, action, docket, comment, topic, detail)
    VALUES (?, ?, ?, ?, ?, ?, ?)`;
  db.run(sql, at, by, action, docket, comment, topic, detail);
}

/** Returns the whole log, with the latest last. */
export const readWorkLog = (layout: Layout): LoggedWork[] =>
  readBib(layout, (db) =>
    db.rows<LoggedWork>(
      'SELECT signed_at AS at, signed_by AS "by", action, docket, comment, topic, detail FROM work_log ORDER BY id',
    ),
  ) ?? [];
