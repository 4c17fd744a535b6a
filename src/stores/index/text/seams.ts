// A seam is the few words on each side of a page break that a paragraph runs over. It is indexed with the earlier
// page, in a spelling of its own, so that only a phrase that crosses the break can match it.

import type { Phrase } from '../../../../rules/language/phrase.ts';

/** How many words a seam has on each side of the break. */
export const SEAM_WORDS = 8;

// No text folds to this character.
const SEAM = '¦';

/** The two words that meet at the break become one word, which is rare, and so is quick to look up. */
export function seamOf(before: readonly string[], after: readonly string[]): string[] {
  if (before.length === 0 || after.length === 0) return [];
  const joint = `${before.at(-1)}${SEAM}${after[0]}`;
  return [...before.slice(-SEAM_WORDS, -1), joint, ...after.slice(1, SEAM_WORDS)].map((word) => SEAM + word);
}

/** Returns a phrase that finds every page with the word in its seam before the break, and some other pages. */
export const beforeBreak = (word: string): Phrase => ({ words: [SEAM + word], prefix: true, typed: '' });

/** Returns the term that finds a phrase with a page break before the word `at`, judging by `reach` words each way. */
export function seamTerm(term: Phrase, at: number, reach: number): Phrase {
  const { words, prefix } = term;
  return {
    ...term,
    words: seamOf(words.slice(Math.max(0, at - reach), at), words.slice(at, at + reach)),
    prefix: prefix && at + reach >= words.length,
  };
}
