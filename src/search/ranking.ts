// Orders hits, best first, by BM25. Equal scores, as the copies of a form letter have, go newest first.

import type { IndexReader } from '../stores/index-reader.ts';
import { commentOf, headingOf, isHeading } from '../stores/index-schema.ts';
import { CommentSet } from './comment-set.ts';
import type { FoundTerm, Matches } from './matching.ts';

// Scoring costs a few microseconds a passage. Past this many hits, only a shortlist is scored.
const EXACT_HITS = 10_000;
const SHORTLIST_COMMENTS = 500;
// Each term costs FTS5 another pass over its passages, and the rarest decide the order anyway.
const MAX_SCORED_TERMS = 32;
// BM25's k1, as FTS5 sets it: how soon repeating a word stops counting.
const SATURATION = 1.2;
// Sorting a comment by date costs about as much as passing over this many in the index of dates.
const ROWS_PASSED_PER_SORTED = 10;

interface Scored {
  readonly passage: number;
  readonly score: number;
}

/** BM25 of each comment's best passage for each term, but blind to how long the passages are. */
function roughScores(index: IndexReader, terms: readonly FoundTerm[]): Float32Array {
  const scores = new Float32Array(index.highestCommentId() + 1);
  for (const { passages, frequencies } of terms) {
    const rarity = Math.log(1 + index.passageCount() / passages.length);
    for (let at = 0; at < passages.length;) {
      const comment = commentOf(passages[at]!);
      const end = headingOf(comment + 1);
      let most = 0;
      for (; at < passages.length && passages[at]! < end; at++) most = Math.max(most, frequencies?.[at] ?? 1);
      scores[comment]! += (rarity * most) / (most + SATURATION);
    }
  }
  return scores;
}

/** The comments with the best rough scores, and among equals those indexed last. Ascending. */
function shortlist(index: IndexReader, { comments, terms }: Matches): Uint32Array {
  const scores = roughScores(index, terms);
  let best: number[] = [];
  let bar = 0;
  const trim = (): number[] => best.toSorted((a, b) => scores[b]! - scores[a]!).slice(0, SHORTLIST_COMMENTS);
  for (let at = comments.length - 1; at >= 0; at--) {
    if (scores[comments[at]!]! <= bar || best.push(comments[at]!) < 2 * SHORTLIST_COMMENTS) continue;
    best = trim();
    bar = scores[best.at(-1)!]!;
  }
  return Uint32Array.from(trim()).sort();
}

/** In a large index, leaves out what is costly to score and says little: stock phrases, and words on every fourth page. */
function termsWorthScoring(index: IndexReader, terms: readonly FoundTerm[]): FoundTerm[] {
  const isCommonplace = ({ term, passages }: FoundTerm): boolean =>
    passages.length > EXACT_HITS && (term.words.length > 1 || passages.length > index.passageCount() / 4);
  return terms
    .filter((found) => found.term.words.length > 0 && found.passages.length > 0 && !isCommonplace(found))
    .toSorted((a, b) => a.passages.length - b.passages.length)
    .slice(0, MAX_SCORED_TERMS);
}

/** The index of the first id that is not below `id`. */
function firstFrom(ascending: Float64Array, id: number): number {
  let [low, high] = [0, ascending.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (ascending[middle]! < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** The hits of one comment, in reading order. */
export const hitsIn = ({ hits }: Matches, comment: number): Float64Array =>
  hits.subarray(firstFrom(hits, headingOf(comment)), firstFrom(hits, headingOf(comment + 1)));

/** When no term is worth BM25, the passage that says them most often is the best guess. */
function timesSaid(terms: readonly FoundTerm[], passage: number): number {
  let times = 0;
  for (const { passages, frequencies } of terms) {
    const at = firstFrom(passages, passage);
    if (passages[at] === passage) times += frequencies?.[at] ?? 1;
  }
  return times;
}

/** A page earns its own score and its heading's, so `smith telehealth` puts Smith's page on telehealth first. */
function scored(index: IndexReader, matches: Matches, comments: Uint32Array, byComment: boolean): Scored[] {
  const terms = termsWorthScoring(index, matches.terms).map(({ term }) => term);
  const scores = terms.length > 0 ? index.scores(terms, comments) : undefined;
  const scoreOf = (passage: number): number =>
    scores ? (scores.get(passage) ?? 0) : timesSaid(matches.terms, passage);
  const all: Scored[] = [];
  for (const comment of comments) {
    const heading = scoreOf(headingOf(comment));
    const hits: Scored[] = [];
    for (const passage of hitsIn(matches, comment)) {
      hits.push({ passage, score: heading + (isHeading(passage) ? 0 : scoreOf(passage)) });
    }
    if (byComment) all.push(hits.reduce((best, hit) => (hit.score > best.score ? hit : best)));
    else for (const hit of hits) all.push(hit);
  }
  return all;
}

/** The first `limit` of the comments, by posted date and then by id. */
export function newestComments(index: IndexReader, comments: Uint32Array, limit: number): number[] {
  const highest = index.highestCommentId();
  if (comments.length * ROWS_PASSED_PER_SORTED < highest) return index.newestFirst(comments, limit);
  const wanted = new CommentSet(highest, comments);
  const newest: number[] = [];
  for (const comment of index.allNewestFirst()) {
    if (wanted.has(comment) && newest.push(comment) >= limit) break;
  }
  return newest;
}

/** Gives the ids of the best `limit` hits, or with `byComment`, of the best hit of that many comments. */
export function rank(index: IndexReader, matches: Matches, limit: number, byComment: boolean): number[] {
  if (matches.hits.length === 0) return [];
  const isExact = matches.hits.length <= EXACT_HITS || limit > SHORTLIST_COMMENTS;
  const hits = scored(index, matches, isExact ? matches.comments : shortlist(index, matches), byComment);

  const ascendingScores = new Float64Array(hits.map(({ score }) => score)).sort();
  const cutoff = ascendingScores.at(-Math.min(limit, hits.length))!;
  const contenders = hits.filter(({ score }) => score >= cutoff);
  const comments = Uint32Array.from(new Set(contenders.map(({ passage }) => commentOf(passage))));
  const places = new Map(index.newestFirst(comments, Infinity).map((comment, place) => [comment, place]));
  const placeOf = ({ passage }: Scored): number => places.get(commentOf(passage)) ?? 0;
  return contenders
    .toSorted((a, b) => b.score - a.score || placeOf(a) - placeOf(b) || a.passage - b.passage)
    .slice(0, limit)
    .map(({ passage }) => passage);
}
