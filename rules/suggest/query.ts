// Suggests each paragraph that matches a topic's query.

import type { Suggester } from './suggester.ts';

export type TopicQuery = readonly [topic: string, query: string];

export const querySuggester: Suggester<readonly TopicQuery[], never> = {
  name: 'query',
  version: 1,
  cuesIn({ list }) {
    const queries = list.flatMap(({ id, query }): TopicQuery[] => (query ? [[id, query]] : []));
    // Sorting means that moving a topic in the outline makes nothing stale.
    return queries.length > 0 ? queries.sort(([a], [b]) => (a < b ? -1 : 1)) : undefined;
  },
  prepare: async (queries) => (await import('./matching-paragraphs.ts')).matchingParagraphs(queries),
};
