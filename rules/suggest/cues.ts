// Takes from a docket's outline the parts that rules use.

import type { ListedTopic, Outline } from '../topics/topic.ts';
import { SUGGESTERS } from './suggester-list.ts';
import type { Materials, TopicCues } from './suggester.ts';

export type DescribedTopic = Pick<ListedTopic, 'id' | 'title' | 'description' | 'parent'>;

/** Returns what a reader needs in order to tell the topics apart. */
export const topicListOf = ({ list }: Outline): DescribedTopic[] =>
  list.map(({ id, title, description, parent }) => ({ id, title, description, parent }));

export function cuesOf(outline: Outline, docket: string, hasLearned: boolean): TopicCues {
  const usable = SUGGESTERS.filter(({ needs }) => hasLearned || !needs?.includes('learned'));
  const entries = usable.map((suggester) => [suggester.name, suggester.cuesIn(outline, docket)] as const);
  return Object.fromEntries(entries.filter(([, cues]) => cues !== undefined));
}

export const isNeededFor = (cues: TopicCues, material: keyof Materials): boolean =>
  SUGGESTERS.some(({ name, needs }) => name in cues && needs?.includes(material));
