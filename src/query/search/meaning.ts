// Searches by meaning, alone or fused with a search by words.

import { sha256 } from '../../../cache/hashes.ts';
import { proseOf } from '../../../rules/language/query.ts';
import type { CommentRef, IndexReader } from '../../stores/index/index-reader.ts';
import { commentOf, headingOf } from '../../stores/index/tables/schema.ts';
import type { Scope as VectorScope } from '../../stores/vectors/contract/vector-store.ts';
import type { Context } from '../../workspace/context.ts';
import { requestOf, type SearchOptions, type SearchRequest } from './filters/options.ts';
import { hitsAt, type HitLocation } from './hits/hits.ts';
import { findMatches } from './matching/matching.ts';
import { type NearPassage, nearestPassages } from './matching/nearest.ts';
import { type Searching, whileSearching } from './matching/searching.ts';
import { findTextHits, type SearchResult } from './search.ts';

// Every passage is near to some degree, so the list of hits is cut at this depth, unless the offset and limit
// ask for more. A search with no limit gets the larger depth.
const DEFAULT_DEPTH = 100;
const UNLIMITED_DEPTH = 1000;
// Several chunks may belong to one page, comment or group, so each round asks for this many times more chunks.
const CHUNKS_PER_HIT = 4;
const MAX_ROUNDS = 4;
// Reciprocal rank fusion's usual constant. It keeps first place in one list from outweighing a good place in
// both.
const FUSION_OFFSET = 60;

interface Candidate extends HitLocation {
  /** Identical passages have the same digest. */
  readonly digest: string;
  /** Candidates with the same key fold into one hit. The key names a group, a comment or a passage. */
  readonly hitKey: string;
}

/** Returns the scope to search the vectors in, and how many comments it has. */
async function scopeForVectors(
  { index, scope }: Searching,
  { query }: SearchRequest,
): Promise<{ scope: VectorScope; size: number }> {
  const excluding = query.clauses.filter(({ kind }) => kind === 'not');
  const { comments: ids } = await findMatches(index, scope, { ...query, clauses: excluding, terms: [] });
  if (scope.isWholeDockets && excluding.length === 0) {
    return { scope: { dockets: scope.dockets }, size: ids.length };
  }
  const comments: CommentRef[] = [];
  for await (const batch of index.summaries(ids)) {
    for (const { docket, comment } of batch) comments.push({ docket, comment });
  }
  return { scope: { dockets: scope.dockets, comments }, size: ids.length };
}

async function locationsOf(index: IndexReader, chunks: readonly NearPassage[]): Promise<HitLocation[]> {
  const keyOf = ({ docket, comment }: CommentRef): string => `${docket}\0${comment}`;
  const holders = await index.setOfNamed(chunks);
  const ids = new Map<string, number>();
  for await (const batch of index.summaries(holders.ascending())) {
    for (const summary of batch) ids.set(keyOf(summary), summary.id);
  }
  return chunks.flatMap((chunk): HitLocation[] => {
    const { passage, start, end, score, copies } = chunk;
    const id = ids.get(keyOf(chunk));
    const near = { range: [start, end] as const, similarity: score, copies };
    return id === undefined ? [] : [{ passage: headingOf(id) + 1 + passage, near }];
  });
}

/** Keeps the first of identical passages, and drops any that a build has removed since it was embedded. */
async function candidatesOf(
  { index, groups }: Searching,
  locations: readonly HitLocation[],
  { byComment, distinct }: SearchRequest,
): Promise<Candidate[]> {
  const passages = await index.passages(locations.map(({ passage }) => passage));
  const comments = await index.comments(locations.map(({ passage }) => commentOf(passage)));
  const byDigest = new Map<string, Candidate>();
  for (const location of locations) {
    const [passage, comment] = [passages.get(location.passage), comments.get(commentOf(location.passage))];
    if (!passage || !comment) continue;
    const digest = sha256(passage.text);
    const group = distinct ? groups.groupIdOf(comment.docket, comment.comment) : undefined;
    const hitKey = group ?? String(byComment ? commentOf(location.passage) : location.passage);
    if (!byDigest.has(digest)) byDigest.set(digest, { ...location, digest, hitKey });
  }
  return [...byDigest.values()];
}

/** Asks for more and more candidates, until they make `depth` hits or there are no more. */
async function candidatesToDepth(
  depth: number,
  ask: (count: number) => Promise<{ returned: number; candidates: Candidate[] }>,
): Promise<Candidate[]> {
  for (let round = 1; ; round++) {
    const count = depth * CHUNKS_PER_HIT ** round;
    const { returned, candidates } = await ask(count);
    const isEnough = new Set(candidates.map(({ hitKey }) => hitKey)).size >= depth;
    if (isEnough || returned < count || round === MAX_ROUNDS) return candidates;
  }
}

async function byWords(searching: Searching, request: SearchRequest, depth: number): Promise<Candidate[]> {
  // Groups are always folded here. Otherwise the copies of one form letter could fill the whole list.
  const { best } = await findTextHits(searching, { query: request.query, byComment: false, distinct: true });
  return candidatesToDepth(depth, async (count) => {
    const locations = (await best(count)).map((passage) => ({ passage }));
    return { returned: locations.length, candidates: await candidatesOf(searching, locations, request) };
  });
}

/** Merges ranked lists. A passage that is in both is shown with the first list's snippet. */
function fused(lists: readonly (readonly Candidate[])[]): Candidate[] {
  const scored = new Map<string, { candidate: Candidate; score: number }>();
  for (const list of lists) {
    for (const [place, candidate] of list.entries()) {
      if (!scored.has(candidate.digest)) scored.set(candidate.digest, { candidate, score: 0 });
      scored.get(candidate.digest)!.score += 1 / (FUSION_OFFSET + place + 1);
    }
  }
  return [...scored.values()].sort((a, b) => b.score - a.score).map(({ candidate }) => candidate);
}

function foldedIntoHits(candidates: readonly Candidate[], { byComment }: SearchRequest): HitLocation[] {
  const hits = new Map<string, { best: HitLocation; pages: number[] }>();
  for (const candidate of candidates) {
    if (!hits.has(candidate.hitKey)) hits.set(candidate.hitKey, { best: candidate, pages: [] });
    const { best, pages } = hits.get(candidate.hitKey)!;
    if (commentOf(best.passage) === commentOf(candidate.passage)) pages.push(candidate.passage);
  }
  return Array.from(hits.values(), ({ best, pages }) => ({
    ...best,
    pages: byComment ? pages.sort((a, b) => a - b) : undefined,
  }));
}

export async function searchMeaning(context: Context, options: SearchOptions): Promise<SearchResult> {
  const request = requestOf(options);
  const { filters, offset, limit } = request;
  const depth = limit === Infinity ? UNLIMITED_DEPTH : Math.max(DEFAULT_DEPTH, offset + limit);
  const query = proseOf(request.query);
  // No snapshot is held while the embedder is asked, which may take long and has a connection of its own.
  const reading = <T>(work: (searching: Searching) => Promise<T>): Promise<T> =>
    whileSearching(context, filters, work);
  const { scope, size } = await reading((searching) => scopeForVectors(searching, request));

  let [chunks, unembedded]: [readonly NearPassage[], number] = [[], 0];
  const byMeaning = async (searching: Searching): Promise<Candidate[]> =>
    candidatesOf(searching, await locationsOf(searching.index, chunks), request);
  await candidatesToDepth(depth, async (count) => {
    const nearest = await nearestPassages(context, { ...scope, query, limit: count });
    [chunks, unembedded] = [nearest.passages, Math.max(0, size - nearest.embedded)];
    return { returned: chunks.length, candidates: await reading(byMeaning) };
  });

  return reading(async (searching) => {
    const lists = [await byMeaning(searching)];
    if (request.mode === 'hybrid') lists.unshift(await byWords(searching, request, depth));
    const locations = foldedIntoHits(fused(lists), request).slice(0, depth);
    return {
      total: locations.length,
      comments: new Set(locations.map(({ passage }) => commentOf(passage))).size,
      unsearched: await searching.scope.unreadAttachments(),
      unembedded,
      hits: await hitsAt(searching, locations.slice(offset, offset + limit), request.query.terms, options),
    };
  });
}
