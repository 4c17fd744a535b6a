// Says what there is to read of one comment, who has read it, and whose share it is.

import { type Place, placeAt, quoteAt } from '../../../rules/topics/comment-text.ts';
import type { ListedGap } from '../../build/reports/gaps.ts';
import { gapsOfComment } from '../../build/reports/last-build.ts';
import { ruleSetOf } from '../../build/session/rule-list.ts';
import { reading } from '../../build/session/session.ts';
import { PipelineError } from '../../errors.ts';
import { progressIn, type ReadState } from '../../query/review/progress.ts';
import { withTextsToRead } from '../../query/review/to-read.ts';
import { type DocketWork, leadOf, type WorkComment, type WorkKind } from '../../query/review/work.ts';
import type { Context } from '../../workspace/context.ts';
import { PASSED_OVER } from '../../workspace/formats/counts.ts';
import { findComment } from '../../workspace/targets/targets.ts';

export interface SignedReading {
  readonly by: string;
  readonly at: string;
  /** False if only the addition to a form letter was read. */
  readonly isWhole: boolean;
  /** False if the words have changed since. */
  readonly isCurrent: boolean;
}

export interface CommentReading {
  readonly id: string;
  readonly docket: string;
  readonly state: ReadState;
  readonly kind: WorkKind;
  /** How many comments have this text, with this one. Reading any of them covers the rest. */
  readonly copies: number;
  /** For an addition: the comment that is the form letter, and whether it has been read. */
  readonly letter: { readonly id: string; readonly isRead: boolean } | null;
  /** For an addition: the passages to read. Null when the whole comment is to be read. */
  readonly added: readonly (Place & { readonly text: string })[] | null;
  /** For an addition: the form letter's sentences that it lacks, or has reworded. */
  readonly leftOut: readonly string[];
  readonly assignedTo: string | null;
  /** Everyone who has read this text, in any of its copies. */
  readonly readers: readonly string[];
  /** The readings of this very comment, oldest first. */
  readonly readings: readonly SignedReading[];
  readonly gaps: readonly ListedGap[];
  /** Give this to `markRead`, which then refuses if the words have changed in between. */
  readonly version: string;
}

/** Says why a comment that is held has nothing to read. */
export const nothingToRead = (work: DocketWork, id: string): PipelineError =>
  work.withdrawn.has(id)
    ? new PipelineError(
        'withdrawn-comment',
        `${id} is withdrawn, so there is nothing to read.`,
        'It is counted as withdrawn.',
      )
    : new PipelineError(
        'unbuilt-comment',
        `${id} is held, but no build has read it yet.`,
        'Run: pipeline build',
      );

async function gapsOf(context: Context, { id, item }: WorkComment): Promise<ListedGap[]> {
  const gaps = await reading(context, ruleSetOf(context.config), async (session) =>
    gapsOfComment(context.layout, session, item.docket, id),
  );
  return gaps.filter(({ status }) => status !== PASSED_OVER);
}

/** Returns null for a withdrawn comment. */
export async function readingOf(context: Context, typed: string): Promise<CommentReading | null> {
  const { docket, comment: id } = findComment(context.layout, typed);
  const progress = (await progressIn(context, [{ id: docket }]))[0]!;
  if (progress.work.withdrawn.has(id)) return null;
  const comment = progress.work.comments.get(id);
  const text = comment && (await withTextsToRead(context, (texts) => texts.of(comment)));
  if (!comment || !text) throw nothingToRead(progress.work, id);
  const { item } = comment;
  const { letter } = item;
  return {
    id,
    docket,
    state: progress.stateOf(comment),
    kind: item.kind,
    copies: item.comments.length,
    letter: letter ? { id: leadOf(letter).id, isRead: progress.stateOfItem(letter) !== 'unread' } : null,
    added: letter
      ? text.ranges.map((range) => ({
          ...placeAt(text.plain, ...range),
          text: quoteAt(text.plain, ...range),
        }))
      : null,
    leftOut: text.leftOut,
    assignedTo: progress.shareOf(item)?.person ?? null,
    readers: progress.readersOf(item),
    readings: progress.readingsOf(comment).map((row) => ({
      by: row.by,
      at: row.at,
      isWhole: row.letter === null,
      isCurrent: row.words === comment.words,
    })),
    gaps: progress.hasGap(comment) ? await gapsOf(context, comment) : [],
    version: text.version,
  };
}
