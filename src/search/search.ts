// Searches a workspace's comments by their words. Changes nothing, and never waits for a build.

import { IndexReader } from '../stores/index-reader.ts';
import { commentOf } from '../stores/index-schema.ts';
import type { Layout } from '../workspace/layout.ts';
import { type Hit, listedHit, matchedHit, pagesOf } from './hits.ts';
import { findMatches, listComments } from './matching.ts';
import { requestOf, type SearchOptions, type SearchRequest } from './options.ts';
import { hitsIn, newestComments, rank } from './ranking.ts';

export type { Hit, SearchOptions };

/** The counts are exact, and ignore the limit. */
export interface SearchResult {
  /** How many hits there are. */
  readonly total: number;
  /** How many comments they are in. */
  readonly comments: number;
  /** Attachments that pass the filters but are not fully read, and so may hide a match. */
  readonly unsearched: number;
  readonly hits: readonly Hit[];
}

type Found = Omit<SearchResult, 'unsearched'>;

function list(index: IndexReader, { query, limit, byComment }: SearchRequest): Found {
  const comments = listComments(index, query);
  const hits = newestComments(index, comments, limit).map((comment) => listedHit(index, comment));
  return {
    total: comments.length,
    comments: comments.length,
    hits: byComment ? hits.map((hit) => ({ ...hit, pages: [] })) : hits,
  };
}

function find(index: IndexReader, { query, limit, byComment }: SearchRequest): Found {
  const matches = findMatches(index, query);
  const terms = matches.terms.map(({ term }) => term);
  const ranked = rank(index, matches, limit, byComment);
  const comments = matches.comments.length;
  if (!byComment) {
    return { total: matches.hits.length, comments, hits: ranked.map((id) => matchedHit(index, id, terms)) };
  }
  const hits = ranked.map((id) => ({
    ...matchedHit(index, id, terms),
    pages: pagesOf(index, [...hitsIn(matches, commentOf(id))]),
  }));
  return { total: comments, comments, hits };
}

export function search(layout: Layout, options: SearchOptions = {}): SearchResult {
  const request = requestOf(options);
  return IndexReader.read(layout, request.filters, (index) => {
    const { total, comments, hits } = (request.query.required.length > 0 ? find : list)(index, request);
    return { total, comments, unsearched: index.unreadAttachmentsInScope(), hits };
  });
}
