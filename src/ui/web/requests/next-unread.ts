// Finds where a reader goes next. The address's `order` says in which order the unread texts come.

import type { ReviewOrder } from '../../../actions/review/orders.ts';
import { counted } from '../../../figures.ts';
import { targetsOfDocket } from './held.ts';
import { commentLink, placeLink, reviewLink } from './links.ts';
import { type Exchange, type PageRequest, type Redirect, textIn } from './page-request.ts';

/** The value is not checked here. `nextUnread` refuses a bad one. */
export const orderIn = (url: URL): ReviewOrder | undefined => textIn(url, 'order') as ReviewOrder | undefined;

/** A sample measures the suggestions, so its reader must not see them. */
export const isBlind = (url: URL): boolean => textIn(url, 'order') === 'sample';

/** Leads to the review when nothing is left. `words` says how much is left. */
export async function nextUnreadLink(
  { workspace, person, url }: Pick<Exchange, 'workspace' | 'person' | 'url'>,
  docket: string,
  after?: string,
): Promise<{ link: string; words: string }> {
  const order = orderIn(url);
  const targets = await targetsOfDocket(workspace, docket);
  const next = await workspace.nextUnread({ targets, for: person, after, order });
  if (!next) return { link: reviewLink({ docket, done: 1 }), words: '' };
  return {
    link: placeLink(commentLink(next.docket, next.id), {}, { order, original: textIn(url, 'original') }),
    words: `${counted(next.remaining, 'text')} left.`,
  };
}

export const toNextUnread = async (pageRequest: PageRequest): Promise<Redirect> => ({
  redirect: (await nextUnreadLink(pageRequest, textIn(pageRequest.url, 'docket') ?? '')).link,
});
