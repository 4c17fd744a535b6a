// Lists a docket's comments with what each stands for. Counts over a whole docket read this, so it must be quick.

import type { Connection } from '../base/connection.ts';

export interface RolledComment {
  readonly docket: string;
  readonly comment: string;
  /** Its index in its docket's roll. */
  readonly at: number;
  /** Tells groups apart, also across dockets. Null for a comment that is in none. */
  readonly groupRowId: number | null;
  readonly submissions: number;
  /** False if the agency gives no count, so that `submissions` is a lower bound. */
  readonly isCounted: boolean;
}

/** Withdrawn comments are left out. */
export interface Roll {
  readonly comments: readonly RolledComment[];
  readonly byId: ReadonlyMap<string, RolledComment>;
}

type Columns = [comments: string[], groups: (number | null)[], submissions: number[], counted: number[]];

// Parsing a JSON array for each column is several times quicker than having the driver make each row.
const COLUMNS = `SELECT json_array(json_group_array(comment), json_group_array(campaign),
    json_group_array(submissions), json_group_array(counted))
  FROM signatures WHERE docket = ? AND counted IS NOT NULL`;

export function readRoll(db: Connection, docket: string): Roll {
  const [ids, groups, submissions, counted] = JSON.parse(db.value<string>(COLUMNS, docket)!) as Columns;
  const comments = ids.map((comment, at) => ({
    docket,
    comment,
    at,
    groupRowId: groups[at]!,
    submissions: submissions[at]!,
    isCounted: counted[at] === 1,
  }));
  const byId = new Map<string, RolledComment>();
  for (const comment of comments) byId.set(comment.comment, comment);
  return { comments, byId };
}
