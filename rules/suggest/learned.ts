// Suggests passages like those that people have coded.

import type { Outline } from '../topics/topic.ts';
import type { Suggester } from './suggester.ts';

export type LearnedCues = {
  readonly docket: string;
  readonly topics: readonly string[];
  /** The topics that the outline gives to this docket by name. */
  readonly ownTopics: readonly string[];
};

function namesDockets(outline: Outline, id: string | null): boolean {
  const topic = id === null ? undefined : outline.byId.get(id);
  return topic !== undefined && (topic.dockets !== undefined || namesDockets(outline, topic.parent));
}

export const learnedSuggester: Suggester<LearnedCues, 'learned'> = {
  name: 'learned',
  version: 1,
  needs: ['learned'],
  cuesIn(outline, docket) {
    const topics = outline.list.map(({ id }) => id).sort();
    return { docket, topics, ownTopics: topics.filter((id) => namesDockets(outline, id)) };
  },
  prepare: async (cues, { learned }) => (await import('./like-coded.ts')).likeCoded(cues, learned),
};
