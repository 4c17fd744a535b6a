// Tells which part of a docket's notices a citation or a heading refers to. It never guesses between two.

import { type Citation, plainNumber } from './citations.ts';
import { flatten, lineageOf, type Notice, type Part } from './parts.ts';
import { labelLength, hashPhrases, hashWords } from './words.ts';

// A letter that repeats a question often changes some words, so the two are compared by short phrases.
const PHRASE_WORDS = 3;
const LEAST_SHARED_PHRASES = 4;
const LEAST_TITLE_WORDS = 3;
const SMALL_WORDS =
  /^(?:an?|and|are|as|at|be|by|do|does|for|from|how|if|in|is|it|of|on|or|s|should|that|the|there|to|what|which|with|would)$/;
// These say nothing of what a heading is about.
const FRAMING_WORDS =
  /^(?:propos\w+|questions?|inquir\w+|specific|comments?|solicitation|requests?|information|rfi|responses?|answers?|section|re|regarding)$/;
const STOCK_TITLE =
  /^(?:executive summary|(?:background|overview|introduction|purpose|summary|conclusion)(?: .*)?|statutory (?:authority|background)|definitions)$/;

const contentWordsOf = (text: string): string[] =>
  (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).filter((word) => !SMALL_WORDS.test(word));

const subjectOf = (title: string): string[] =>
  contentWordsOf(title).filter((word) => !FRAMING_WORDS.test(word));

export const isWithin = (part: Part, scope: Part): boolean => lineageOf(part).includes(scope);

const only = <Item>(items: readonly Item[]): Item | undefined => (items.length === 1 ? items[0] : undefined);

function partsBy<Key>(entries: Iterable<readonly [Key, Part]>): Map<Key, Part[]> {
  const groups = new Map<Key, Part[]>();
  for (const [key, part] of entries) {
    const group = groups.get(key);
    if (!group) groups.set(key, [part]);
    else if (group.at(-1) !== part) group.push(part);
  }
  return groups;
}

/** Returns the smallest part that holds all of the parts. */
function enclosing(parts: readonly Part[]): Part | undefined {
  return lineageOf(parts[0]).findLast((outer) => parts.every((part) => isWithin(part, outer)));
}

/** Returns the share of a text's terms that a part has too. */
export function likeness(text: string, part: Part): number {
  const [terms, known] = [subjectOf(text), new Set(contentWordsOf(part.text))];
  return terms.length === 0 ? 1 : terms.filter((term) => known.has(term)).length / terms.length;
}

export class Resolver {
  readonly #byNumber: ReadonlyMap<string, Part[]>;
  readonly #byPage: ReadonlyMap<string, Part[]>;
  readonly #byTitle: ReadonlyMap<string, Part[]>;
  readonly #byPhrase: ReadonlyMap<number, Part[]>;
  readonly #phraseCounts = new Map<Part, number>();
  /** Each section that has questions, with the words that tell it from the others. */
  readonly #lists: readonly (readonly [Part, readonly string[]])[];

  constructor(notices: readonly Notice[]) {
    const parts = flatten(notices.flatMap((notice) => notice.parts));
    const questions = parts.filter(({ kind }) => kind === 'question');
    const titled = parts.filter(({ kind }) => kind !== 'question');
    const numbered = partsBy(
      parts.filter(({ number }) => number).map((part) => [`${part.kind} ${plainNumber(part.number)}`, part]),
    );
    // A notice with no regulatory text may name a section of the regulations in a heading.
    const named = partsBy(
      titled.flatMap((part) =>
        Array.from(part.text.matchAll(/\d+\.\d+/g), ([number]) => [`regulation ${number}`, part] as const),
      ),
    );
    // A question is also cited through its section, as in "II(d)(5)".
    const throughSections = partsBy(
      questions.flatMap((part) => {
        const section = lineageOf(part).findLast(({ kind, number }) => kind === 'section' && number);
        return section && part.number
          ? [[`section ${plainNumber(`${section.number}.${part.number}`)}`, part] as const]
          : [];
      }),
    );
    this.#byNumber = new Map([...named, ...throughSections, ...numbered]);
    this.#byPage = partsBy(notices.flatMap(pagesOf));
    this.#byTitle = partsBy(titled.map((part) => [subjectOf(part.text).join(' '), part]));
    this.#byPhrase = partsBy(
      questions.flatMap((part) => {
        const phrases = new Set(hashPhrases(hashWords(part.text), PHRASE_WORDS));
        this.#phraseCounts.set(part, phrases.size);
        return Array.from(phrases, (phrase) => [phrase, part] as const);
      }),
    );
    const sections = new Set(questions.flatMap(lineageOf).filter(({ kind }) => kind === 'section'));
    this.#lists = Array.from(sections, (part) => [part, subjectOf(part.text)] as const).filter(
      ([, words]) => words.length > 0,
    );
  }

  /** Returns every part that has the number. */
  numbered(kind: Part['kind'], number: string): readonly Part[] {
    return this.#byNumber.get(`${kind} ${plainNumber(number)}`) ?? [];
  }

  /** Returns the one question that has the number, in the smallest section around `scope` that has any. */
  question(number: string, scope: Part | undefined): Part | undefined {
    const all = this.numbered('question', number);
    const nearest = lineageOf(scope).findLast((outer) => all.some((part) => isWithin(part, outer)));
    return only(nearest ? all.filter((part) => isWithin(part, nearest)) : all);
  }

  /** Several parts share most pages, so a page stands for the smallest part that holds all that is on it. */
  onPages({ volume, numbers }: Citation): Part | undefined {
    return enclosing(numbers.flatMap((page) => this.#byPage.get(`${volume} ${page}`) ?? []));
  }

  /** Returns the section of questions that some words name, as "CFPB" names "CFPB-Specific Questions". */
  listNamedIn(text: string): Part | undefined {
    const terms = new Set(contentWordsOf(text));
    const named = this.#lists
      .filter(([, words]) => words.every((word) => terms.has(word)))
      .map(([part]) => part);
    return only(named.filter((outer) => !named.some((part) => part !== outer && isWithin(part, outer))));
  }

  /** Returns the part whose title a heading repeats, unless any letter might have such a heading. */
  titled(heading: string): Part | undefined {
    const subject = subjectOf(
      heading.slice(labelLength(heading)).replace(/\((?:[Ss]ection|§|pp?\.|\d+ F)[^]*$/, ''),
    );
    const key = subject.join(' ');
    const part =
      subject.length >= LEAST_TITLE_WORDS && !STOCK_TITLE.test(key)
        ? only(this.#byTitle.get(key) ?? [])
        : undefined;
    if (part || !/\b(?:questions|inquiries)\b/i.test(heading)) return part;
    const list = this.listNamedIn(heading);
    const titles = new Set(lineageOf(list).flatMap(({ text }) => contentWordsOf(text)));
    return subject.filter((word) => !titles.has(word)).length <= 1 ? list : undefined;
  }

  /** Returns the question that a text repeats, in whole or in part, perhaps with some words changed. */
  repeatedIn(text: string, scope: Part | undefined): Part | undefined {
    const phrases = new Set(hashPhrases(hashWords(text), PHRASE_WORDS));
    const shared = new Map<Part, number>();
    for (const phrase of phrases)
      for (const part of this.#byPhrase.get(phrase) ?? []) shared.set(part, (shared.get(part) ?? 0) + 1);
    const most = Math.max(0, ...shared.values());
    const best = [...shared.keys()].filter((part) => shared.get(part) === most);
    const part = only(best) ?? only(best.filter((one) => scope && isWithin(one, scope)));
    const isEnough =
      part &&
      most >= Math.min(LEAST_SHARED_PHRASES, this.#phraseCounts.get(part)!) &&
      most * 2 >= phrases.size;
    return isEnough ? part : undefined;
  }
}

// Tables that are printed as pictures fill pages, but a longer leap is a misprint.
const MOST_PAGES_OF_PARAGRAPH = 200;

const pageRange = (first: number, last: number): number[] =>
  Array.from(
    { length: Math.min(Math.max(last - first, 0), MOST_PAGES_OF_PARAGRAPH) + 1 },
    (_, at) => first + at,
  );

/** The first page is left out, because a citation of it means the whole notice. */
function pagesOf({ volume, startPage, parts }: Notice): [string, Part][] {
  return flatten(parts).flatMap((part) =>
    part.lines
      .flatMap(({ page, lastPage }) => (page ? pageRange(page, lastPage ?? page) : []))
      .filter((page) => page !== startPage)
      .map((page): [string, Part] => [`${volume} ${page}`, part]),
  );
}
