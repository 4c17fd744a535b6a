// Counts the comments under each topic. A topic includes its subtopics, and a comment counts once however many
// excerpts it has there.

import { COUNTED_POSITIONS, type CountedPosition } from '../../../rules/topics/position.ts';
import type { ListedTopic } from '../../../rules/topics/topic.ts';
import { lineagesOf } from '../coded/selection.ts';
import { type Stance, STANCES } from '../coded/stances.ts';
import type { CodedScope, LeftOutExcerpts } from './coded-scope.ts';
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

export function stanceOf(positions: readonly CountedPosition[]): Stance {
  const [side, other] = positions.filter((position) => position !== 'none' && position !== 'unset');
  return other ? 'mixed' : (side ?? 'none');
}

class TopicCounter {
  readonly all = new Counter();
  readonly positions = recordOf(COUNTED_POSITIONS, () => new Counter());
  readonly stances = recordOf(STANCES, () => 0);
  /** The positions of the comment that is being counted. */
  taken: CountedPosition[] = [];

  tally(): TopicTally {
    const positions = recordOf(COUNTED_POSITIONS, (position) => this.positions[position].tally());
    return { ...this.all.tally(), positions, stances: this.stances };
  }
}

export function countComments({
  outline,
  topics,
  comments,
  marks: marksOf,
  isSelected,
  adder,
}: CodedScope): Omit<TopicCounts, keyof LeftOutExcerpts> {
  const counters = new Map(
    outline.list.map(({ id }) => [id, { confirmed: new TopicCounter(), suggested: new TopicCounter() }]),
  );
  const above = new Map(
    Array.from(lineagesOf(outline), ([id, lineage]) => [id, lineage.map((one) => counters.get(one)!)]),
  );
  const [all, noTopic, noSuggestion] = [new Counter(), new Counter(), new Counter()];
  const touched: TopicCounter[] = [];
  for (const comment of comments) {
    const marks = marksOf.get(comment);
    all.add(comment, adder);
    if (!marks?.some(({ suggested }) => !suggested)) noTopic.add(comment, adder);
    if (!marks) {
      noSuggestion.add(comment, adder);
      continue;
    }
    for (const mark of marks) {
      if (!isSelected(mark)) continue;
      for (const { confirmed, suggested } of above.get(mark.topic)!) {
        const counter = mark.suggested ? suggested : confirmed;
        if (counter.taken.length === 0) touched.push(counter);
        if (!counter.taken.includes(mark.position)) counter.taken.push(mark.position);
      }
    }
    for (let counter; (counter = touched.pop()); counter.taken = []) {
      counter.all.add(comment, adder);
      counter.stances[stanceOf(counter.taken)]++;
      for (const position of counter.taken) counter.positions[position].add(comment, adder);
    }
  }
  return {
    topics: topics.map(({ id, title, parent, depth }) => {
      const { confirmed, suggested } = counters.get(id)!;
      return { id, title, parent, depth, confirmed: confirmed.tally(), suggested: suggested.tally() };
    }),
    comments: all.tally(),
    noTopic: noTopic.tally(),
    noSuggestion: noSuggestion.tally(),
    atLeast: comments.some(({ isCounted }) => !isCounted),
  };
}

export const countTopics = (scope: CodedScope): TopicCounts => ({
  ...countComments(scope),
  ...scope.leftOut(),
});
