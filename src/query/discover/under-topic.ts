// Finds the passages of a text that are under a topic already, so that a further run looks at the rest.

import type { Range } from '../../../rules/document/plain-text.ts';
import { suggestedTextOf } from '../../../rules/suggest/comment-suggester.ts';
import { matchingParagraphs } from '../../../rules/suggest/matching-paragraphs.ts';
import type { TopicQuery } from '../../../rules/suggest/query.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import type { CodingReader } from '../excerpts/coding-reader.ts';
import type { DistinctText, ReadComment } from './distinct-texts.ts';
import { LONGEST_SENTENCE, type Sentence } from './sentences.ts';

export type UnderTopic = (comment: ReadComment) => Range[];

/** Takes the docket's own part of the outline. */
export function underTopicOf({ list, byId }: Outline, codings: CodingReader): UnderTopic {
  // The queries are run here, because no build may have followed the last edit of the outline.
  const queries = list.flatMap(({ id, query }): TopicQuery[] => (query ? [[id, query]] : []));
  const match = matchingParagraphs(queries);
  return ({ found: { docket, comment }, plain }) => {
    if (list.length === 0) return [];
    const coded = codings
      .list({ selection: [{ id: docket, comments: [comment] }], members: false, state: 'placed' })
      .filter(({ topic, by, suggested }) => byId.has(topic) && !(suggested && by === 'query'));
    return [...coded, ...match(suggestedTextOf(plain))].map(({ start, end }) => [start!, end!]);
  };
}

/** Returns the sentences that a new subject may be drawn from. */
export function openSentencesOf(text: DistinctText, underTopic: UnderTopic): Sentence[] {
  const isCovered = new Uint8Array(text.plain.text.length);
  for (const range of underTopic(text)) isCovered.fill(1, ...range);
  return text.sentences.filter(
    ({ isProse, start, end }) =>
      isProse && end - start <= LONGEST_SENTENCE && !isCovered.subarray(start, end).includes(1),
  );
}
