// Finds a notice's own words in another text, whatever their case, punctuation and layout.

import { runningTextOf } from '../document/flows.ts';
import type { Range } from '../document/plain-text.ts';
import type { Passage } from '../passages.ts';

// Texts are compared by every run of this many words.
const PHRASE_WORDS = 6;
// A shorter run is often a stock phrase, such as "section 501(r) of the Internal Revenue Code".
const LEAST_PASTED_WORDS = 12;
// V8 keeps a number of 30 bits out of the heap.
const SMALL = 2 ** 30 - 1;
const LABEL =
  /^[^\p{L}\p{N}]*(?:(?:question|q|issue(?= \d))\W{0,3})?(?:(?:\d{1,3}|[a-z]|[ivx]{2,5})[.):(]+\s*){0,4}\W*/iu;
const WORD = /[\p{L}\p{N}]/u;

export interface Words {
  readonly hashes: readonly number[];
  readonly starts: readonly number[];
  readonly ends: readonly number[];
}

/** Reads character codes, because a pattern would take five times as long on every comment. */
export function hashWords(text: string): Words {
  const [hashes, starts, ends]: [number[], number[], number[]] = [[], [], []];
  let [hash, start] = [0, -1];
  for (let at = 0; at <= text.length; at++) {
    const code = at < text.length ? text.charCodeAt(at) : 0;
    const lower = code | 32;
    if ((lower >= 97 && lower <= 122) || (code >= 48 && code <= 57) || (code >= 0xc0 && code < 0x2000)) {
      if (start < 0) [hash, start] = [0, at];
      hash = Math.imul(hash ^ lower, 0x01000193) + 1;
    } else if (start >= 0) {
      hashes.push(hash & SMALL);
      starts.push(start);
      ends.push(at);
      start = -1;
    }
  }
  return { hashes, starts, ends };
}

/** Returns a hash of each run of `length` words. */
export function hashPhrases({ hashes }: Words, length: number): number[] {
  const phrases: number[] = [];
  for (let first = 0; first + length <= hashes.length; first++) {
    let hash = 0;
    for (let at = first; at < first + length; at++)
      hash = Math.imul(hash ^ (hash >>> 15), 0x2c1b3c6d) ^ hashes[at]!;
    phrases.push(hash & SMALL);
  }
  return phrases;
}

/** Words that a text shares with the notice, in a row. */
export interface SharedRun<Part> {
  readonly start: number;
  readonly end: number;
  readonly words: number;
  /** The part of the notice that most of the run is in, and in no other. */
  readonly part: Part | undefined;
}

/** Returns the length of a label that opens a text, such as "Q6(i). " or a bullet. */
export const labelLength = (text: string): number => LABEL.exec(text)![0].length;

function commonest<Part>(parts: readonly (Part | null | undefined)[]): Part | undefined {
  const counts = new Map<Part, number>();
  for (const part of parts) if (part) counts.set(part, (counts.get(part) ?? 0) + 1);
  return [...counts].find(([, count]) => count * 2 > parts.length)?.[0];
}

export class NoticeWords<Part = never> {
  /** Null stands for a phrase that is in no part, or in several. */
  readonly #phrases = new Map<number, Part | null>();

  add(text: string, part: Part | null = null): this {
    for (const phrase of hashPhrases(hashWords(text), PHRASE_WORDS)) {
      const known = this.#phrases.get(phrase);
      this.#phrases.set(phrase, known === undefined || known === part ? part : null);
    }
    return this;
  }

  runsIn(text: string): SharedRun<Part>[] {
    if (this.#phrases.size === 0) return [];
    const words = hashWords(text);
    const found = hashPhrases(words, PHRASE_WORDS).map((phrase) => this.#phrases.get(phrase));
    const runs: SharedRun<Part>[] = [];
    for (let first = 0; first < found.length; first++) {
      if (found[first] === undefined) continue;
      let next = first + 1;
      while (found[next] !== undefined) next++;
      const last = next + PHRASE_WORDS - 2;
      const part = commonest(found.slice(first, next));
      runs.push({ start: words.starts[first]!, end: words.ends[last]!, words: last - first + 1, part });
      first = next;
    }
    return runs;
  }

  /** Returns the ranges of a text that are pasted from the notice: each long run, and each that fills its line. */
  pastedIn(text: string): Range[] {
    const ranges: [number, number][] = [];
    for (const { start, end, words } of this.runsIn(text)) {
      if (words < LEAST_PASTED_WORDS && !fillsLine(text, start, end)) continue;
      const last = ranges.at(-1);
      if (last && isBlank(text.slice(last[1], start))) last[1] = end;
      else ranges.push([start, end]);
    }
    return ranges;
  }
}

export function wordsOfNotices(notices: readonly { readonly passages: readonly Passage[] }[]): NoticeWords {
  const words = new NoticeWords();
  for (const { passages } of notices) words.add(runningTextOf(passages));
  return words;
}

/**
 * Returns what is left of a passage without the pasted sentences that open it, or undefined if the writer added
 * nothing. A quotation inside the writer's own sentence stays.
 */
export function ownPartOf(text: string, [first]: readonly Range[]): Range | undefined {
  if (!first || !isBlank(text.slice(0, first[0]))) return [0, text.length];
  if (!WORD.test(text.slice(first[1]))) return undefined;
  const sentenceEnd = /^[)\]”"’']*[.?!:][)\]”"’']*\s+/.exec(text.slice(first[1]));
  return [sentenceEnd ? first[1] + sentenceEnd[0].length : 0, text.length];
}

/** The text has no word, other than a label. */
const isBlank = (text: string): boolean =>
  labelLength(text) === text.length || /^\W*(?:question|q)?\W*\d*\W*$/i.test(text);

// A label and the punctuation around it are shorter than this.
const MARGIN = 40;

function fillsLine(text: string, start: number, end: number): boolean {
  const before = text.slice(Math.max(0, start - MARGIN), start);
  const after = text.slice(end, end + MARGIN).split('\n')[0]!;
  return !WORD.test(after) && isBlank(before.slice(before.lastIndexOf('\n') + 1));
}
