// Cuts from a passage the one line that best shows why it matched.

import { flowsOf } from '../../../../rules/document/flows.ts';
import { plainOffset, type Range, storedOffset } from '../../../../rules/document/plain-text.ts';
import { STRIKE } from '../../../../rules/document/text-writer.ts';
import {
  type Occurrence,
  occurrencesIn,
  rangesOf,
  type SearchedFlow,
  searchFlows,
} from '../../../../rules/language/occurrences.ts';
import type { Term } from '../../../../rules/language/query.ts';
import type { Passage } from '../../../../rules/passages.ts';
import { flattened } from '../../../safe-text.ts';

// A snippet fills about three lines of a terminal, with the first match early enough to be seen at a glance.
const SNIPPET_CHARACTERS = 240;
const LEAD_CHARACTERS = 70;
const LONGEST_WORD_KEPT_WHOLE = 30;
const ELLIPSIS = '…';

export type { Range };

export interface Snippet {
  /** Struck wording stands between `~~` and `~~`. */
  readonly text: string;
  /** The ranges are ascending, and never overlap. */
  readonly highlights: readonly Range[];
  /** Each range includes the `~~` at both its ends. */
  readonly struck: readonly Range[];
}

export interface PassageSnippet extends Snippet {
  /** Where in the passage's stored text the match starts. Null when nothing matched. */
  readonly matchedAt: number | null;
  /** The label of the note that the match is in. Empty for a match outside the notes. */
  readonly label: string;
  /** The match ends in the next passage. */
  readonly runsOn: boolean;
  /** Every match is in words that were pasted from the notice. */
  readonly fromNotice?: boolean;
}

/** Says whether a match in a text is in words that were pasted from the notice. */
export type IsPasted = (text: string, match: Occurrence) => boolean;

type Searched = Pick<SearchedFlow, 'text' | 'struck' | 'turn' | 'occurrences'>;

/** Returns the occurrence whose snippet would show the most terms. Rare terms count for more. */
function bestOpening<Text extends Searched>(texts: readonly Text[]): { within?: Text; opening?: Occurrence } {
  const counts = new Map<Term, number>();
  for (const { occurrences } of texts)
    for (const { term } of occurrences) counts.set(term, (counts.get(term) ?? 0) + 1);
  const earliest = texts.find(({ occurrences }) => occurrences.length > 0) ?? texts[0];
  let best = { within: earliest, opening: earliest?.occurrences[0], score: 0 };
  for (const within of counts.size > 1 ? texts : []) {
    const { occurrences } = within;
    for (const [first, opening] of occurrences.entries()) {
      const reach = opening.start + SNIPPET_CHARACTERS - LEAD_CHARACTERS;
      const seen = new Set([opening.term]);
      for (let at = first + 1; at < occurrences.length && occurrences[at]!.end <= reach; at++) {
        seen.add(occurrences[at]!.term);
      }
      let score = 0;
      for (const term of seen) score += 1 + 1 / counts.get(term)!;
      if (score > best.score) best = { within, opening, score };
    }
  }
  return best;
}

/** Moves a cut outwards to the nearest space. If no space is near, it only avoids splitting a surrogate pair. */
function cutNear(text: string, position: number, direction: 1 | -1): number {
  for (let steps = 0; steps < LONGEST_WORD_KEPT_WHOLE; steps++) {
    const at = position + steps * direction;
    if (at <= 0 || at >= text.length) return Math.min(Math.max(at, 0), text.length);
    if (/\s/.test(text[at]!)) return at;
  }
  return /[\udc00-\udfff]/.test(text[position]!) ? position + direction : position;
}

/** Copies a part of a text as one line, and moves the ranges to their places in that line. */
function lineOf(
  whole: string,
  [from, to]: Range,
  matches: readonly Range[],
  strikes: readonly Range[],
): Snippet {
  let [text, copied] = [/\S/.test(whole.slice(0, from)) ? ELLIPSIS : '', from];
  const highlights: [number, number][] = [];
  const struck: [number, number][] = [];
  const shownStrikes = strikes.filter(([start, end]) => Math.max(start, from) < Math.min(end, to));
  type Edge = readonly [at: number, write: () => unknown];
  // The sort is stable, so edges at one offset keep this order, and a highlight lies within the `~~`.
  const edges = [
    ...matches.map(([, end]): Edge => [end, () => (highlights.at(-1)![1] = text.length)]),
    ...shownStrikes.map(([, end]): Edge => [
      Math.min(end, to),
      () => (struck.at(-1)![1] = (text += STRIKE).length),
    ]),
    ...shownStrikes.map(([start]): Edge => [
      Math.max(start, from),
      () => struck.push([(text += STRIKE).length - STRIKE.length, 0]),
    ]),
    ...matches.map(([start]): Edge => [start, () => highlights.push([text.length, 0])]),
  ].sort(([a], [b]) => a - b);
  for (const [at, write] of [...edges, [to, () => {}] as Edge]) {
    const piece = flattened(whole.slice(copied, at));
    text += copied === from ? piece.trimStart() : piece;
    copied = at;
    write();
  }
  return { text: text.trimEnd() + (/\S/.test(whole.slice(to)) ? ELLIPSIS : ''), highlights, struck };
}

function snippetAround(
  { text, struck, turn, occurrences }: Searched,
  opening: Occurrence | undefined,
): Snippet {
  const from = cutNear(text, opening ? opening.start - LEAD_CHARACTERS : text.search(/\S/) - 1, -1);
  const reach = cutNear(text, Math.max(from + SNIPPET_CHARACTERS, opening?.end ?? 0), 1);
  // The next page's words are shown only when the citation names that page too.
  const to = opening && opening.end > turn ? reach : Math.min(reach, turn);
  const matches = rangesOf(occurrences.filter(({ start, end }) => start >= from && end <= to));
  return lineOf(text, [from, to], matches, struck);
}

/** Returns a snippet of a text that has no structure, such as a title. */
export function snippetOf(text: string, terms: readonly Term[]): Snippet {
  const searched = { text, struck: [], turn: text.length, occurrences: occurrencesIn(text, terms) };
  return snippetAround(searched, bestOpening([searched]).opening);
}

const UNPLACED = { matchedAt: null, label: '', runsOn: false } as const;

/** Shows a match in the writer's own words if there is one. Pass the next passage too if `needsNext` says so. */
export function snippetOfPassage(
  passage: Passage,
  next: Passage | undefined,
  terms: readonly Term[],
  isPasted: IsPasted = () => false,
): PassageSnippet {
  const flows = searchFlows(passage, next, terms);
  const ownMatches = (flow: SearchedFlow): SearchedFlow => ({
    ...flow,
    occurrences: flow.occurrences.filter((match) => !isPasted(flow.text, match)),
  });
  const best = bestOpening(flows);
  const own =
    best.opening && isPasted(best.within!.text, best.opening) ? bestOpening(flows.map(ownMatches)) : best;
  const { within, opening } = own.opening ? own : best;
  if (!within) return { ...snippetOf('', []), ...UNPLACED };
  const snippet = snippetAround(within, opening);
  if (!opening) return { ...snippet, ...UNPLACED };
  const { flow, turn } = within;
  return {
    ...snippet,
    matchedAt: storedOffset(flow, opening.start),
    label: flow.label,
    runsOn: opening.end > turn,
    ...(!own.opening && { fromNotice: true }),
  };
}

/** Returns a snippet of one part of a passage, which counts as matched even if it has none of the terms. */
export function snippetWithin(passage: Passage, range: Range, terms: readonly Term[]): PassageSnippet {
  const parts = flowsOf(passage).flatMap((flow) => {
    const [start, end] = [plainOffset(flow, range[0]), plainOffset(flow, range[1])];
    const text = flow.text.slice(start, end);
    const struck = flow.struck.map(([from, to]): Range => [from - start, to - start]);
    return /\S/.test(text)
      ? { flow, start, text, struck, turn: text.length, occurrences: occurrencesIn(text, terms) }
      : [];
  });
  const { within, opening } = bestOpening(parts);
  if (!within) return { ...snippetOf('', []), ...UNPLACED };
  const { flow, start, text } = within;
  const matchedAt = storedOffset(flow, start + (opening?.start ?? text.search(/\S/)));
  return { ...snippetAround(within, opening), matchedAt, label: flow.label, runsOn: false };
}
