// Tells a search which comments are under which topics, for `--topic`, `--position` and their counts.

import { readOutline, topicNamed } from '../../workspace/formats/topics-file.ts';
import { blindTestOf } from '../excerpts/blind.ts';
import { withCodings } from '../excerpts/coding-reader.ts';
import type { TextStores } from '../excerpts/stores.ts';
import { type ExcerptFilters, excerptTest, lineagesOf, markOf } from './selection.ts';

/** One excerpt's values for the two fields. Its topics are its own, and those above that. */
export type CodedValues = Readonly<Record<'topic' | 'position', readonly string[]>>;

/** For each docket and then each comment, the values of the excerpts that the filters select. */
export type CodedComments = ReadonlyMap<string, ReadonlyMap<string, readonly CodedValues[]>>;

export async function codedComments(stores: TextStores, filters: ExcerptFilters): Promise<CodedComments> {
  const outline = await readOutline(stores.layout);
  const isSelected = excerptTest(outline, filters);
  const lineages = lineagesOf(outline);
  const only = filters.topic === undefined ? undefined : topicNamed(outline, filters.topic);
  const sets = await withCodings(stores, (reader) =>
    reader.sets({
      topic: only?.topics.length === 0 ? only.id : undefined,
      suggested: filters.suggested ? 'include' : 'exclude',
    }),
  );
  const isBlind = blindTestOf(stores);
  const dockets = new Map<string, Map<string, CodedValues[]>>();
  for (const set of sets) {
    const mark = markOf(set);
    if (!isSelected(mark)) continue;
    const values = { topic: lineages.get(mark.topic)!, position: [mark.position] };
    if (!dockets.has(set.docket)) dockets.set(set.docket, new Map());
    const comments = dockets.get(set.docket)!;
    for (const comment of set.comments) {
      if (set.suggested && isBlind(set.docket, comment)) continue;
      if (!comments.has(comment)) comments.set(comment, []);
      comments.get(comment)!.push(values);
    }
  }
  return dockets;
}
