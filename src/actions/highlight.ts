// Finds a query's words in a comment's passages, by the same matching that search uses. Needs no workspace.

import { type Range, storedRange } from '../../rules/document/plain-text.ts';
import { rangesOf, type SearchedFlow, searchFlows } from '../../rules/language/occurrences.ts';
import type { Passage } from '../../rules/passages.ts';
import { parseQuery, type QueryOptions } from '../query/search/language/parse.ts';

/** Returns the ranges of a passage's stored text that match: ascending, and never overlapping. */
export type Highlighter = (passage: Passage) => Range[];

const matchesBeforeTurn = ({ flow, turn, occurrences }: SearchedFlow): Range[] =>
  occurrences.map(({ start, end }) => storedRange(flow, [start, Math.min(end, turn, flow.text.length)]));

function matchesAfterTurn({ next, turn, occurrences }: SearchedFlow): Range[] {
  if (!next?.continues) return [];
  const { at } = next.continues;
  return occurrences
    .filter(({ end }) => end > turn)
    .map(({ end }) => storedRange(next, [at, at + end - turn]));
}

export function highlighterFor(
  query: string,
  passages: readonly Passage[],
  options: QueryOptions = {},
): Highlighter {
  const { terms } = parseQuery(query, options);
  if (terms.length === 0) return () => [];
  const positions = new Map(passages.map((passage, position) => [passage, position]));
  const searched = (position: number): SearchedFlow[] =>
    searchFlows(passages[position]!, passages[position + 1], terms);
  const known = new Map<Passage, Range[]>();
  return (passage) => {
    if (!known.has(passage)) {
      const position = positions.get(passage)!;
      const carried = passages[position - 1]?.runsOn ? searched(position - 1).flatMap(matchesAfterTurn) : [];
      const all = [...carried, ...searched(position).flatMap(matchesBeforeTurn)].sort(([a], [b]) => a - b);
      known.set(passage, rangesOf(all.map(([start, end]) => ({ start, end }))));
    }
    return known.get(passage)!;
  };
}
