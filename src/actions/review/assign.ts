// Shares out the unread texts by length.

import { usageError } from '../../errors.ts';
import { type Progress, progressIn } from '../../query/review/progress.ts';
import { type Shared, shareOut } from '../../query/review/share-out.ts';
import { personWithShare } from '../../query/review/shares.ts';
import { lengthOf, type TextsToRead, withTextsToRead } from '../../query/review/to-read.ts';
import { leadOf, type WorkItem } from '../../query/review/work.ts';
import { editBib } from '../../stores/bib/edit-bib.ts';
import { ReviewWriter } from '../../stores/bib/review/review-writer.ts';
import type { Context } from '../../workspace/context.ts';
import { personOf } from '../../workspace/person.ts';
import { selectHeld } from '../../workspace/targets/targets.ts';
import type { CoderOptions } from '../coding/coder.ts';
import { type Review, review, type ReviewOptions } from './review.ts';

export interface AssignOptions extends ReviewOptions, Omit<CoderOptions, 'dryRun'> {}

export interface AssignResult extends Review {
  /** The texts that were in nobody's share before. */
  readonly newlyAssigned: number;
  /** The unread texts that went from one person to another. */
  readonly moved: number;
}

interface SharedItem extends Shared {
  readonly item: WorkItem;
}

async function sharedItemsOf(
  dockets: readonly Progress[],
  texts: TextsToRead,
  signal?: AbortSignal,
): Promise<SharedItem[]> {
  const shared: SharedItem[] = [];
  for (const progress of dockets) {
    for (const item of progress.items()) {
      signal?.throwIfAborted();
      const [share, isRead] = [progress.shareOf(item), progress.stateOfItem(item) !== 'unread'];
      // Only its text shows how long an addition is.
      const added = item.letter && !share && !isRead ? await texts.of(leadOf(item)) : undefined;
      const length = share?.length ?? (added ? lengthOf(added) : leadOf(item).length);
      shared.push({ item, length, isRead, person: share?.person });
    }
  }
  return shared;
}

export async function assign(
  context: Context,
  names: readonly string[],
  options: AssignOptions = {},
): Promise<AssignResult> {
  const { layout, environment } = context;
  const { targets = [], as, signal, onEvent } = options;
  const by = personOf(environment, as);
  const dockets = await progressIn(context, selectHeld(context, targets));
  const typed = names.filter((name) => name.trim() !== '').map((name) => personOf(environment, name));
  const people = [...new Set(typed.map((name) => personWithShare(dockets, name) ?? name))].toSorted();
  if (people.length === 0)
    throw usageError('--assign names nobody.', 'Give one or more names: --assign ann,ben');

  const moves = shareOut(
    await withTextsToRead(context, (texts) => sharedItemsOf(dockets, texts, signal)),
    people,
  );
  const shares = [...moves].map(([{ item, length }, person]) => ({
    docket: item.docket,
    comment: leadOf(item).id,
    person,
    length,
  }));
  await editBib(layout, { by, signal, onEvent }, (edit) => new ReviewWriter(edit).assign(shares));
  const moved = [...moves.keys()].filter(({ person }) => person !== undefined).length;
  return { ...(await review(context, { targets })), newlyAssigned: moves.size - moved, moved };
}
