// Which excerpts a topic and a position select. Filters, counts and reports all ask here, so they cannot disagree.

import type { CountedPosition } from '../../../rules/topics/position.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import { topicNamed } from '../../workspace/formats/topics-file.ts';
import type { Coding } from '../excerpts/coding.ts';

export type ExcerptFilters = {
  readonly topic?: string;
  readonly position?: CountedPosition;
  readonly suggested?: boolean;
};

/** What counting needs to know of an excerpt. */
export interface Mark {
  readonly topic: string;
  readonly position: CountedPosition;
  readonly suggested: boolean;
}

export const markOf = ({ topic, position, suggested }: Pick<Coding, keyof Mark>): Mark => ({
  topic,
  position: position ?? 'unset',
  suggested,
});

/** Returns, for each topic's id, that id and then those of the topics above it. */
export function lineagesOf({ list }: Outline): ReadonlyMap<string, readonly string[]> {
  const lineages = new Map<string, readonly string[]>();
  for (const { id, parent } of list)
    lineages.set(id, [id, ...(parent === null ? [] : lineages.get(parent)!)]);
  return lineages;
}

/** Returns the ids of a topic and its subtopics, or of every topic. Throws for an unknown topic. */
export function topicsWithin(outline: Outline, topic: string | undefined): ReadonlySet<string> {
  const wanted = topic === undefined ? undefined : topicNamed(outline, topic).id;
  return new Set(
    Array.from(lineagesOf(outline)).flatMap(([id, lineage]) =>
      !wanted || lineage.includes(wanted) ? id : [],
    ),
  );
}

/** An excerpt under a topic that the outline no longer has never passes. */
export function excerptTest(
  outline: Outline,
  { topic, position, suggested }: ExcerptFilters,
): (mark: Mark) => boolean {
  const topics = topicsWithin(outline, topic);
  return (mark) =>
    topics.has(mark.topic) &&
    (!position || mark.position === position) &&
    (!mark.suggested || suggested === true);
}
