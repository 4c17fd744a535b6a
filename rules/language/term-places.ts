// Finds where a term is in one text. Matching and highlights both ask here, so they cannot disagree.

import { sentencesOf } from '../document/sentences.ts';
import { firstFrom } from './first-from.ts';
import { type Proximity, type Term, withForms, type Wording } from './query.ts';
import { type LocatedWord, locateWords } from './words.ts';

export interface TermPlace {
  readonly start: number;
  readonly end: number;
  /** The numbers of its first and last words in the text. */
  readonly first: number;
  readonly last: number;
  /** Where the match that it is part of starts. For a proximity, that may be at an earlier partner. */
  readonly opening: number;
}

const ENDS_IN_NUMBER = /^\d[,.]$/;
// Cents of zero leave a sum as it is.
const NUMBER_GOES_ON = /^(?:,\d{3}(?!\d)|\.0*[1-9])/;

const byStart = (a: TermPlace, b: TermPlace): number => a.start - b.start;

export class SearchedText {
  readonly #text: string;
  readonly #paragraphStarts: () => readonly number[];
  readonly #starts: Partial<Record<'sentence' | 'paragraph', Float64Array>> = {};
  #located: readonly LocatedWord[] | undefined;

  /** By default the text is one paragraph. */
  constructor(text: string, paragraphStarts: () => readonly number[] = () => [0]) {
    this.#text = text;
    this.#paragraphStarts = paragraphStarts;
  }

  /** Returns the places in order. Those of a proximity are the words and phrases that have a partner. */
  placesOf(term: Term): TermPlace[] {
    if (term.kind === 'wording') {
      return withForms(term)
        .flatMap((form) => this.#placesOfWording(form))
        .sort(byStart);
    }
    const [one, other] = term.sides.map((side) =>
      side.flatMap((inner) => this.placesOf(inner)).sort(byStart),
    );
    if (!one?.length || !other?.length) return [];
    return [...this.#partnered(one, other, term), ...this.#partnered(other, one, term)].sort(byStart);
  }

  #placesOfWording({ words, prefix, typed, opensSum, closesSum }: Wording): TermPlace[] {
    const text = this.#text;
    if (words.length === 0) {
      const start = text.indexOf(typed);
      return start < 0 ? [] : [{ start, end: start + typed.length, first: 0, last: 0, opening: start }];
    }
    const located = (this.#located ??= locateWords(text));
    const more = words.length - 1;
    const found: TermPlace[] = [];
    for (let first = 0; first + more < located.length; first++) {
      let matched = 0;
      while (matched < more && located[first + matched]!.word === words[matched]) matched++;
      const { word, end } = located[first + more]!;
      if (matched < more || !(prefix ? word.startsWith(words[more]!) : word === words[more])) continue;
      const { start } = located[first]!;
      if (opensSum && ENDS_IN_NUMBER.test(text.slice(Math.max(0, start - 2), start))) continue;
      if (closesSum && NUMBER_GOES_ON.test(text.slice(end, end + 8))) continue;
      found.push({ start, end, first, last: first + more, opening: start });
    }
    return found;
  }

  /** Returns the places that are near one of the others. A word is not near itself. */
  #partnered(places: readonly TermPlace[], others: readonly TermPlace[], { within }: Proximity): TermPlace[] {
    const reach = typeof within === 'number' ? within + 1 : 0;
    const extentOf = ({ start, end, first, last }: TermPlace): [number, number] =>
      typeof within === 'number'
        ? [first, last]
        : [this.#numberOf(within, start), this.#numberOf(within, end - 1)];
    const extents = others.map(extentOf);
    let passed = 0;
    return places.flatMap((place) => {
      const [from, to] = extentOf(place);
      while (passed < others.length && extents[passed]![1] < from - reach) passed++;
      for (let at = passed; at < others.length && extents[at]![0] <= to + reach; at++) {
        const { first, last, opening } = others[at]!;
        if (extents[at]![1] >= from - reach && (last < place.first || first > place.last))
          return { ...place, opening: Math.min(opening, place.opening) };
      }
      return [];
    });
  }

  #numberOf(unit: 'sentence' | 'paragraph', offset: number): number {
    return firstFrom((this.#starts[unit] ??= Float64Array.from(this.#startsOf(unit))), offset + 1);
  }

  #startsOf(unit: 'sentence' | 'paragraph'): readonly number[] {
    const paragraphs = this.#paragraphStarts();
    if (unit === 'paragraph') return paragraphs;
    return paragraphs.flatMap((from, at) =>
      sentencesOf(this.#text.slice(from, paragraphs[at + 1])).map(({ start }) => from + start),
    );
  }
}
