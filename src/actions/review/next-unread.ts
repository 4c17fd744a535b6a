// Finds the next texts that nobody has read.

import { checkChoice, checkCount } from '../../option-checks.ts';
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

export interface UnreadList {
  /** How many texts are left, listed or not. */
  readonly remaining: number;
  readonly texts: readonly Pick<NextUnread, 'docket' | 'id'>[];
}

export interface UnreadListOptions extends NextUnreadOptions {
  /** The default is 20, and 0 is all. */
  readonly limit?: number;
}

export async function listUnread(context: Context, options: UnreadListOptions = {}): Promise<UnreadList> {
  const { targets = [], order = 'posted', limit = 20 } = options;
  checkCount('--limit', limit, 0);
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
  const unread = ordered
    .slice(from + 1)
    .concat(ordered.slice(0, from + 1))
    .filter(({ isUnread }) => isUnread);
  const texts = unread.slice(0, limit || undefined).map(({ docket, id }) => ({ docket, id }));
  return { remaining: unread.length, texts };
}

/** Returns null when nothing is left. */
export async function nextUnread(
  context: Context,
  options: NextUnreadOptions = {},
): Promise<NextUnread | null> {
  const { remaining, texts } = await listUnread(context, { ...options, limit: 1 });
  return texts[0] ? { ...texts[0], remaining } : null;
}
