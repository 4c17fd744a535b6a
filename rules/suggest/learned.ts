// Suggests passages like those that people have coded.

import type { Outline } from '../topics/topic.ts';
import type { LearnedCues } from './like-coded.ts';
import type { Suggester } from './suggester.ts';

function namesDockets(outline: Outline, id: string | null): boolean {
  const topic = id === null ? undefined : outline.byId.get(id);
  return topic !== undefined && (topic.dockets !== undefined || namesDockets(outline, topic.parent));
}

export function learnedCuesIn(outline: Outline, docket: string): LearnedCues {
  const topics = outline.list.map(({ id }) => id).sort();
  return { docket, topics, ownTopics: topics.filter((id) => namesDockets(outline, id)) };
}

export const learnedSuggester: Suggester<LearnedCues, 'learned'> = {
  name: 'learned',
  version: 1,
  needs: ['learned'],
  cuesIn: learnedCuesIn,
  async prepare(cues, { learned }) {
    const [{ parseLearned }, { likeCoded }] = await Promise.all([
      import('../learn/stored.ts'),
      import('./like-coded.ts'),
    ]);
    const parsed = parseLearned(learned);
    // The build reports a file that cannot be read, and the other suggesters go on without it.
    return parsed.kind === 'learned' ? likeCoded(cues, parsed.learned) : () => [];
  },
};
