// Decides exactly which comments match a query, and which of their passages are hits.
// FTS5 judges one passage at a time, so it is asked about each term, and the answers are joined here.
// The lists run to hundreds of thousands of ids, hence the typed arrays and the plain loops.

import type { Postings } from '../stores/index-postings.ts';
import type { IndexReader } from '../stores/index-reader.ts';
import { commentOf, headingOf, isHeading } from '../stores/index-schema.ts';
import { CommentSet } from './comment-set.ts';
import type { Query, Term } from './query.ts';

/** A term with its postings in the whole index. */
export interface FoundTerm extends Postings {
  readonly term: Term;
}

export interface Matches {
  /** Ascending. */
  readonly comments: Uint32Array;
  /** Ascending. Every matching comment has one: its heading, if no page holds a term. */
  readonly hits: Float64Array;
  readonly terms: readonly FoundTerm[];
}

const termKey = ({ words, prefix, typed }: Term): string => `${words.join(' ') || typed}${prefix ? '*' : ''}`;

function holdersOf(index: IndexReader, terms: readonly Postings[]): CommentSet {
  const holders = new CommentSet(index.highestCommentId());
  for (const { passages } of terms) {
    for (let at = 0; at < passages.length; at++) holders.add(commentOf(passages[at]!));
  }
  return holders;
}

function dropExcluded(index: IndexReader, comments: CommentSet, excluded: readonly Term[]): void {
  for (const term of excluded) comments.subtract(holdersOf(index, [index.postingsOf(term)]));
}

/** Merges into an ascending list those of `passages` that are pages of the comments. */
function withPagesOf(hits: Float64Array, passages: Float64Array, comments: CommentSet): Float64Array {
  const merged = new Float64Array(hits.length + passages.length);
  let count = 0;
  let next = 0;
  for (let at = 0; at < passages.length; at++) {
    const passage = passages[at]!;
    if (!comments.has(commentOf(passage)) || isHeading(passage)) continue;
    while (next < hits.length && hits[next]! <= passage) merged[count++] = hits[next++]!;
    if (count === 0 || merged[count - 1] !== passage) merged[count++] = passage;
  }
  merged.set(hits.subarray(next), count);
  return merged.subarray(0, count + hits.length - next);
}

function withLoneHeadings(pages: Float64Array, comments: Uint32Array): Float64Array {
  const hits = new Float64Array(pages.length + comments.length);
  let count = 0;
  let next = 0;
  for (let at = 0; at < comments.length; at++) {
    const before = count;
    const end = headingOf(comments[at]! + 1);
    while (next < pages.length && pages[next]! < end) hits[count++] = pages[next++]!;
    if (count === before) hits[count++] = headingOf(comments[at]!);
  }
  return hits.subarray(0, count);
}

/** For a query that requires at least one term. */
export function findMatches(index: IndexReader, { required, excluded }: Query): Matches {
  const found = new Map<string, FoundTerm>();
  function find(term: Term): FoundTerm {
    if (!found.has(termKey(term))) found.set(termKey(term), { term, ...index.postingsOf(term) });
    return found.get(termKey(term))!;
  }

  const matching = holdersOf(index, required[0]?.map(find) ?? []);
  for (const alternatives of required.slice(1)) {
    if (!matching.isEmpty()) matching.intersect(holdersOf(index, alternatives.map(find)));
  }
  dropExcluded(index, matching, excluded);
  if (index.isFiltered) matching.intersect(index.inScope(matching.ascending()));

  const comments = matching.ascending();
  const terms = [...found.values()];
  let pages: Float64Array = new Float64Array();
  for (const { passages } of terms) pages = withPagesOf(pages, passages, matching);
  return { comments, hits: withLoneHeadings(pages, comments), terms };
}

/** For a query that requires nothing: every comment in scope that holds no excluded term. */
export function listComments(index: IndexReader, { excluded }: Query): Uint32Array {
  const comments = index.allInScope();
  dropExcluded(index, comments, excluded);
  return comments.ascending();
}
