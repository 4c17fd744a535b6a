// Chooses which comments to read, in an order that may be cut short anywhere and still be a fair sample.

import { hashOfText, scramble } from '../../../rules/groups/phrases.ts';
import { type DistinctComment, eachDistinctComment } from '../../stores/groups/distinct-comments.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';

export interface Sample {
  /** A form letter comes before the other members of its group. */
  readonly comments: readonly DistinctComment[];
  /** How many comments there were to choose from. Exact copies count once. */
  readonly total: number;
}

/** Gives comments an order that looks random, and is the same on every run. */
export const inShuffledOrder = (
  { comment: a }: { comment: string },
  { comment: b }: { comment: string },
): number => scramble(hashOfText(a)) - scramble(hashOfText(b)) || (a < b ? -1 : 1);

/** Keeps the first items in the shuffled order, without holding all of them. */
class Draw {
  readonly #size: number;
  #kept: DistinctComment[] = [];
  #last: DistinctComment | undefined;

  constructor(size: number) {
    this.#size = size;
  }

  add(item: DistinctComment): void {
    if (this.#last && inShuffledOrder(item, this.#last) > 0) return;
    if (this.#kept.push(item) >= 2 * this.#size) this.#last = this.items().at(-1);
  }

  items(): DistinctComment[] {
    return (this.#kept = this.#kept.sort(inShuffledOrder).slice(0, this.#size));
  }
}

/** Members of groups take at most every other place, so that a large campaign cannot crowd out everyone else. */
export function sampleOf(layout: Layout, selected: SelectedDocket, size: number): Sample {
  const [alone, members] = [new Draw(size), new Draw(size)];
  // A group's form letter is its commonest text.
  const letters = new Map<number, DistinctComment>();
  let total = 0;
  eachDistinctComment(layout, selected, (one) => {
    total++;
    if (one.groupRowId === null) return alone.add(one);
    members.add(one);
    const letter = letters.get(one.groupRowId);
    if (!letter || (letter.copies - one.copies || inShuffledOrder(one, letter)) < 0)
      letters.set(one.groupRowId, one);
  });
  const [ungrouped, grouped] = [alone.items(), members.items()];
  const chosen = new Set<DistinctComment>();
  for (let at = 0; at < size; at++) {
    const member = grouped[at];
    for (const one of [ungrouped[at], member && letters.get(member.groupRowId!), member])
      if (one) chosen.add(one);
  }
  return { comments: [...chosen].slice(0, size), total };
}
