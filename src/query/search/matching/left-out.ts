// Counts what `distinct` hides: the members of form letters that it folds away, and those with words of their own.

import { isMostlyExact, MemberComparer } from '../../../stores/groups/member.ts';
import type { GroupSummary } from '../../../stores/groups/read-groups.ts';
import type { Readers } from '../filters/filter.ts';

export interface LeftOut {
  /** The matching comments that another member of their group stands for. */
  readonly comments: number;
  /** How many of them add a passage that the member standing for them lacks. */
  readonly additions: number;
  /** There were too many to compare, so `additions` counts all that may differ from their letter. */
  readonly atMost: boolean;
}

/** A group, the member that was kept, and how many of its members match. */
export interface FoldedGroup {
  readonly group: GroupSummary;
  readonly kept: { readonly comment: string };
  readonly comments: number;
}

export class LeftOutCounter {
  readonly #readers: Pick<Readers, 'layout' | 'groups'>;
  /** By group id, the matching members that may have added something. */
  readonly #candidates = new Map<string, string[]>();
  /** For each group that is mostly exact copies, its other members. */
  readonly #inexact = new Map<GroupSummary, ReadonlySet<string>>();
  #room: number;

  /** Comparing a member means reading its text, so no more than `mostCompared` are compared. */
  constructor(readers: Pick<Readers, 'layout' | 'groups'>, mostCompared: number) {
    this.#readers = readers;
    this.#room = mostCompared;
  }

  note(group: GroupSummary, comment: string): void {
    if (this.#room < 0 || (isMostlyExact(group) && !this.#inexactIn(group).has(comment))) return;
    this.#room--;
    if (!this.#candidates.has(group.id)) this.#candidates.set(group.id, []);
    this.#candidates.get(group.id)!.push(comment);
  }

  count(folded: readonly FoldedGroup[]): LeftOut {
    const atMost = this.#room < 0;
    const comparer = new MemberComparer(this.#readers.layout, this.#readers.groups);
    const additionsIn = ({ group, kept, comments }: FoldedGroup): number => {
      if (atMost) return Math.min(comments - 1, group.size - (isMostlyExact(group) ? group.exact : 0));
      const others = this.#candidates.get(group.id)?.filter((comment) => comment !== kept.comment) ?? [];
      if (others.length === 0) return 0;
      const shown = new Set(comparer.differenceOf(group, kept.comment).added);
      return others.filter((comment) =>
        comparer.differenceOf(group, comment).added.some((passage) => !shown.has(passage)),
      ).length;
    };
    return {
      comments: folded.reduce((sum, { comments }) => sum + comments - 1, 0),
      additions: folded.reduce((sum, group) => sum + additionsIn(group), 0),
      atMost,
    };
  }

  #inexactIn(group: GroupSummary): ReadonlySet<string> {
    let members = this.#inexact.get(group);
    if (!members) this.#inexact.set(group, (members = this.#readers.groups.inexactMembersOf(group)));
    return members;
  }
}
