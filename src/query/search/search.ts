// Searches a workspace. A search changes nothing, and never waits for a build.

import { type Query, readingOf } from '../../../rules/language/query.ts';
import type { IndexPlace } from '../../stores/index/open.ts';
import { commentOf, headingOf } from '../../stores/index/tables/schema.ts';
import { matchedNames } from '../submitters/matched-names.ts';
import { type Count, countMatches } from './counts.ts';
import { requestOf, type SearchOptions, type SearchRequest } from './filters/options.ts';
import { type Hit, hitsAt, type HitLocation } from './hits/hits.ts';
import { parseQuery } from './language/parse.ts';
import { type FoldedMatches, foldGroups, unfolded } from './matching/distinct.ts';
import type { LeftOut } from './matching/left-out.ts';
import { findMatches, hitsIn, type Matches } from './matching/matching.ts';
import { findOtherForms, type OtherForms } from './matching/other-forms.ts';
import { rank } from './matching/ranking.ts';
import { type Searching, startSearching, whileSearching } from './matching/searching.ts';

export type { Count, Hit, SearchOptions };

const HITS_PER_PART = 1000;

/** In a search by words, the counts are exact, and ignore the limit and the offset. */
export interface SearchResult {
  /** How the query was read, with every operator written out. These three keys need a search by words, with a query. */
  readonly query?: string;
  /** Sentences on what looked like a mistake in the query. */
  readonly notices?: readonly string[];
  /** What `forms` would add. With `forms`, that is nothing. */
  readonly otherForms?: OtherForms;
  /** How many hits there are. */
  readonly total: number;
  /** How many comments they are in. */
  readonly comments: number;
  /** Attachments that pass the filters but are not fully read, and so may hide a match. */
  readonly unsearched: number;
  /** In a search by meaning: comments that pass the filters but have no vectors yet. */
  readonly unembedded?: number;
  /** With `distinct`, in a search by words: what was folded away. */
  readonly leftOut?: LeftOut;
  /** Empty when `countBy` is set. */
  readonly hits: readonly Hit[];
  /** Present only when `countBy` is set. */
  readonly counts?: readonly Count[];
  /** In a cross-table: the totals by the second field. The limit and the offset apply only to the rows. */
  readonly columns?: readonly Count[];
}

export interface TextHits {
  /** The matches before `distinct` folds any group into one hit. */
  readonly found: Matches;
  readonly matches: FoldedMatches;
  readonly total: number;
  /** Returns the passage ids of the best `wanted` hits, best first. */
  readonly best: (wanted: number) => Promise<number[]>;
}

export async function findTextHits(
  searching: Searching,
  { query, byComment, distinct }: Pick<SearchRequest, 'query' | 'byComment' | 'distinct'>,
): Promise<TextHits> {
  const { index, scope } = searching;
  const found = await findMatches(index, scope, query);
  const matches = distinct ? await foldGroups(searching, found) : unfolded(found);
  const { comments, folds, evidence } = matches;
  if (query.terms.length === 0) {
    const best = async (wanted: number): Promise<number[]> =>
      (await index.newestFirst(comments, wanted)).map(headingOf);
    return { found, matches, total: comments.length, best };
  }
  const isOneHit = (comment: number): boolean => byComment || folds.has(comment);
  const total = byComment
    ? comments.length
    : evidence.countHits(comments) - evidence.countHits(Uint32Array.from(folds.keys())) + folds.size;
  return { found, matches, total, best: (wanted) => rank(index, matches, { wanted, isOneHit }) };
}

async function accountOf(
  query: Query,
  { scope }: Searching,
  found: Matches,
  { query: typed = '', syntax, forms }: SearchOptions,
): Promise<Pick<SearchResult, 'query' | 'notices' | 'otherForms'>> {
  if (query.clauses.length === 0) return {};
  const otherForms = forms
    ? { comments: 0, words: [] }
    : await findOtherForms(scope, found, parseQuery(typed, { syntax, forms: true }));
  return { query: readingOf(query), notices: query.notices, otherForms };
}

/** A result whose hits are in order, but not yet read. */
interface RankedResult {
  readonly hitCount: number;
  /** Returns the totals, with the hits from `start` up to `end`. */
  readonly readPart: (start: number, end?: number) => Promise<SearchResult>;
}

async function rankedResult(
  searching: Searching,
  request: SearchRequest,
  options: SearchOptions,
): Promise<RankedResult> {
  const { countBy, offset, limit, byComment } = request;
  const { found, matches, total, best } = await findTextHits(searching, request);
  const account = await accountOf(request.query, searching, found, options);
  const notices = [
    ...(await matchedNames(searching, found.comments, options)),
    ...(options.suggested
      ? (await import('../excerpts/blind.ts')).blindNotices(searching.layout, options.docket)
      : []),
  ];
  const totals = {
    ...account,
    ...(notices.length > 0 && { notices: [...(account.notices ?? []), ...notices] }),
    total,
    comments: matches.comments.length,
    unsearched: await searching.scope.unreadAttachments(),
    ...(matches.leftOut && { leftOut: matches.leftOut() }),
  };
  if (countBy) {
    const counts = await countMatches(searching, found, { ...request, countBy });
    return { hitCount: 0, readPart: async () => ({ ...totals, hits: [], ...counts }) };
  }
  const ranked = offset < total ? (await best(offset + limit)).slice(offset) : [];
  const terms = matches.terms.map(({ term }) => term);
  return {
    hitCount: ranked.length,
    async readPart(start, end) {
      const locations = ranked.slice(start, end).map((passage): HitLocation => ({
        passage,
        pages: byComment ? hitsIn(matches, commentOf(passage)) : undefined,
        folded: matches.folds.get(commentOf(passage)),
      }));
      return { ...totals, hits: await hitsAt(searching, locations, terms, options) };
    },
  };
}

export async function searchText(place: IndexPlace, options: SearchOptions = {}): Promise<SearchResult> {
  const request = requestOf(options);
  return whileSearching(place, request.filters, async (searching) =>
    (await rankedResult(searching, request, options)).readPart(0),
  );
}

/**
 * Yields the result of `searchText` in one or more parts, each with the same totals and the next hits.
 * The stores are closed before the last part, because no build can erase withdrawn text while they are open, and
 * a caller may wait for hours on a pager.
 */
export async function* searchTextInParts(
  place: IndexPlace,
  options: SearchOptions = {},
): AsyncGenerator<SearchResult> {
  const request = requestOf(options);
  const searching = await startSearching(place, request.filters);
  let lastPart: SearchResult;
  try {
    const { hitCount, readPart } = await rankedResult(searching, request, options);
    let start = 0;
    for (; start + HITS_PER_PART < hitCount; start += HITS_PER_PART)
      yield await readPart(start, start + HITS_PER_PART);
    lastPart = await readPart(start);
  } finally {
    await searching.close();
  }
  yield lastPart;
}
