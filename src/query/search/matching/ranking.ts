// Orders hits, best first, by BM25. Equal scores, as the copies of a form letter have, go newest first.

import { firstFrom } from '../../../../rules/language/first-from.ts';
import type { IndexReader } from '../../../stores/index/index-reader.ts';
import { type Postings, PostingsBuilder } from '../../../stores/index/tables/postings.ts';
import { commentOf, headingOf, isHeading } from '../../../stores/index/tables/schema.ts';
import { rarityOf, SATURATION } from './evidence.ts';
import type { Matches } from './matching.ts';

// Scoring costs a microsecond or two a passage. Past this many hits, comments are scored a tier at a time.
const EXACT_HITS = 10_000;
const FIRST_TIER_COMMENTS = 500;
const LARGEST_TIER_COMMENTS = 32_000;
// BM25's b, at its usual value: how much a passage's length counts against it.
const LENGTH_WEIGHT = 0.75;

export interface Ranking {
  /** How many hits to return. Asking for more never changes the order of the earlier hits. */
  readonly wanted: number;
  /** Whether only the comment's best page is a hit. */
  readonly isOneHit: (comment: number) => boolean;
}

interface Scored {
  readonly passage: number;
  readonly score: number;
}

/**
 * Returns the `count` comments with the best scores, and zeroes those scores so that the next call skips them.
 * A tie goes to the comment that was indexed last.
 */
function takeBest(comments: Uint32Array, scores: Float32Array, count: number): Uint32Array {
  let best: number[] = [];
  let threshold = 0;
  const trim = (): number[] => best.sort((a, b) => scores[b]! - scores[a]!).slice(0, count);
  for (let at = comments.length - 1; at >= 0; at--) {
    if (scores[comments[at]!]! <= threshold || best.push(comments[at]!) < 2 * count) continue;
    best = trim();
    threshold = scores[best.at(-1)!]!;
  }
  best = trim();
  for (const comment of best) scores[comment] = 0;
  return Uint32Array.from(best).sort();
}

/** Yields the comments in tiers, best rough scores first. Within a tier, the ids are ascending. */
function* tiersOf(matches: Matches, pages: number): Generator<Uint32Array> {
  if (pages <= EXACT_HITS) return yield matches.comments;
  const scores = matches.evidence.roughScores.slice();
  for (let count = FIRST_TIER_COMMENTS; ; count = Math.min(4 * count, LARGEST_TIER_COMMENTS)) {
    const tier = takeBest(matches.comments, scores, count);
    if (tier.length === 0) return;
    yield tier;
  }
}

function postingsIn({ passages, frequencies }: Postings, comments: Uint32Array): Postings {
  const found = new PostingsBuilder();
  for (const comment of passages.length > 0 ? comments : []) {
    const end = headingOf(comment + 1);
    for (
      let at = firstFrom(passages, headingOf(comment));
      at < passages.length && passages[at]! < end;
      at++
    ) {
      found.add(passages[at]!, frequencies[at]!);
    }
  }
  return found.postings();
}

function passagesInAny(lists: readonly Postings[]): Float64Array {
  const all = new Float64Array(lists.reduce((count, { passages }) => count + passages.length, 0));
  let filled = 0;
  for (const { passages } of lists) all.set(passages, (filled += passages.length) - passages.length);
  return all.sort().filter((passage, at) => at === 0 || passage !== all[at - 1]);
}

/** Returns every passage of the comments that contains a term, headings included, with its BM25. */
async function passageScores(
  index: IndexReader,
  { terms, evidence: { size } }: Matches,
  comments: Uint32Array,
): Promise<{ passages: Float64Array; scores: Float64Array }> {
  const lists = terms.map((term) => postingsIn(term, comments));
  const passages = passagesInAny(lists);
  const lengths = await index.backend.lengthsOf(passages);
  const averageLength = size.words / size.passages || 1;
  const scores = new Float64Array(passages.length);
  for (const [number, list] of lists.entries()) {
    const rarity = rarityOf(terms[number]!, size);
    for (let at = 0, place = 0; at < list.passages.length; at++) {
      while (passages[place]! < list.passages[at]!) place++;
      const damping = SATURATION * (1 - LENGTH_WEIGHT + (LENGTH_WEIGHT * lengths[place]!) / averageLength);
      scores[place]! += (rarity * list.frequencies[at]!) / (list.frequencies[at]! + damping);
    }
  }
  return { passages, scores };
}

/** A page's score includes its heading's, so `smith telehealth` puts Smith's page on telehealth first. */
async function scoredHits(
  index: IndexReader,
  matches: Matches,
  comments: Uint32Array,
  isOneHit: Ranking['isOneHit'],
): Promise<Scored[]> {
  const { passages, scores } = await passageScores(index, matches, comments);
  const all: Scored[] = [];
  for (let at = 0; at < passages.length;) {
    const comment = commentOf(passages[at]!);
    const heading = isHeading(passages[at]!) ? scores[at++]! : 0;
    const hits: Scored[] = [];
    for (; at < passages.length && commentOf(passages[at]!) === comment; at++) {
      hits.push({ passage: passages[at]!, score: heading + scores[at]! });
    }
    if (hits.length === 0) all.push({ passage: headingOf(comment), score: heading });
    else if (isOneHit(comment)) all.push(hits.reduce((best, hit) => (hit.score > best.score ? hit : best)));
    else for (const hit of hits) all.push(hit);
  }
  return all;
}

async function bestOf(index: IndexReader, hits: readonly Scored[], count: number): Promise<number[]> {
  const ascendingScores = new Float64Array(hits.map(({ score }) => score)).sort();
  const cutoff = ascendingScores.at(-Math.min(count, hits.length))!;
  const commentsOf = (some: readonly Scored[]): Uint32Array =>
    Uint32Array.from(new Set(some.map(({ passage }) => commentOf(passage))));
  const above = hits.filter(({ score }) => score > cutoff);
  const tied = hits.filter(({ score }) => score === cutoff);
  async function ordered(some: readonly Scored[]): Promise<Scored[]> {
    const newest = await index.newestFirst(commentsOf(some), count);
    const places = new Map(newest.map((comment, place) => [comment, place]));
    const placeOf = ({ passage }: Scored): number => places.get(commentOf(passage)) ?? count;
    return some.toSorted((a, b) => b.score - a.score || placeOf(a) - placeOf(b) || a.passage - b.passage);
  }
  return [...(await ordered(above)), ...(await ordered(tied))].slice(0, count).map(({ passage }) => passage);
}

/** Returns the passage ids of the best hits. */
export async function rank(index: IndexReader, matches: Matches, ranking: Ranking): Promise<number[]> {
  const { wanted, isOneHit } = ranking;
  const pages = matches.evidence.countHits(matches.comments);
  let ranked: number[] = [];
  for (const tier of pages > 0 ? tiersOf(matches, pages) : []) {
    const hits = await scoredHits(index, matches, tier, isOneHit);
    ranked = ranked.concat(await bestOf(index, hits, wanted - ranked.length));
    if (ranked.length >= wanted) return ranked;
  }
  // Comments that match only by what they lack, as in `fee OR NOT rule`, come last.
  const unscored = matches.comments.filter((comment) => matches.evidence.roughScores[comment] === 0);
  if (unscored.length === 0) return ranked;
  return ranked.concat((await index.newestFirst(unscored, wanted - ranked.length)).map(headingOf));
}
