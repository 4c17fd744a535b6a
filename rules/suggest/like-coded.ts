// Prepares the `learned` suggester for one docket.

import { findingsIn } from '../learn/judge.ts';
import type { StoredLearning } from '../learn/stored.ts';
import type { Suggest } from './suggester.ts';

export type LearnedCues = {
  readonly docket: string;
  readonly topics: readonly string[];
  /** The topics that the outline gives to this docket by name. */
  readonly ownTopics: readonly string[];
};

export function likeCoded({ docket, topics, ownTopics }: LearnedCues, learned: StoredLearning): Suggest {
  const { names } = learned.topics;
  const wanted = new Set(topics.filter((topic) => names.includes(topic)));
  if (wanted.size === 0) return () => [];
  const isOnSubject = learned.dockets.includes(docket) || ownTopics.some((topic) => wanted.has(topic));
  return (text) => findingsIn(learned, text, isOnSubject).filter(({ topic }) => wanted.has(topic));
}
