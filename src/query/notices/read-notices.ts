// Reads a docket's notices from the index.

import type { StoredNotice } from '../../../rules/notice/lines.ts';
import { indexedTexts } from '../../stores/index/comment-texts.ts';
import type { CommentSummary, IndexReader } from '../../stores/index/index-reader.ts';
import { type IndexPlace, openIndexReader } from '../../stores/index/open.ts';
import { noticesTree } from '../../workspace/paths/trees.ts';

const MOST_DOCKETS_KEPT = 8;

export interface IndexedNotice extends StoredNotice {
  readonly title: string | null;
}

async function summariesOf(index: IndexReader, docket: string): Promise<CommentSummary[]> {
  const summaries: CommentSummary[] = [];
  for await (const batch of index.summariesIn(noticesTree(docket))) summaries.push(...batch);
  return summaries.sort((a, b) => (a.posted ?? '').localeCompare(b.posted ?? ''));
}

/** Returns the notices that have any text, earliest first. */
export async function noticesIn(index: IndexReader, docket: string): Promise<IndexedNotice[]> {
  const notices: IndexedNotice[] = [];
  for (const ref of await summariesOf(index, docket)) {
    const { comment, passages = [] } = (await index.rowsOf(ref)) ?? {};
    if (!comment?.document || passages.length === 0) continue;
    const { id, volume, startPage } = comment.document;
    notices.push({ id, volume, startPage, passages, title: comment.title });
  }
  return notices;
}

export async function readNotices(place: IndexPlace, docket: string): Promise<IndexedNotice[]> {
  const index = await openIndexReader(place);
  try {
    return await noticesIn(index, docket);
  } finally {
    await index.close();
  }
}

/**
 * Returns a function that prepares a docket's notices, and keeps the result until they change, since the page asks
 * at every request. That function returns undefined for a docket that has no notice.
 */
export function preparedNotices<Prepared>(
  prepare: (notices: readonly IndexedNotice[]) => Prepared,
): (index: IndexReader, docket: string) => Promise<Prepared | undefined> {
  const byDigests = new Map<string, Prepared>();
  return async (index, docket) => {
    const names = (await summariesOf(index, docket)).map(({ comment }) => comment);
    if (names.length === 0) return undefined;
    const texts = await indexedTexts(index, noticesTree(docket), names);
    const key = Array.from(texts.values(), ({ digest }) => digest).join();
    const prepared = byDigests.get(key) ?? prepare(await noticesIn(index, docket));
    if (!byDigests.has(key) && byDigests.size === MOST_DOCKETS_KEPT) byDigests.clear();
    byDigests.set(key, prepared);
    return prepared;
  };
}
