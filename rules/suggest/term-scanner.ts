// Finds the terms of many queries in one pass over a comment's words. The words alone settle a word or a phrase.
// Any other term is confirmed as search confirms it, and only where its words occur.

import { asAmended } from '../document/flows.ts';
import { countWhile, type Range } from '../document/plain-text.ts';
import { amendedOccurrences } from '../language/occurrences.ts';
import { type Term, type Wording, wordingsIn } from '../language/query.ts';
import { SearchedText } from '../language/term-places.ts';
import type { SuggestedText } from './suggester.ts';

/** The terms that start in a paragraph, each with the number of the last paragraph that it runs into. */
export type TermsInParagraph = Map<Term, number>;

type OnFound = (term: Term, first: number, last: number) => void;

/** The numbers of a flow's first paragraph, and of the one after its last. */
type Paragraphs = readonly [from: number, to: number];

// This is more than the vocabulary of most dockets, and bounds the memory for the rest.
const MOST_WORDS_REMEMBERED = 100_000;
const NONE: readonly Wording[] = [];

const isSettledByWords = (term: Term): boolean =>
  term.kind === 'wording' && term.words.length > 0 && !term.opensSum && !term.closesSum;

const fits = ({ words, prefix }: Wording, at: number, word: string): boolean =>
  prefix && at === words.length - 1 ? word.startsWith(words[at]!) : word === words[at];

const mayOccur = (term: Term, present: ReadonlySet<Wording>): boolean =>
  term.kind === 'wording'
    ? term.words.length === 0 || present.has(term)
    : term.sides.every((side) => side.some((inner) => mayOccur(inner, present)));

/** Returns the paragraph in which a wording ends, given where its first word is. Returns -1 if the rest do not follow. */
function endOf(
  wording: Wording,
  words: SuggestedText['words'],
  first: number,
  at: number,
  to: number,
): number {
  let paragraph = first;
  for (let matched = 1; matched < wording.words.length; matched++) {
    for (at++; at >= words[paragraph]!.length; at = 0) if (++paragraph === to) return -1;
    if (!fits(wording, matched, words[paragraph]![at]!)) return -1;
  }
  return paragraph;
}

export class TermScanner {
  readonly #terms: readonly Term[];
  readonly #settled: ReadonlySet<Term>;
  readonly #toConfirm: readonly Term[];
  readonly #byFirstWord = new Map<string, Wording[]>();
  /** The wordings that are one word's beginning. */
  readonly #prefixes: Wording[] = [];
  readonly #remembered = new Map<string, readonly Wording[]>();

  constructor(terms: readonly Term[]) {
    this.#terms = terms;
    this.#settled = new Set(terms.filter(isSettledByWords));
    this.#toConfirm = terms.filter((term) => !isSettledByWords(term));
    for (const wording of terms.flatMap(wordingsIn)) {
      const [first] = wording.words;
      if (wording.prefix && wording.words.length === 1) this.#prefixes.push(wording);
      else if (first) this.#byFirstWord.set(first, [...(this.#byFirstWord.get(first) ?? []), wording]);
    }
  }

  /** Returns an entry for each paragraph, which is undefined if no term starts there. */
  scan(text: SuggestedText): (TermsInParagraph | undefined)[] {
    const { flows, paragraphs } = text.comment;
    const found = paragraphs.map((): TermsInParagraph | undefined => undefined);
    const onFound: OnFound = (term, first, last) => {
      const terms = (found[first] ??= new Map());
      terms.set(term, Math.max(last, terms.get(term) ?? 0));
    };
    const before = (offset: number): number => countWhile(paragraphs, ({ start }) => start < offset);
    for (const flow of flows) {
      const own: Paragraphs = [before(flow[0]), before(flow[1])];
      const present = this.#scanWords(text, own, onFound);
      const candidates = this.#toConfirm.filter((term) => mayOccur(term, present));
      this.#confirm(text, flow, own, candidates, onFound);
    }
    return found;
  }

  #startingWith(word: string): readonly Wording[] {
    let wordings = this.#remembered.get(word);
    if (wordings) return wordings;
    if (this.#remembered.size === MOST_WORDS_REMEMBERED) this.#remembered.clear();
    wordings = [
      ...(this.#byFirstWord.get(word) ?? []),
      ...this.#prefixes.filter((one) => fits(one, 0, word)),
    ];
    if (wordings.length === 0) wordings = NONE;
    // The word is copied, because a slice of a text keeps the whole text in memory.
    this.#remembered.set(Buffer.from(word, 'utf16le').toString('utf16le'), wordings);
    return wordings;
  }

  /** Returns the wordings that the flow has, but that settle no term. */
  #scanWords({ words }: SuggestedText, [from, to]: Paragraphs, onFound: OnFound): Set<Wording> {
    const present = new Set<Wording>();
    for (let paragraph = from; paragraph < to; paragraph++) {
      const own = words[paragraph]!;
      for (let at = 0; at < own.length; at++) {
        const wordings = this.#startingWith(own[at]!);
        if (wordings === NONE) continue;
        for (const wording of wordings) {
          const last = endOf(wording, words, paragraph, at, to);
          if (last < 0) continue;
          if (this.#settled.has(wording)) onFound(wording, paragraph, last);
          else present.add(wording);
        }
      }
    }
    return present;
  }

  /** Also finds the terms that the flow has only once its struck wording is left out. */
  #confirm(
    { comment }: SuggestedText,
    [start, end]: Range,
    own: Paragraphs,
    candidates: readonly Term[],
    onFound: OnFound,
  ): void {
    const struckBefore = (offset: number): number => countWhile(comment.struck, ([from]) => from < offset);
    const struck = comment.struck
      .slice(struckBefore(start), struckBefore(end))
      .map(([from, to]): Range => [from - start, to - start]);
    if (own[0] === own[1] || (candidates.length === 0 && struck.length === 0)) return;

    const text = comment.text.slice(start, end);
    const starts = comment.paragraphs.slice(...own).map((paragraph) => paragraph.start - start);
    const paragraphAt = (offset: number): number => own[0] + countWhile(starts, (at) => at <= offset) - 1;
    const note = (term: Term, from: number, to: number): void =>
      onFound(term, paragraphAt(from), paragraphAt(to - 1));
    const searched = new SearchedText(text, () => starts);
    for (const term of candidates) {
      if (term.kind === 'wording' && term.words.length === 0) {
        // Search stops at the first place of a term that is all punctuation.
        for (let at = text.indexOf(term.typed); at >= 0; at = text.indexOf(term.typed, at + 1))
          note(term, at, at + term.typed.length);
      } else {
        for (const place of searched.placesOf(term)) note(term, place.opening, place.end);
      }
    }
    if (struck.length === 0) return;
    for (const found of amendedOccurrences(asAmended({ text, struck }), text.length, this.#terms))
      note(found.term, found.start, found.end);
  }
}
