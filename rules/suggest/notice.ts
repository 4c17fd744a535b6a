// Suggests each paragraph that cites a part of the notice, quotes it, or stands under a heading that does.

import { noticePartOf } from '../notice/topics.ts';
import type { Suggester } from './suggester.ts';

export type TopicOfPart = readonly [topic: string, document: string, part: string];

export const noticeSuggester: Suggester<readonly TopicOfPart[], 'notices'> = {
  name: 'notice',
  version: 1,
  needs: ['notices'],
  cuesIn({ list }) {
    const topics = list.flatMap((topic): TopicOfPart[] => {
      const named = noticePartOf(topic);
      return named ? [[topic.id, named.document, named.part]] : [];
    });
    return topics.length > 0 ? topics.sort(([a], [b]) => (a < b ? -1 : 1)) : undefined;
  },
  prepare: async (topics, { notices }) =>
    (await import('./linked-paragraphs.ts')).linkedParagraphs(topics, notices),
};
