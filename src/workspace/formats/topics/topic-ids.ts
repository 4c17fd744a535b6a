// What a topic's id may be. Ids are typed on command lines and in sheets, so they have no spaces or commas.

import { suggestion } from '../../../../graph/nearest.ts';
import { wordsOf } from '../../../../rules/language/words.ts';
import type { ListedTopic, Outline } from '../../../../rules/topics/topic.ts';
import { EXIT, PipelineError } from '../../../errors.ts';
import { quoted } from '../../paths/ids.ts';
import { TOPICS_FILE } from '../../paths/layout.ts';

export const TOPIC_ID_RULE = 'An id has up to 100 letters, digits, hyphens, underscores and dots.';
const WORDS_IN_MADE_ID = 6;

export const isTopicId = (id: string): boolean => /^[\p{L}\p{N}][\p{L}\p{N}\p{M}._-]{0,99}$/u.test(id);

/** Returns an id that is not in `taken`, which holds ids in lower case. */
export function idFromTitle(title: string, taken: ReadonlySet<string> = new Set()): string {
  const made = wordsOf(title).slice(0, WORDS_IN_MADE_ID).join('-').slice(0, 60);
  const stem = isTopicId(made) ? made : 'topic';
  let id = stem;
  for (let number = 2; taken.has(id); number++) id = `${stem}-${number}`;
  return id;
}

/** Finds a topic by its id in any case. Throws if there is none, and names the nearest. */
export function topicNamed({ byId, list }: Outline, typed: string): ListedTopic {
  const topic = byId.get(typed) ?? list.find(({ id }) => id.toLowerCase() === typed.trim().toLowerCase());
  if (topic) return topic;
  const remedy = list.length > 0 ? suggestion(typed, [...byId.keys()]) : `Add it to ${TOPICS_FILE} first.`;
  throw new PipelineError('unknown-topic', `There is no topic ${quoted(typed)}.`, remedy, EXIT.usage);
}
