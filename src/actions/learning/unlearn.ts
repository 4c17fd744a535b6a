// Takes withdrawn comments out of what was learned. Anyone can test a guessed word against the file's hashes, and one
// comment's part in the weights cannot be subtracted, so the file is learned again, or else deleted.

import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { easternDay } from '../../../rules/dates.ts';
import type { StoredLearning } from '../../../rules/learn/stored.ts';
import { PipelineError } from '../../errors.ts';
import { indexedTexts } from '../../stores/index/comment-texts.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { openIndexReader } from '../../stores/index/open.ts';
import type { Context } from '../../workspace/context.ts';
import { readCommentFile } from '../../workspace/formats/comment-file.ts';
import { isBadSourceFile } from '../../workspace/formats/json-file.ts';
import { readLearned } from '../../workspace/formats/learned-file.ts';
import { COMMENT_FILE, type Layout } from '../../workspace/paths/layout.ts';
import { learnWhileLocked } from './learn.ts';

/** The index lacks a comment that was removed, but also one that no build has reached since `clean`. */
function isStillHeld(layout: Layout, docket: string, id: string, posted: string | null): boolean {
  const folder = layout.commentFolder(docket, id);
  if (!existsSync(join(folder, COMMENT_FILE))) return existsSync(folder);
  try {
    const { record } = readCommentFile(layout, docket, id);
    return !record.withdrawn && easternDay(record.posted) === posted;
  } catch (error) {
    // The comment is looked at again once its record has been mended.
    if (isBadSourceFile(error)) return true;
    throw error;
  }
}

/** A comment that was posted on another day may be a new one that took a withdrawn comment's id. */
async function firstGone(
  layout: Layout,
  index: IndexReader,
  { taught }: StoredLearning,
): Promise<string | undefined> {
  for (const [docket, comments] of Object.entries(taught)) {
    const indexed = await indexedTexts(index, docket, Object.keys(comments));
    const live = Uint32Array.from(
      [...indexed.values()].flatMap(({ id, digest }) => (digest === null ? [] : [id])),
    );
    const unchanged = new Set<string>();
    for await (const batch of index.summaries(live))
      for (const { comment, posted } of batch) if (posted === comments[comment]) unchanged.add(comment);
    for (const [id, posted] of Object.entries(comments))
      if (!unchanged.has(id) && (indexed.has(id) || !isStillHeld(layout, docket, id, posted))) return id;
  }
  return undefined;
}

async function reasonToUnlearn(context: Context, sawWithdrawal: boolean): Promise<string | undefined> {
  let learned: StoredLearning | undefined;
  try {
    learned = readLearned(context.layout);
  } catch (error) {
    if (!isBadSourceFile(error)) throw error;
    return sawWithdrawal ? 'was damaged, and may have held the words of a withdrawn comment' : undefined;
  }
  if (!learned) return undefined;
  const index = await openIndexReader(context);
  try {
    const gone = await firstGone(context.layout, index, learned);
    return gone && `was learned in part from ${gone}, which has been withdrawn, replaced or removed`;
  } finally {
    await index.close();
  }
}

/** Returns what to tell the user if the file was replaced or deleted. Call this with the writer lock held. */
export async function unlearnWithdrawn(
  context: Context,
  sawWithdrawal: boolean,
): Promise<string | undefined> {
  const { layout } = context;
  const reason = await reasonToUnlearn(context, sawWithdrawal);
  if (!reason) return undefined;
  try {
    await learnWhileLocked(context, {});
    return `data/learned.json ${reason}. It was learned again from the coding as it now stands.`;
  } catch (error) {
    // A failing disk ends the build, and the next one tries again. It could not if the file were gone.
    if (!(error instanceof PipelineError)) throw error;
    rmSync(layout.learned);
    return `data/learned.json ${reason}. It was deleted, and could not be learned again. ${error.message}`;
  }
}
