// Lists a docket's comments without their exact copies.

import { pendingWithdrawals } from '../../workspace/formats/pending-withdrawals.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { usingDerived } from '../base/derived-file.ts';
import { beginWithout } from './hide-withdrawn.ts';
import { openGroupsForReading } from './schema.ts';

export interface DistinctComment {
  readonly comment: string;
  /** Tells the docket's groups apart. Null for a comment that is in none. */
  readonly groupRowId: number | null;
  /** How many records have exactly this text and these files. */
  readonly copies: number;
}

const SQL = `SELECT min(comment) AS comment, campaign AS groupRowId, count(*) AS copies FROM signatures
  WHERE docket = :docket AND counted IS NOT NULL
    AND (:comments IS NULL OR comment IN (SELECT value FROM json_each(:comments)))
  GROUP BY coalesce(campaign, -id), coalesce(wording, id)`;

/** A group's comments come one after another. Withdrawn comments are left out. */
export function eachDistinctComment(
  layout: Layout,
  { id: docket, comments }: SelectedDocket,
  visit: (comment: DistinctComment) => void,
): void {
  const db = openGroupsForReading(layout);
  if (!db) return;
  try {
    usingDerived(db.database.name, () => {
      beginWithout(db, pendingWithdrawals(layout));
      const values = { docket, comments: comments ? JSON.stringify(comments) : null };
      for (const row of db.statement(SQL).iterate(values)) visit(row as DistinctComment);
    });
  } finally {
    db.close();
  }
}
