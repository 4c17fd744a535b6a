// The stores that excerpts are placed against.

import { commentTextOf, type PlainComment } from '../../../rules/topics/comment-text.ts';
import type { GroupReader } from '../../stores/groups/read-groups.ts';
import { stampOfIndex } from '../../stores/index/comment-texts.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { stampFrom } from './stamp.ts';

/** A search's readers are such stores. */
export interface TextStores {
  readonly layout: Layout;
  readonly index: IndexReader;
  readonly groups: GroupReader;
}

export const stampOf = async ({ layout, index, groups }: TextStores): Promise<string> =>
  stampFrom(layout, await stampOfIndex(index), groups.stamp());

/** This holds the members of several form letters, and bounds the memory of a long export. */
const MOST_KEPT_CHARACTERS = 1_000_000;

// Each passage of a form letter is looked for in the same members, and a reader's snapshot never changes.
const kept = new WeakMap<IndexReader, { texts: Map<string, PlainComment>; characters: number }>();

/** Returns undefined for a comment that is withdrawn, or that the index lacks. */
export async function plainCommentOf(
  index: IndexReader,
  docket: string,
  comment: string,
): Promise<PlainComment | undefined> {
  if ((kept.get(index)?.characters ?? Infinity) > MOST_KEPT_CHARACTERS)
    kept.set(index, { texts: new Map(), characters: 0 });
  const [recent, name] = [kept.get(index)!, `${docket}/${comment}`];
  if (recent.texts.has(name)) return recent.texts.get(name);
  const rows = await index.rowsOf({ docket, comment });
  if (!rows?.comment) return undefined;
  const text = commentTextOf(rows);
  recent.texts.set(name, text);
  recent.characters += text.text.length;
  return text;
}
