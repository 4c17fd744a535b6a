// The stores that excerpts are placed against, and a name for the state that they are in.

import { commentTextOf, type PlainComment } from '../../../rules/topics/comment-text.ts';
import type { GroupReader } from '../../stores/groups/read-groups.ts';
import { stampOfIndex } from '../../stores/index/comment-texts.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { pendingWithdrawals } from '../../workspace/formats/pending-withdrawals.ts';
import type { Layout } from '../../workspace/paths/layout.ts';

/** Raise it when a comment's plain text, or what matches in it, would change. Every excerpt is then placed again. */
const PLACING_VERSION = 1;

/** A search's readers are such stores. */
export interface TextStores {
  readonly layout: Layout;
  readonly index: IndexReader;
  readonly groups: GroupReader;
}

export const versioned = (digest: string): string => `${PLACING_VERSION}:${digest}`;

export async function stampOf({ layout, index, groups }: TextStores): Promise<string> {
  const withdrawn = pendingWithdrawals(layout).map(({ tree, branch }) => `${tree}/${branch}`);
  return versioned([await stampOfIndex(index), groups.stamp(), ...withdrawn].join(' '));
}

/** Returns undefined for a comment that is withdrawn, or that the index lacks. */
export async function plainCommentOf(
  index: IndexReader,
  docket: string,
  comment: string,
): Promise<PlainComment | undefined> {
  const rows = await index.rowsOf({ docket, comment });
  return rows?.comment ? commentTextOf(rows) : undefined;
}
