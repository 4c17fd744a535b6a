// Decides exactly which comments match a query, and which of their passages are hits.
// The index matches single passages, but a query is about whole comments. So each term is looked up by itself,
// and the results are combined here.

import { firstFrom } from '../../../../rules/language/first-from.ts';
import { type Clause, isTerm, keyOf, type Query, type Term } from '../../../../rules/language/query.ts';
import type { IndexReader } from '../../../stores/index/index-reader.ts';
import type { CommentSet } from '../../../stores/index/tables/comment-set.ts';
import { type Postings } from '../../../stores/index/tables/postings.ts';
import { commentOf, headingOf } from '../../../stores/index/tables/schema.ts';
import type { Scope } from '../filters/scope.ts';
import { Evidence } from './evidence.ts';
import { TermFinder } from './term-finder.ts';

/** A term with its postings. Those of a word or a phrase cover the whole index. */
export interface FoundTerm extends Postings {
  readonly term: Term;
}

export interface Matches {
  /** The index's ids of the comments, ascending. */
  readonly comments: Uint32Array;
  /** Empty when the query asks for no word, and the comments are only listed. */
  readonly terms: readonly FoundTerm[];
  readonly evidence: Evidence;
  /** Remembers what has been looked up. */
  readonly finder: TermFinder;
}

// No comment has this id, so it is in a query's set only if a comment with no words at all would match.
const NO_COMMENT = 0;

export function holdersOf(index: IndexReader, { passages }: Postings): CommentSet {
  const holders = index.setOf();
  for (let at = 0; at < passages.length; at++) holders.add(commentOf(passages[at]!));
  return holders;
}

const withoutRepeats = (clauses: readonly Clause[]): Clause[] => [
  ...new Map(clauses.map((clause) => [isTerm(clause) ? keyOf(clause) : clause, clause])).values(),
];

/** Returns the ids of which every clause is true, in scope or not. `holdersOfTerm` returns a new set each time. */
export async function matchingComments(
  index: IndexReader,
  clauses: readonly Clause[],
  holdersOfTerm: (term: Term) => Promise<CommentSet>,
): Promise<CommentSet> {
  async function setOf(clause: Clause): Promise<CommentSet> {
    if (isTerm(clause)) return holdersOfTerm(clause);
    if (clause.kind === 'not') return (await setOf(clause.clause)).complement();
    const [first, ...others] = withoutRepeats(clause.clauses);
    const set = await setOf(first!);
    for (const inner of others) set[clause.kind === 'and' ? 'intersect' : 'unite'](await setOf(inner));
    return set;
  }
  const matching = index.setOf().complement();
  for (const clause of withoutRepeats(clauses))
    if (!matching.isEmpty()) matching.intersect(await setOf(clause));
  return matching;
}

/** Takes what `matchingComments` returned, which after a NOT may have ids that are of no comment. */
export async function keepInScope(comments: CommentSet, scope: Scope): Promise<void> {
  if (comments.has(NO_COMMENT)) comments.intersect(await scope.all());
  else await scope.narrow(comments);
}

export async function findMatches(index: IndexReader, scope: Scope, query: Query): Promise<Matches> {
  const evidence = new Evidence(index.highestCommentId, await index.backend.size());
  const finder = new TermFinder(index);
  const wanted = new Set(query.terms);
  const found = new Map<string, FoundTerm>();
  const comments = await matchingComments(index, query.clauses, async (term) => {
    const earlier = found.get(keyOf(term));
    const postings = earlier ?? (await finder.postingsOf(term, (candidates) => scope.narrow(candidates)));
    if (earlier || !wanted.has(term)) return holdersOf(index, postings);
    const holders = index.setOf();
    evidence.add(postings, holders);
    found.set(keyOf(term), { term, ...postings });
    return holders;
  });
  await keepInScope(comments, scope);
  return { comments: comments.ascending(), terms: [...found.values()], evidence, finder };
}

/** Returns the hits of one comment, in reading order: the pages that contain a term, or else just its heading. */
export function hitsIn({ terms }: Matches, comment: number): number[] {
  const pages = new Set<number>();
  const end = headingOf(comment + 1);
  for (const { passages } of terms) {
    for (
      let at = firstFrom(passages, headingOf(comment) + 1);
      at < passages.length && passages[at]! < end;
      at++
    ) {
      pages.add(passages[at]!);
    }
  }
  return pages.size === 0 ? [headingOf(comment)] : [...pages].sort((a, b) => a - b);
}
