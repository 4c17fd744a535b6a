// Folds the matching members of each form-letter group into one of them.

import type { GroupSummary } from '../../../stores/groups/read-groups.ts';
import { groupColumn } from '../filters/joined-columns.ts';
import { type FoldedGroup, type LeftOut, LeftOutCounter } from './left-out.ts';
import type { Matches } from './matching.ts';
import type { Searching } from './searching.ts';
import { addSubmissions, type Sum, totalledAmong } from './submissions.ts';

/** The comments and submissions that the kept member stands for, itself included. */
export interface Fold {
  readonly comments: number;
  readonly submissions: number;
}

export interface FoldedMatches extends Matches {
  /** The key is the index's id of the member that was kept. */
  readonly folds: ReadonlyMap<number, Fold>;
  /** Present when groups were folded. It reads the members' text, so call it only to report the figure. */
  readonly leftOut?: () => LeftOut;
}

interface Member {
  readonly id: number;
  readonly comment: string;
}

interface GroupTally extends Sum, FoldedGroup {
  kept: Member;
  comments: number;
}

// A search must answer at once, and comparing a member takes about a millisecond.
const MOST_COMPARED_IN_SEARCH = 500;

export const unfolded = (matches: Matches): FoldedMatches => ({ ...matches, folds: new Map() });

/** Keeps the member with the best score. A tie goes to the group's representative, and then to the lowest id. */
export async function foldGroups(
  searching: Searching,
  matches: Matches,
  mostCompared = MOST_COMPARED_IN_SEARCH,
): Promise<FoldedMatches> {
  const { index, groups } = searching;
  const scores = matches.evidence.roughScores;
  const isBetter = (member: Member, { kept, group: { representative } }: GroupTally): boolean =>
    scores[member.id] === scores[kept.id]
      ? kept.comment !== representative &&
        (member.comment === representative || member.comment < kept.comment)
      : scores[member.id]! > scores[kept.id]!;

  const columns = index.columnsOf(matches.comments);
  const groupAt = await groupColumn(searching, columns);
  const [names, submissionsAt] = [await columns.read('comment'), await columns.read('submissions')];
  const totalled = await totalledAmong(groups, columns);
  const counter = new LeftOutCounter(searching, mostCompared);
  const remaining = index.setOf();
  const tallies = new Map<GroupSummary, GroupTally>();
  matches.comments.forEach((id, at) => {
    const group = groupAt[at];
    if (!group) return remaining.add(id);
    const member = { id, comment: names[at]! };
    let tally = tallies.get(group);
    if (!tally) tallies.set(group, (tally = { group, kept: member, comments: 0, submissions: 0 }));
    if (isBetter(member, tally)) tally.kept = member;
    tally.comments++;
    addSubmissions(tally, submissionsAt[at]!, totalled.get(at));
    counter.note(group, member.comment);
  });
  const folds = new Map<number, Fold>();
  for (const { kept, comments, submissions } of tallies.values()) {
    remaining.add(kept.id);
    folds.set(kept.id, { comments, submissions });
  }
  return {
    ...matches,
    comments: remaining.ascending(),
    folds,
    leftOut: () => counter.count([...tallies.values()]),
  };
}
