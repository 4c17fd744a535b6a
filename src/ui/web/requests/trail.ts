// Carries a search along to the texts that it found, so that a reader can go on to the next hit, or back to the list.
// A text's address holds the query as `q`, the search's other parameters as `search`, and the hit's number as `hit`.

import { PipelineError } from '../../../errors.ts';
import type { Hit } from '../../../query/search/search.ts';
import { changedLink, commentLink, documentLink, type Parameters, type Place, placeLink } from './links.ts';
import { numberIn, type PageRequest, textIn } from './page-request.ts';
import { searchIn } from './search-address.ts';

export const HITS_PER_PAGE = 20;

/** A hit with its place in a search. */
export interface NumberedHit {
  readonly search: URL;
  /** Counts from 1. */
  readonly number: number;
  readonly hit: Hit;
}

export interface Trail {
  readonly search: URL;
  readonly number: number;
  /** Undefined in a search by meaning, which has no total. */
  readonly total?: number;
  /** All three are undefined if a build or an edit has moved the hit since the link was made. */
  readonly current?: NumberedHit;
  readonly previous?: NumberedHit;
  readonly next?: NumberedHit;
}

/** The parameters that every link within a text keeps. */
export const carriedBy = (url: URL): Parameters => ({
  q: textIn(url, 'q'),
  search: textIn(url, 'search'),
  hit: textIn(url, 'hit'),
  order: textIn(url, 'order'),
  original: textIn(url, 'original'),
});

/** Returns the address of the search that led to a text. */
export function searchBehind(url: URL): URL {
  const search = new URL('/search', url);
  search.search = textIn(url, 'search') ?? '';
  return new URL(changedLink(search, { q: textIn(url, 'q') }), url);
}

/** A hit in a notice is placed by the paragraph in its link, because the paragraph may start a page before the match. */
function placeOfHit(hit: Hit): Place {
  if (hit.matched === null) return {};
  const anchor = hit.collection === 'rules' && hit.file === null ? hit.url?.split('#')[1] : undefined;
  return { ...hit, anchor };
}

const textLink = ({ collection, tree, branch }: Hit): string =>
  (collection === 'comments' ? commentLink : documentLink)(tree, branch);

/** Names a hit's place, whichever search found it. */
export const hitKey = (hit: Hit): string => placeLink(textLink(hit), placeOfHit(hit));

/** A hit has the same link in the list as from its neighbours, so the browser knows that it was visited. */
export function hitLink({ search, number, hit }: NumberedHit, place = placeOfHit(hit)): string {
  const [, others] = changedLink(search, { q: null, page: null }).split('?');
  return placeLink(textLink(hit), place, { q: textIn(search, 'q'), search: others, hit: number });
}

export const hitId = (number: number): string => `hit-${number}`;

export function listLink({ search, number }: Trail): string {
  const page = Math.ceil(number / HITS_PER_PAGE);
  return `${changedLink(search, { page: page > 1 ? page : null })}#${hitId(number)}`;
}

async function searchAround(pageRequest: PageRequest, search: URL, number: number): Promise<Trail> {
  const { workspace, url } = pageRequest;
  const options = searchIn({ ...pageRequest, url: search });
  const offset = Math.max(number - 2, 0);
  const { hits, total } = await workspace.search({ ...options, offset, limit: number + 1 - offset });
  const [previous, current, next] = [number - 1, number, number + 1].map((at) => {
    const hit = hits[at - 1 - offset];
    return hit && { search, number: at, hit };
  });
  if (!current || textLink(current.hit) !== url.pathname) return { search, number };
  return { search, number, current, previous, next, ...((options.mode ?? 'text') === 'text' && { total }) };
}

/** Runs the search again, for the hit and its two neighbours. Returns undefined if no search led here. */
export async function trailTo(pageRequest: PageRequest): Promise<Trail | undefined> {
  const number = numberIn(pageRequest.url, 'hit');
  if (number === undefined) return undefined;
  const search = searchBehind(pageRequest.url);
  return searchAround(pageRequest, search, number).catch((error: unknown) => {
    // The text can still be read when its search no longer runs, as when a filter's group is gone.
    if (error instanceof PipelineError) return { search, number };
    throw error;
  });
}
