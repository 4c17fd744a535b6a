// Finds the next text that nobody has read.

import { checkChoice } from '../../option-checks.ts';
import { progressIn } from '../../query/review/progress.ts';
import { personWithShare } from '../../query/review/shares.ts';
import { leadOf } from '../../query/review/work.ts';
import type { Context } from '../../workspace/context.ts';
import { findComment, selectHeld } from '../../workspace/targets/targets.ts';
import { type Candidate, type Order, ORDERS, type ReviewOrder } from './orders.ts';
import type { ReviewOptions } from './review.ts';

export interface NextUnreadOptions extends ReviewOptions {
  /** Only in this person's share. While nothing in scope has been shared out, all of it is theirs. */
  readonly for?: string;
  /** Starts after this comment, and comes round to it last. */
  readonly after?: string;
  /** The default is `posted`. */
  readonly order?: ReviewOrder;
}

export interface NextUnread {
  readonly docket: string;
  readonly id: string;
  /** How many texts are left, with this one. */
  readonly remaining: number;
}

/** Returns null when nothing is left. */
export async function nextUnread(
  context: Context,
  options: NextUnreadOptions = {},
): Promise<NextUnread | null> {
  const { targets = [], order = 'posted' } = options;
  checkChoice('--order', order, Object.keys(ORDERS));
  const dockets = await progressIn(context, selectHeld(context, targets));
  const isShared = options.for !== undefined && dockets.some((progress) => progress.people().size > 0);
  const person = isShared ? (personWithShare(dockets, options.for!) ?? options.for) : undefined;
  const last = options.after === undefined ? undefined : findComment(context.layout, options.after);

  const candidates: Candidate[] = [];
  let current: Candidate | undefined;
  for (const progress of dockets) {
    const { docket, comments } = progress.work;
    const lastItem = last?.docket === docket ? comments.get(last.comment)?.item : undefined;
    for (const item of progress.items()) {
      const isWanted = person === undefined || progress.shareOf(item)?.person === person;
      if (!isWanted && item !== lastItem) continue;
      candidates.push({
        docket,
        id: leadOf(item).id,
        isUnread: isWanted && progress.stateOfItem(item) === 'unread',
      });
      if (item === lastItem) current = candidates.at(-1);
    }
  }
  const ordered = await (ORDERS[order] as Order)(context, candidates);
  const from = current ? ordered.indexOf(current) : -1;
  const unread = ordered.filter(({ isUnread }) => isUnread);
  const next = ordered.find(({ isUnread }, at) => isUnread && at > from) ?? unread[0];
  return next ? { docket: next.docket, id: next.id, remaining: unread.length } : null;
}
