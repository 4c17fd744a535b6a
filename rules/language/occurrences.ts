// Finds where a query's terms are in a text, by the same words that the index holds.

import { asAmended, beforeTurn, type Flow, flowsOf, openFlowOf, wholeWordsOf } from '../document/flows.ts';
import { paragraphNumberAt, paragraphPlacesOf } from '../document/paragraphs.ts';
import { plainOffset, type Range } from '../document/plain-text.ts';
import type { Passage } from '../passages.ts';
import { type Term, withForms } from './query.ts';
import { SearchedText } from './term-places.ts';

// No phrase that anyone types reaches further than this into the next page.
const CARRIED_CHARACTERS = 3000;

export interface Occurrence {
  readonly term: Term;
  readonly start: number;
  readonly end: number;
}

/** Returns the occurrences that start before the `turn` of the page. */
function occurrencesOf(term: Term, text: SearchedText, turn: number): Occurrence[] {
  const places = text.placesOf(term);
  const own = places.filter(({ start }) => start < turn).map(({ start, end }) => ({ term, start, end }));
  // Two words that are near each other across the turn are one occurrence, as a phrase would be.
  const partner = places.find(({ start, opening }) => start >= turn && opening < turn);
  return partner ? [{ term, start: partner.opening, end: partner.end }, ...own] : own;
}

const byStart = (a: Occurrence, b: Occurrence): number => a.start - b.start;

/** The text counts as one paragraph. */
export function occurrencesIn(text: string, terms: readonly Term[]): Occurrence[] {
  const searched = new SearchedText(text);
  return terms.flatMap((term) => occurrencesOf(term, searched, Infinity)).sort(byStart);
}

/** Returns where the matches that open the text end. A proximity ends with its partner. */
export function endsOfOpening(text: string, terms: readonly Term[]): number[] {
  const searched = new SearchedText(text);
  return terms.flatMap((term) => occurrencesOf(term, searched, 1)).map(({ end }) => end);
}

/** Takes occurrences in order of their starts. The ranges are ascending, and never overlap. */
export function rangesOf(occurrences: readonly Pick<Occurrence, 'start' | 'end'>[]): Range[] {
  const ranges: [number, number][] = [];
  for (const { start, end } of occurrences) {
    const last = ranges.at(-1);
    if (last && start < last[1]) last[1] = Math.max(last[1], end);
    else ranges.push([start, end]);
  }
  return ranges;
}

/** One flow of a passage, followed by the start of its continuation in the next passage. */
export interface SearchedFlow {
  readonly flow: Flow;
  /** The flow in the next passage that carries this one on. */
  readonly next?: Flow;
  readonly text: string;
  readonly struck: readonly Range[];
  /** The offset in `text` where the next passage starts. */
  readonly turn: number;
  /** Only the occurrences that start in this passage, in order. */
  readonly occurrences: readonly Occurrence[];
}

function joined(
  flow: Flow,
  next: Flow | undefined,
  reach: number,
): Pick<SearchedFlow, 'text' | 'struck' | 'turn'> {
  if (!next?.continues) return { text: flow.text, struck: flow.struck, turn: flow.text.length };
  const { how, at } = next.continues;
  const own = beforeTurn(flow.text, how);
  const carried = next.text.slice(at, at + reach);
  const moved = (offset: number): number => own.length + Math.min(offset - at, carried.length);
  const struck = next.struck
    .filter(([start]) => start >= at)
    .map(([start, end]): Range => [moved(start), moved(end)]);
  return { text: own + carried, struck: [...flow.struck, ...struck], turn: own.length };
}

const isProximity = (term: Term): boolean => term.kind === 'proximity';

const hasSeveralWords = (term: Term): boolean =>
  term.kind === 'proximity' || withForms(term).some(({ words }) => words.length > 1);

/** Only a term of several words, or a word that a page break cuts in two, can reach into the next passage. */
export const needsNext = ({ runsOn = [] }: Passage, terms: readonly Term[]): boolean =>
  runsOn.some(({ how }) => how === 'word' || terms.some(hasSeveralWords));

/** Returns a function that gives where the paragraphs of one of the passage's flows start. */
function paragraphStartsIn(passage: Passage): (flow: Flow) => number[] {
  let stored: number[] | undefined;
  return (flow) => {
    stored ??= Array.from(paragraphPlacesOf(passage), ({ start }) => start);
    const starts = stored.map((start) => plainOffset(flow, start));
    return [0, ...starts.filter((start) => start > 0 && start < flow.text.length)];
  };
}

/** A large file is cut into pieces at the end of a line, which may be the end of a paragraph too. */
const opensParagraph = (next: Passage, passage: Passage): boolean =>
  next.firstNumber !== undefined && next.firstNumber !== paragraphNumberAt(passage, passage.text.length);

/** The index holds the amended text line by line, so a proximity is looked for within each line. */
export function amendedOccurrences(amended: string, turn: number, terms: readonly Term[]): Occurrence[] {
  const phrases = terms.filter((term) => !isProximity(term) && hasSeveralWords(term));
  const proximities = terms.filter(isProximity);
  const inLines = [...amended.slice(0, turn).matchAll(/[^\n]+/g)].flatMap(({ 0: line, index }) =>
    occurrencesIn(line, proximities).map(({ term, start, end }) => ({
      term,
      start: index + start,
      end: index + end,
    })),
  );
  return [...occurrencesIn(amended, phrases).filter(({ start }) => start < turn), ...inLines];
}

export function searchFlows(
  passage: Passage,
  nextPassage: Passage | undefined,
  terms: readonly Term[],
): SearchedFlow[] {
  const flows = flowsOf(passage);
  const following = nextPassage && needsNext(passage, terms) ? flowsOf(nextPassage) : [];
  const carried = following.filter(({ continues }) => continues);
  const continuations = new Map(carried.map((flow) => [openFlowOf(flows, flow.kind), flow]));
  const ownStartsOf = paragraphStartsIn(passage);

  function paragraphStartsOf(flow: Flow, next: Flow | undefined, turn: number): number[] {
    if (!next?.continues || !nextPassage) return ownStartsOf(flow);
    const { at } = next.continues;
    const later = paragraphStartsIn(nextPassage)(next).filter((start) => start > at);
    const atTurn = opensParagraph(nextPassage, passage) ? [turn] : [];
    return [...ownStartsOf(flow), ...atTurn, ...later.map((start) => turn + start - at)];
  }

  return flows.map((flow) => {
    const next = continuations.get(flow);
    const { text, struck, turn } = joined(
      flow,
      next,
      terms.some(isProximity) ? Infinity : CARRIED_CHARACTERS,
    );
    const printed = wholeWordsOf({ ...flow, text });
    const searched = new SearchedText(printed, () => paragraphStartsOf(flow, next, turn));
    const occurrences = [
      ...terms.flatMap((term) => occurrencesOf(term, searched, turn)),
      ...(struck.length > 0 ? amendedOccurrences(asAmended({ text: printed, struck }), turn, terms) : []),
    ].sort(byStart);
    return { flow, next, text, struck, turn, occurrences };
  });
}
