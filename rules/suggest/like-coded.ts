// Prepares the `learned` suggester for one docket.

import { findingsIn } from '../learn/judge.ts';
import { parseLearned, RELEARN } from '../learn/stored.ts';
import type { LearnedCues } from './learned.ts';
import type { Suggest } from './suggester.ts';

export function likeCoded({ docket, topics, ownTopics }: LearnedCues, bytes: Uint8Array): Suggest {
  const parsed = parseLearned(bytes);
  if (parsed.kind !== 'learned') throw new Error(`data/learned.json cannot be read. ${RELEARN}`);
  const { learned } = parsed;
  const { names } = learned.topics;
  const wanted = new Set(topics.filter((topic) => names.includes(topic)));
  if (wanted.size === 0) return () => [];
  const isOnSubject = learned.dockets.includes(docket) || ownTopics.some((topic) => wanted.has(topic));
  return (text) => findingsIn(learned, text, isOnSubject).filter(({ topic }) => wanted.has(topic));
}
