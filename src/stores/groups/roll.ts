// Lists a docket's comments with what each stands for. Counts over a whole docket read this, so it must be quick.

import { pendingWithdrawals } from '../../workspace/formats/pending-withdrawals.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { usingDerived } from '../base/derived-file.ts';
import { beginWithout } from './hide-withdrawn.ts';
import { openGroupsForReading } from './schema.ts';

export interface RolledComment {
  readonly docket: string;
  readonly comment: string;
  /** Tells groups apart, also across dockets. Null for a comment that is in none. */
  readonly groupRowId: number | null;
  readonly submissions: number;
  /** False if the agency gives no count, so that `submissions` is a lower bound. */
  readonly isCounted: boolean;
}

type Columns = [comments: string[], groups: (number | null)[], submissions: number[], counted: number[]];

// Parsing a JSON array for each column is several times quicker than having the driver make each row.
const COLUMNS = `SELECT json_array(json_group_array(comment), json_group_array(campaign),
    json_group_array(submissions), json_group_array(counted))
  FROM signatures WHERE docket = ? AND counted IS NOT NULL`;

/** Leaves out withdrawn comments. Returns undefined if no build has grouped the comments. */
export function rollOf(layout: Layout, dockets: readonly string[]): RolledComment[][] | undefined {
  const db = openGroupsForReading(layout);
  if (!db) return undefined;
  try {
    return usingDerived(db.database.name, () => {
      beginWithout(db, pendingWithdrawals(layout));
      return dockets.map((docket) => {
        const [comments, groups, submissions, counted] = JSON.parse(
          db.value<string>(COLUMNS, docket)!,
        ) as Columns;
        return comments.map((comment, at) => ({
          docket,
          comment,
          groupRowId: groups[at]!,
          submissions: submissions[at]!,
          isCounted: counted[at] === 1,
        }));
      });
    });
  } finally {
    db.close();
  }
}
