// Adds up the submissions that records stand for, in the same way as a group's own total.
// A running total in a sample's title may already include the group's other records, so it is not added to them.

import type { GroupReader, TotalledMember } from '../../../stores/groups/read-groups.ts';
import type { CommentColumns } from '../../../stores/index/columns/comment-columns.ts';
import type { CommentSummary } from '../../../stores/index/index-reader.ts';

export interface Sum {
  submissions: number;
  /** For each group with a running total: its records added up, and the largest of them. */
  totalled?: Map<number, { readonly added: number; readonly largest: number }>;
}

/** `member` is set for a record in a group with a running total. */
export function addSubmissions(sum: Sum, submissions: number, member: TotalledMember | undefined): void {
  if (!member) {
    sum.submissions += submissions;
    return;
  }
  sum.totalled ??= new Map();
  const before = sum.totalled.get(member.groupRowId) ?? { added: 0, largest: 0 };
  const added = before.added + (member.counted ? submissions : 1);
  const largest = Math.max(before.largest, submissions);
  sum.totalled.set(member.groupRowId, { added, largest });
  sum.submissions += Math.max(added, largest) - Math.max(before.added, before.largest);
}

/** Returns, by their positions, those of the comments that are in a group with a running total. */
export async function totalledAmong(
  groups: GroupReader,
  columns: CommentColumns,
): Promise<Map<number, TotalledMember>> {
  const totalled = new Map<number, TotalledMember>();
  for (const docket of new Set(await columns.read('docket'))) {
    const members = groups.withRunningTotals(docket);
    if (members.length === 0) continue;
    const positions = (await columns.positions()).get(docket)!;
    for (const member of members) {
      const at = positions.get(member.comment);
      if (at !== undefined) totalled.set(at, member);
    }
  }
  return totalled;
}

export class SubmissionAdder {
  readonly #groups: GroupReader;
  readonly #dockets = new Map<string, Map<string, TotalledMember>>();

  constructor(groups: GroupReader) {
    this.#groups = groups;
  }

  add(
    sum: Sum,
    { docket, comment, submissions }: Pick<CommentSummary, 'docket' | 'comment' | 'submissions'>,
  ): void {
    addSubmissions(sum, submissions, this.#totalledIn(docket).get(comment));
  }

  #totalledIn(docket: string): Map<string, TotalledMember> {
    let members = this.#dockets.get(docket);
    if (!members) {
      members = new Map(this.#groups.withRunningTotals(docket).map((member) => [member.comment, member]));
      this.#dockets.set(docket, members);
    }
    return members;
  }
}
