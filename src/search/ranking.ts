// Orders hits, best first. The order depends on what the index holds, not on how it came to hold it.

import type { IndexReader } from '../stores/index-reader.ts';
import { commentOf, headingOf, isHeading } from '../stores/index-schema.ts';
import { flagsOf, type FoundTerm, type Matches } from './matching.ts';

// Scoring costs a few microseconds a passage. Past this many hits, only a shortlist is scored.
const EXACT_HITS = 10_000;
const SHORTLIST_COMMENTS = 500;
// Each term costs FTS5 another pass over its passages, and the rarest decide the order anyway.
const MAX_SCORED_TERMS = 32;
// Sorting a comment by date costs about as much as passing over this many in the index of dates.
const ROWS_PASSED_PER_SORTED = 2;

interface Scored {
  readonly passage: number;
  readonly score: number;
}

/** The comments whose terms are rarest, and among equals those indexed last. Ascending. */
function shortlist(index: IndexReader, { comments, terms }: Matches): readonly number[] {
  if (terms.length === 1) return comments.slice(-SHORTLIST_COMMENTS);
  const weights = new Uint32Array(index.highestCommentId() + 1);
  for (const { passages } of terms) {
    const weight = 1 + Math.round(Math.log2(index.passageCount() / Math.max(passages.length, 1)));
    let last = 0;
    for (const passage of passages) {
      const comment = commentOf(passage);
      if (comment !== last) weights[comment]! += weight;
      last = comment;
    }
  }
  const byWeight = new Map<number, number[]>();
  for (let at = comments.length - 1; at >= 0; at--) {
    const weight = weights[comments[at]!]!;
    const equals = byWeight.get(weight) ?? [];
    if (equals.length === 0) byWeight.set(weight, equals);
    if (equals.length < SHORTLIST_COMMENTS) equals.push(comments[at]!);
  }
  const best = [...byWeight].toSorted(([a], [b]) => b - a).flatMap(([, equals]) => equals);
  return best.slice(0, SHORTLIST_COMMENTS).toSorted((a, b) => a - b);
}

/** A word on more than a quarter of all passages of a large index says next to nothing about any. */
function termsWorthScoring(index: IndexReader, terms: readonly FoundTerm[]): FoundTerm[] {
  const common = Math.max(EXACT_HITS, index.passageCount() / 4);
  return terms
    .filter(({ term, passages }) => term.words.length > 0 && passages.length > 0)
    .toSorted((a, b) => a.passages.length - b.passages.length)
    .filter(({ passages }, rarer) => rarer === 0 || passages.length <= common)
    .slice(0, MAX_SCORED_TERMS);
}

/** A page earns its own score and its heading's, so `smith telehealth` puts Smith's page on telehealth first. */
function scored(index: IndexReader, matches: Matches, comments: readonly number[]): Scored[] {
  const terms = termsWorthScoring(index, matches.terms).map(({ term }) => term);
  const scores = terms.length > 0 ? index.scores(terms, comments) : new Map<number, number>();
  const flags = flagsOf(index, comments);
  const hits: Scored[] = [];
  for (const passage of matches.hits) {
    const comment = commentOf(passage);
    if (!flags[comment]) continue;
    const own = isHeading(passage) ? 0 : (scores.get(passage) ?? 0);
    hits.push({ passage, score: own + (scores.get(headingOf(comment)) ?? 0) });
  }
  return hits;
}

function bestOfEachComment(ascending: readonly Scored[]): Scored[] {
  const best = new Map<number, Scored>();
  for (const hit of ascending) {
    const comment = commentOf(hit.passage);
    if (hit.score > (best.get(comment)?.score ?? -1)) best.set(comment, hit);
  }
  return [...best.values()];
}

/** The first `limit` of the comments, by posted date and then by id. */
export function newestComments(index: IndexReader, comments: readonly number[], limit: number): number[] {
  // In the worst case the wanted comments are the oldest, and the whole index of dates is passed over.
  if (comments.length * ROWS_PASSED_PER_SORTED < index.highestCommentId())
    return index.newestFirst(comments, limit);
  const flags = flagsOf(index, comments);
  const newest: number[] = [];
  for (const comment of index.allNewestFirst()) {
    if (flags[comment] && newest.push(comment) >= limit) break;
  }
  return newest;
}

/** Gives passage ids. Equal scores, as the copies of a form letter have, go newest first. */
export function rank(index: IndexReader, matches: Matches, limit: number, byComment: boolean): number[] {
  if (matches.hits.length === 0) return [];
  const isExact = matches.hits.length <= EXACT_HITS || limit > SHORTLIST_COMMENTS;
  const all = scored(index, matches, isExact ? matches.comments : shortlist(index, matches));
  const hits = byComment ? bestOfEachComment(all) : all;

  const cutoff = Float64Array.from(hits, ({ score }) => score)
    .toSorted()
    .at(-Math.min(limit, hits.length))!;
  const contenders = hits.filter(({ score }) => score >= cutoff);
  const comments = index.newestFirst(
    [...new Set(contenders.map(({ passage }) => commentOf(passage)))],
    Infinity,
  );
  const places = new Map(comments.map((comment, place) => [comment, place]));
  const placeOf = ({ passage }: Scored): number => places.get(commentOf(passage)) ?? 0;
  return contenders
    .toSorted((a, b) => b.score - a.score || placeOf(a) - placeOf(b) || a.passage - b.passage)
    .slice(0, limit)
    .map(({ passage }) => passage);
}
