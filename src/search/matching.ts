// Decides exactly which comments match a query, and which of their passages are hits.
// FTS5 judges one passage at a time, so it is asked about each term, and the answers are joined here.

import type { IndexReader } from '../stores/index-reader.ts';
import { commentOf, headingOf, isHeading } from '../stores/index-schema.ts';
import type { Query, Term } from './query.ts';

export interface FoundTerm {
  readonly term: Term;
  /** Ascending, from the whole index. */
  readonly passages: readonly number[];
}

export interface Matches {
  /** Ascending. */
  readonly comments: readonly number[];
  /** Ascending. Every matching comment has one: its heading, if no page holds a term. */
  readonly hits: readonly number[];
  readonly terms: readonly FoundTerm[];
}

const termKey = ({ words, prefix, typed }: Term): string => `${words.join(' ') || typed}${prefix ? '*' : ''}`;

/** One byte for each comment id, set for those listed. */
export function flagsOf(index: IndexReader, comments: readonly number[]): Uint8Array {
  const flags = new Uint8Array(index.highestCommentId() + 1);
  for (const comment of comments) flags[comment] = 1;
  return flags;
}

function flagsOfHolders(index: IndexReader, lists: readonly (readonly number[])[]): Uint8Array {
  const flags = flagsOf(index, []);
  for (const passages of lists) for (const passage of passages) flags[commentOf(passage)] = 1;
  return flags;
}

function flagged(flags: Uint8Array): number[] {
  const comments: number[] = [];
  for (let comment = 0; comment < flags.length; comment++) if (flags[comment]) comments.push(comment);
  return comments;
}

function keepWhere(flags: Uint8Array, others: Uint8Array, wanted: 0 | 1): void {
  for (let comment = 0; comment < flags.length; comment++) if (others[comment] !== wanted) flags[comment] = 0;
}

function dropExcluded(index: IndexReader, flags: Uint8Array, excluded: readonly Term[]): void {
  for (const term of excluded) for (const passage of index.passagesWith(term)) flags[commentOf(passage)] = 0;
}

/** Merges into an ascending list those of `passages` that are pages of flagged comments. */
function withPagesOf(hits: readonly number[], passages: readonly number[], flags: Uint8Array): number[] {
  const merged: number[] = [];
  let next = 0;
  for (const passage of passages) {
    if (!flags[commentOf(passage)] || isHeading(passage)) continue;
    while (next < hits.length && hits[next]! < passage) merged.push(hits[next++]!);
    if (hits[next] === passage) next++;
    merged.push(passage);
  }
  while (next < hits.length) merged.push(hits[next++]!);
  return merged;
}

function withLoneHeadings(pages: readonly number[], comments: readonly number[]): number[] {
  const hits: number[] = [];
  let next = 0;
  for (const comment of comments) {
    const before = hits.length;
    while (next < pages.length && pages[next]! < headingOf(comment + 1)) hits.push(pages[next++]!);
    if (hits.length === before) hits.push(headingOf(comment));
  }
  return hits;
}

/** For a query that requires at least one term. */
export function findMatches(index: IndexReader, { required, excluded }: Query): Matches {
  const found = new Map<string, FoundTerm>();
  function passagesWith(term: Term): readonly number[] {
    if (!found.has(termKey(term))) found.set(termKey(term), { term, passages: index.passagesWith(term) });
    return found.get(termKey(term))!.passages;
  }

  const flags = flagsOf(index, []).fill(1);
  for (const alternatives of required) {
    keepWhere(flags, flagsOfHolders(index, alternatives.map(passagesWith)), 1);
    if (!flags.includes(1)) return { comments: [], hits: [], terms: [] };
  }
  dropExcluded(index, flags, excluded);
  if (index.isFiltered) keepWhere(flags, flagsOf(index, index.inScope(flagged(flags))), 1);

  const comments = flagged(flags);
  const terms = [...found.values()];
  const pages = terms.reduce<number[]>((hits, { passages }) => withPagesOf(hits, passages, flags), []);
  return { comments, hits: withLoneHeadings(pages, comments), terms };
}

/** For a query that requires nothing: every comment in scope that holds no excluded term. */
export function listComments(index: IndexReader, { excluded }: Query): number[] {
  const flags = flagsOf(index, index.allInScope());
  dropExcluded(index, flags, excluded);
  return flagged(flags);
}
