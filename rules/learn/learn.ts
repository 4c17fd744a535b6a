// Learns topics and positions from examples. The same examples always give the same result.

import { POSITIONS } from '../topics/position.ts';
import type { Classifier } from './classifier.ts';
import { answerOf, type Example, type Examples, isCoded } from './examples.ts';
import { subjectBarOf } from './subject.ts';
import { FOLDS, type Lesson, type Tally, train } from './train.ts';
import { Vocabulary } from './vocabulary.ts';

export interface Learned {
  readonly vocabulary: Vocabulary;
  readonly topics: Classifier;
  /** Null unless at least two positions had enough examples. */
  readonly positions: Classifier | null;
  /** A comment of up to this many words is judged whole. */
  readonly wholeUpTo: number;
  /** The familiarity that a comment needs, unless its docket is known to be on the subject. */
  readonly subjectBar: number;
  /** How each of the topics did in cross-validation. */
  readonly tallies: readonly Tally[];
}

export interface TopicExamples {
  readonly topic: string;
  /** Distinct passages that are under the topic. */
  readonly examples: number;
  /** Distinct passages that are known not to be. */
  readonly counterexamples: number;
}

/** A topic needs this many examples, and as many counterexamples. */
export const FEWEST_PER_TOPIC = 3;
export const FEWEST_PASSAGES = 10;
export const FEWEST_PER_POSITION = 5;

export const isLearnable = ({ examples, counterexamples }: TopicExamples): boolean =>
  Math.min(examples, counterexamples) >= FEWEST_PER_TOPIC;

export function countExamples(all: readonly Example[], topic: string): TopicExamples {
  const count = (answer: boolean): number =>
    all.filter((example) => answerOf(example, topic) === answer).length;
  return { topic, examples: count(true), counterexamples: count(false) };
}

/** Deals the origins out in turn, topic by topic, so that each fold has its share of a rare topic. */
function foldsOf(all: readonly Example[]): Map<number, number> {
  const topicOf = ({ topics }: Example): string =>
    [...topics.keys()].filter((topic) => topics.get(topic)).sort()[0] ?? '\uffff';
  const ordered = all
    .map((example) => ({ origin: example.origin, topic: topicOf(example) }))
    .sort((a, b) => (a.topic === b.topic ? a.origin - b.origin : a.topic < b.topic ? -1 : 1));
  const folds = new Map<number, number>();
  for (const { origin } of ordered) if (!folds.has(origin)) folds.set(origin, folds.size % FOLDS);
  return folds;
}

function learnPositions(
  all: readonly Example[],
  lessons: readonly Lesson[],
  width: number,
): Classifier | null {
  // A passage with two positions is disputed, or takes one for each of two topics.
  const taught = all.flatMap(({ positions }, at) => {
    const [position] = positions;
    return positions.size === 1 ? [{ ...lessons[at]!, has: (name: string) => name === position }] : [];
  });
  const names = POSITIONS.filter(
    (name) => taught.filter(({ has }) => has(name)).length >= FEWEST_PER_POSITION,
  );
  return names.length > 1 ? train(taught, names, width).classifier : null;
}

/** Each of the topics must be learnable. */
export function learn(examples: Examples, topics: readonly string[]): Learned {
  const all = examples.all();
  const vocabulary = Vocabulary.of(all.map(({ terms }) => terms));
  const folds = foldsOf(all);
  const lessons = all.map((example): Lesson => ({
    vector: vocabulary.vectorOf(example.terms),
    fold: folds.get(example.origin)!,
    has: (topic) => answerOf(example, topic),
  }));
  const width = vocabulary.hashes.length;
  const { classifier, tallies } = train(lessons, topics.toSorted(), width);
  return {
    vocabulary,
    topics: classifier,
    positions: learnPositions(all, lessons, width),
    wholeUpTo: examples.wholeUpTo(),
    subjectBar: subjectBarOf(
      vocabulary,
      all.filter(isCoded).map(({ terms }) => terms),
    ),
    tallies,
  };
}
