// Turns a passage's words into the terms that learning weighs: stems, and pairs of neighboring stems.

import { stemmer } from 'stemmer';
import { hashOfText, scramble } from '../groups/phrases.ts';

/** A passage's distinct terms, in ascending order. A term is a hash, whose lowest bit is set for a pair. */
export interface Terms {
  readonly hashes: Int32Array;
  readonly counts: Uint16Array;
}

// Negations and "should" are not listed, because they tell a position.
const STOP_WORDS = new Set(
  `a about above after again all also am an and any are as at be because been before being between both but by can could
  did do does during each for from had has have he her here him his how i if in into is it its just may me might more
  most my of on once only or other our out over own s same shall she so some such t than that the their them then there
  these they this those through to too under until up us very was we were what when where which while who whom why will
  with would you your`.split(/\s+/),
);

// These stop words tell a personal statement from a question or an analysis. Each is a term, but is in no pair.
const VOICE_WORDS = new Set('i me my we our you your will would what how why'.split(' '));

const NO_TERM = -1;
// V8 keeps a number of this size in a Map without allocating.
const STEM_BITS = 0x3fff_fffe;
const MOST_REMEMBERED = 200_000;
const LONGEST_STEMMED = 40;
// A passage tends to open with its subject, so its first stems count twice.
const LEADING_STEMS = 8;
const remembered = new Map<string, number>();

function stemOf(word: string): number {
  let stem = remembered.get(word);
  if (stem !== undefined) return stem;
  if (word.length > LONGEST_STEMMED) return NO_TERM;
  if (remembered.size === MOST_REMEMBERED) remembered.clear();
  stem = STOP_WORDS.has(word) ? NO_TERM : scramble(hashOfText(stemmer(word))) & STEM_BITS;
  // The word is copied, because a slice of a text keeps the whole text in memory.
  remembered.set(Buffer.from(word).toString(), stem);
  return stem;
}

export const isPair = (hash: number): boolean => (hash & 1) === 1;

/** Takes words as the index folds them. */
export function termsOf(words: readonly string[]): Terms {
  const all = new Int32Array(2 * words.length + LEADING_STEMS);
  let [length, stems, previous] = [0, 0, NO_TERM];
  for (const word of words) {
    const stem = stemOf(word);
    if (stem === NO_TERM) {
      if (VOICE_WORDS.has(word)) all[length++] = scramble(hashOfText(word)) & STEM_BITS;
      continue;
    }
    all[length++] = stem;
    if (stems++ < LEADING_STEMS) all[length++] = stem;
    if (previous !== NO_TERM) all[length++] = (scramble(Math.imul(previous, 31) ^ stem) & STEM_BITS) | 1;
    previous = stem;
  }
  all.subarray(0, length).sort();
  const counts = new Uint16Array(length);
  let distinct = 0;
  for (let at = 0; at < length; at++) {
    if (distinct === 0 || all[at] !== all[distinct - 1]) all[distinct++] = all[at]!;
    if (counts[distinct - 1]! < 0xffff) counts[distinct - 1]!++;
  }
  return { hashes: all.subarray(0, distinct), counts: counts.subarray(0, distinct) };
}

/** Returns the share of all their terms that two passages both have. */
export function likenessOf({ hashes: one }: Terms, { hashes: other }: Terms): number {
  let shared = 0;
  for (let [here, there] = [0, 0]; here < one.length && there < other.length;) {
    const order = one[here]! - other[there]!;
    if (order === 0) shared++;
    if (order <= 0) here++;
    if (order >= 0) there++;
  }
  return shared / (one.length + other.length - shared || 1);
}
