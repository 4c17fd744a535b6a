// Reads the outline, and adds a topic to it.

import type { Outline, Topic } from '../../rules/topics/topic.ts';
import type { Context } from '../workspace/context.ts';
import {
  addTopics,
  type AddTopicsOptions,
  type NewTopic,
  readOutline,
} from '../workspace/formats/topics-file.ts';

export interface AddTopicOptions extends NewTopic, AddTopicsOptions {}

export const outline = ({ layout }: Context): Promise<Outline> => readOutline(layout);

export async function addTopic(
  { layout }: Context,
  { parent, dryRun, ...topic }: AddTopicOptions,
): Promise<Topic> {
  return (await addTopics(layout, [topic], { parent, dryRun })).added[0]!;
}
