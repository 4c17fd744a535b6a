// Finds the words with which a form letter opens. One sender's name and address tell nothing of the letter, and a
// report may be published.

import { piecesOf } from './prose.ts';

const SEARCHED_CHARACTERS = 4000;
/** A shorter sentence is more likely a cover note, or a line that OCR misread. */
const FEWEST_WORDS = 6;
/** An e-mail address, or a state with its ZIP code. */
const CONTACT = /\S@\S|\b[A-Z]{2},? \d{5}\b/;

/** Returns the first run of sentences on one line, or the start of a text that has none. */
export function openingOf(letter: string): string {
  const start = letter.slice(0, SEARCHED_CHARACTERS);
  const sentences = piecesOf(start).map(({ text, isProse }) => (isProse && !CONTACT.test(text) ? text : ''));
  let first = sentences.findIndex((text) => text.split(' ').length >= FEWEST_WORDS);
  if (first < 0) return start.replaceAll(/\s+/g, ' ').trim();
  const end = sentences.indexOf('', first);
  while (sentences[first - 1]) first -= 1;
  return sentences.slice(first, end < 0 ? undefined : end).join(' ');
}
