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

/** Returns undefined for a comment that is withdrawn, or that the index lacks. */
export async function plainCommentOf(
  index: IndexReader,
  docket: string,
  comment: string,
): Promise<PlainComment | undefined> {
  const rows = await index.rowsOf({ docket, comment });
  return rows?.comment ? commentTextOf(rows) : undefined;
}
