// Reads a docket's notices from the index.

import type { StoredNotice } from '../../../rules/notice/lines.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { type IndexPlace, openIndexReader } from '../../stores/index/open.ts';
import { noticesTree } from '../../workspace/paths/trees.ts';

export interface IndexedNotice extends StoredNotice {
  readonly title: string | null;
  /** The notice's name in the index, which `readDocument` takes. */
  readonly name: string;
}

/** Returns the notices that have any text, earliest first. */
export async function noticesIn(index: IndexReader, docket: string): Promise<IndexedNotice[]> {
  const refs = [];
  for await (const batch of index.summariesIn(noticesTree(docket))) refs.push(...batch);
  const notices: IndexedNotice[] = [];
  for (const ref of refs.sort((a, b) => (a.posted ?? '').localeCompare(b.posted ?? ''))) {
    const { comment, passages = [] } = (await index.rowsOf(ref)) ?? {};
    if (!comment?.document || passages.length === 0) continue;
    const { id, volume, startPage } = comment.document;
    notices.push({ id, volume, startPage, passages, title: comment.title, name: ref.comment });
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
