// Records that a person has read comments, or takes that back.

import { PipelineError, usageError } from '../../errors.ts';
import { progressIn } from '../../query/review/progress.ts';
import { parseVersion } from '../../query/review/to-read.ts';
import { leadOf, type WorkComment } from '../../query/review/work.ts';
import { editBib } from '../../stores/bib/edit-bib.ts';
import { type NewReading, ReviewWriter } from '../../stores/bib/review/review-writer.ts';
import { refuseGroupId } from '../../stores/groups/group-id.ts';
import type { Context } from '../../workspace/context.ts';
import { personOf } from '../../workspace/person.ts';
import { findComment, type HeldComment } from '../../workspace/targets/targets.ts';
import type { CoderOptions } from '../coding/coder.ts';
import { nothingToRead } from './reading-of.ts';

export interface MarkReadOptions extends CoderOptions {
  /** Takes back the person's own readings. */
  readonly undo?: boolean;
  /** All of each comment was read. Otherwise a member of a group is recorded for its addition alone. */
  readonly whole?: boolean;
  /** For one comment: the `version` that `readingOf` gave with the text that was shown. */
  readonly version?: string;
}

export interface MarkReadResult {
  readonly by: string;
  /** The comments whose reading was recorded, or taken back. */
  readonly changed: readonly string[];
  /** The comments for which that had been done before. */
  readonly unchanged: readonly string[];
  /** The comments that were read, but that have a gap. */
  readonly withGap: readonly string[];
  /** The form letters that someone must still read, before these additions to them count as fully read. */
  readonly unreadLetters: readonly string[];
  /** Each id that could not be taken. */
  readonly refused: readonly { readonly id: string; readonly reason: string }[];
}

/** Returns undefined if the comment's words are no longer those of `version`. */
export function readingFor({ id, item, words, body }: WorkComment, version?: string): NewReading | undefined {
  const shown =
    version === undefined
      ? { words, letter: item.letter ? leadOf(item.letter).body : null }
      : parseVersion(version);
  return shown.words === words
    ? { docket: item.docket, comment: id, words, body, letter: shown.letter }
    : undefined;
}

const changedError = (id: string): PipelineError =>
  new PipelineError(
    'comment-changed',
    `The words of ${id} have changed since they were shown.`,
    'Open it and read it again.',
  );

/** Throws if no id can be taken. */
export async function markRead(
  context: Context,
  ids: readonly string[],
  options: MarkReadOptions = {},
): Promise<MarkReadResult> {
  const { layout, environment } = context;
  const { as, undo, whole, version, ...editing } = options;
  if (ids.length === 0)
    throw usageError(
      'No comment was given.',
      'Name those that you have read: pipeline review --done <id...>',
    );
  const errors = new Map<string, PipelineError>();
  const held: HeldComment[] = [];
  for (const typed of ids) {
    try {
      refuseGroupId(typed, 'Give the id of the copy that you read.');
      held.push(findComment(layout, typed));
    } catch (error) {
      if (!(error instanceof PipelineError)) throw error;
      errors.set(typed, error);
    }
  }
  const selection = [...new Set(held.map(({ docket }) => docket))].map((id) => ({ id }));
  const dockets = await progressIn(context, selection);
  const by = personOf(environment, as);

  const readings: NewReading[] = [];
  const [withGap, letters] = [new Set<string>(), new Set<WorkComment>()];
  for (const { docket, comment: id } of undo ? [] : held) {
    const progress = dockets.find(({ work }) => work.docket === docket)!;
    const comment = progress.work.comments.get(id);
    const reading = comment && readingFor(comment, version);
    if (!comment || !reading) {
      errors.set(id, comment ? changedError(id) : nothingToRead(progress.work, id));
      continue;
    }
    readings.push(whole ? { ...reading, letter: null } : reading);
    if (progress.hasGap(comment)) withGap.add(id);
    const { letter } = comment.item;
    if (letter && !whole && progress.stateOfItem(letter) === 'unread') letters.add(leadOf(letter));
  }
  if ((undo ? held : readings).length === 0) throw [...errors.values()][0]!;

  const changed = await editBib(layout, { ...editing, by }, (edit) => {
    const writer = new ReviewWriter(edit);
    return undo ? held.filter((one) => writer.unread(one)) : readings.filter((one) => writer.read(one));
  });
  const changedIds = new Set(changed?.map(({ comment }) => comment));
  return {
    by,
    changed: [...changedIds],
    unchanged: (undo ? held : readings).map(({ comment }) => comment).filter((id) => !changedIds.has(id)),
    withGap: [...withGap],
    unreadLetters: [...letters]
      .filter(({ body }) => !readings.some((one) => one.body === body))
      .map(({ id }) => id),
    refused: [...errors].map(([id, { message }]) => ({ id, reason: message })),
  };
}
