// Counts the comments under each topic. A topic includes its subtopics, and a comment counts once however many
// excerpts it has there.

import { COUNTED_POSITIONS, type CountedPosition } from '../../../rules/topics/position.ts';
import type { ListedTopic } from '../../../rules/topics/topic.ts';
import { lineagesOf } from '../coded/selection.ts';
import { type Stance, STANCES } from '../coded/stances.ts';
import type { CodedScope, LeftOutExcerpts } from './coded-scope.ts';
import { ByComment, type MarkedSet } from './marked-comments.ts';
import { Counter, type Tally } from './tally.ts';

export interface TopicTally extends Tally {
  /** A comment counts under each position that it takes, so these may add up to more than the topic's own figures. */
  readonly positions: Readonly<Record<CountedPosition, Tally>>;
  /** Each record counts under one stance, so these add up to `records`. */
  readonly stances: Readonly<Record<Stance, number>>;
}

export interface CountedTopic extends Pick<ListedTopic, 'id' | 'title' | 'parent' | 'depth'> {
  readonly confirmed: TopicTally;
  /** The comments with a suggestion that nobody has decided on. Some may have a confirmed excerpt too. */
  readonly suggested: TopicTally;
}

export interface TopicCounts extends LeftOutExcerpts {
  /** In the outline's order. */
  readonly topics: readonly CountedTopic[];
  /** Every comment that was counted. Withdrawn comments are left out. */
  readonly comments: Tally;
  /** The comments that have no confirmed excerpt. */
  readonly noTopic: Tally;
  /** Those of `noTopic` that have no suggestion either. */
  readonly noSuggestion: Tally;
  /** The agency gives no count for some record, so submissions are a lower bound. */
  readonly atLeast: boolean;
}

const recordOf = <Key extends string, Value>(
  keys: readonly Key[],
  valueOf: (key: Key) => Value,
): Record<Key, Value> => Object.fromEntries(keys.map((key) => [key, valueOf(key)])) as Record<Key, Value>;

function stanceOf(positions: readonly CountedPosition[]): Stance {
  const [side, other] = positions.filter((position) => position !== 'none' && position !== 'unset');
  return other ? 'mixed' : (side ?? 'none');
}

/** A number's bits say which of `COUNTED_POSITIONS` a comment takes. These are what each such number means. */
const MEANINGS = Array.from({ length: 2 ** COUNTED_POSITIONS.length }, (_, bits) => {
  const taken = COUNTED_POSITIONS.flatMap((_position, bit) => (bits & (1 << bit) ? bit : []));
  return { taken, stance: stanceOf(taken.map((bit) => COUNTED_POSITIONS[bit]!)) };
});

/** `bits` has a zero for each place in the longest roll, and is left so. */
function tallyOfSets(sets: readonly MarkedSet[], { adder }: CodedScope, bits: Uint8Array): TopicTally {
  const [all, positions] = [new Counter(), COUNTED_POSITIONS.map(() => new Counter())];
  const times = MEANINGS.map(() => 0);
  for (const docket of new Set(sets.map((set) => set.docket))) {
    const own = sets.filter((set) => set.docket === docket);
    for (const { mark, comments } of own) {
      const bit = 1 << COUNTED_POSITIONS.indexOf(mark.position);
      for (const { at } of comments) bits[at]! |= bit;
    }
    for (const { comments } of own) {
      for (const comment of comments) {
        const taken = bits[comment.at]!;
        if (taken === 0) continue;
        bits[comment.at] = 0;
        times[taken]!++;
        all.add(comment, adder);
        for (const bit of MEANINGS[taken]!.taken) positions[bit]!.add(comment, adder);
      }
    }
  }
  return {
    ...all.tally(),
    positions: recordOf(COUNTED_POSITIONS, (position) =>
      positions[COUNTED_POSITIONS.indexOf(position)]!.tally(),
    ),
    stances: recordOf(STANCES, (stance) =>
      times.reduce((sum, count, at) => sum + (MEANINGS[at]!.stance === stance ? count : 0), 0),
    ),
  };
}

/** Counts each of the scope's topics over these sets. */
export function countedTopics(scope: CodedScope, sets: readonly MarkedSet[]): CountedTopic[] {
  const lineages = lineagesOf(scope.outline);
  const within = new Map(scope.topics.map(({ id }) => [id, [] as MarkedSet[]]));
  for (const set of sets) for (const id of lineages.get(set.mark.topic)!) within.get(id)?.push(set);
  const bits = new Uint8Array(scope.comments.reduce((most, { at }) => Math.max(most, at + 1), 0));
  return scope.topics.map(({ id, title, parent, depth }) => {
    const tally = (isSuggested: boolean): TopicTally =>
      tallyOfSets(
        within.get(id)!.filter(({ mark }) => mark.suggested === isSuggested),
        scope,
        bits,
      );
    return { id, title, parent, depth, confirmed: tally(false), suggested: tally(true) };
  });
}

export function countTopics(scope: CodedScope): TopicCounts {
  const { comments, sets, isSelected, adder } = scope;
  const isConfirmed = new ByComment<boolean>();
  for (const { mark, comments: marked } of sets)
    for (const comment of marked) if (!isConfirmed.get(comment)) isConfirmed.set(comment, !mark.suggested);
  const [all, noTopic, noSuggestion] = [new Counter(), new Counter(), new Counter()];
  for (const comment of comments) {
    const found = isConfirmed.get(comment);
    all.add(comment, adder);
    if (!found) noTopic.add(comment, adder);
    if (found === undefined) noSuggestion.add(comment, adder);
  }
  return {
    topics: countedTopics(
      scope,
      sets.filter(({ mark }) => isSelected(mark)),
    ),
    comments: all.tally(),
    noTopic: noTopic.tally(),
    noSuggestion: noSuggestion.tally(),
    atLeast: comments.some(({ isCounted }) => !isCounted),
    ...scope.leftOut(),
  };
}
