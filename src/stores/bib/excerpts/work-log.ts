// The log of people's work: who did what to which comment, and when. It never holds a comment's words.

import type { Layout } from '../../../workspace/paths/layout.ts';
import type { SelectedDocket } from '../../../workspace/targets/selection.ts';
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

export interface WorkFilter {
  /** Each docket lists its comments, unless it is wanted whole. The default is all work. */
  readonly selection?: readonly SelectedDocket[];
  readonly by?: string;
  /** Only the last so many entries. 0 returns all. */
  readonly limit: number;
}

const MATCHING = `FROM work_log WHERE (@by IS NULL OR ifnull(signed_by, '') = @by) AND (@whole IS NULL
  OR docket IN (SELECT value FROM json_each(@whole))
  OR docket || '/' || comment IN (SELECT value FROM json_each(@named)))`;

/** Returns the entries with the latest last, and how many there are without the limit. */
export function readWorkLog(
  layout: Layout,
  { selection, by, limit }: WorkFilter,
): { entries: LoggedWork[]; total: number } {
  const values = {
    by: by ?? null,
    whole: selection ? JSON.stringify(selection.flatMap(({ id, comments }) => (comments ? [] : id))) : null,
    named: JSON.stringify(
      selection?.flatMap(({ id, comments = [] }) => comments.map((one) => `${id}/${one}`)) ?? [],
    ),
    limit: limit || -1,
  };
  const latest = `SELECT signed_at AS at, signed_by AS "by", action, docket, comment, topic, detail
    ${MATCHING} ORDER BY id DESC LIMIT @limit`;
  const read = (db: Connection): { entries: LoggedWork[]; total: number } => ({
    entries: db.rows<LoggedWork>(latest, values).reverse(),
    total: db.value<number>(`SELECT count(*) ${MATCHING}`, values)!,
  });
  return readBib(layout, read) ?? { entries: [], total: 0 };
}
