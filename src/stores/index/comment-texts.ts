// Reads what excerpts need of the index: whether a comment's text has changed, and many comments' typed text.

import type { IndexReader } from './index-reader.ts';
import { PASSAGES_PER_COMMENT } from './tables/schema.ts';

const COMMENTS_PER_READ = 2000;

export interface IndexedText {
  /** The index's own number for the comment. */
  readonly id: number;
  /** Changes whenever the comment's rows do. Null for a withdrawn comment. */
  readonly digest: string | null;
}

function* batchesOf<Item>(items: readonly Item[]): Generator<Item[]> {
  for (let at = 0; at < items.length; at += COMMENTS_PER_READ) yield items.slice(at, at + COMMENTS_PER_READ);
}

export async function stampOfIndex({ backend }: IndexReader): Promise<string> {
  return (await backend.rows<{ stamp: string }>('SELECT stamp FROM store'))[0]?.stamp ?? '';
}

/** Leaves out the comments that the index lacks. */
export async function indexedTexts(
  { backend, hidden }: IndexReader,
  docket: string,
  comments: readonly string[],
): Promise<Map<string, IndexedText>> {
  const sql = `SELECT id, comment, withdrawn, details.digest FROM comments JOIN details USING (id)
    WHERE docket = ? AND ${backend.dialect.among('comment')}`;
  const texts = new Map<string, IndexedText>();
  for (const batch of batchesOf(comments)) {
    const rows = await backend.rows<IndexedText & { comment: string; withdrawn: unknown }>(
      sql,
      docket,
      batch,
    );
    for (const { id, comment, withdrawn, digest } of rows)
      texts.set(comment, { id, digest: withdrawn || hidden?.has(id) ? null : digest });
  }
  return texts;
}

/** Yields a batch at a time, by the index's number for each comment. Only a comment that is all plain typed text is among them. */
export async function* typedTexts(
  { backend }: IndexReader,
  ids: readonly number[],
): AsyncGenerator<Map<number, string>> {
  const sql = `SELECT comments.id, text FROM comments JOIN passages ON passages.id = comments.id * ${PASSAGES_PER_COMMENT} + 1
    WHERE ${backend.dialect.among('comments.id')} AND attachments = 0 AND attachment IS NULL
      ${backend.isCurrent ? 'AND structure IS NULL' : ''}`;
  for (const batch of batchesOf(ids)) {
    const rows = await backend.rows<{ id: number; text: string }>(sql, batch);
    yield new Map(rows.map(({ id, text }) => [id, text]));
  }
}
