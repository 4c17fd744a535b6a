// Adds up comments in the three ways that a docket can be counted.

import type { RolledComment } from '../../stores/groups/roll.ts';
import type { SubmissionAdder, Sum } from '../search/matching/submissions.ts';

export interface Tally {
  /** Comments as the agency posted them. Each copy of a form letter is one. */
  readonly records: number;
  /** The same, with each form letter counted once. */
  readonly distinct: number;
  /** What the records stand for, since an agency may post one sample of many. It is a lower bound if the agency gives no counts. */
  readonly submissions: number;
}

export class Counter implements Sum {
  submissions = 0;
  totalled: Sum['totalled'];
  #records = 0;
  #ungrouped = 0;
  #groups: Set<number> | undefined;

  /** Add each comment at most once. */
  add(comment: RolledComment, adder: SubmissionAdder): void {
    this.#records++;
    if (comment.groupRowId === null) {
      this.#ungrouped++;
      this.submissions += comment.submissions;
    } else {
      (this.#groups ??= new Set()).add(comment.groupRowId);
      adder.add(this, comment);
    }
  }

  tally(): Tally {
    const distinct = this.#ungrouped + (this.#groups?.size ?? 0);
    return { records: this.#records, distinct, submissions: this.submissions };
  }
}

export function tallyOf(comments: Iterable<RolledComment>, adder: SubmissionAdder): Tally {
  const counter = new Counter();
  for (const comment of comments) counter.add(comment, adder);
  return counter.tally();
}
