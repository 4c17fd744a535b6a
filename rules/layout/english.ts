// Looks a word up in a list of English words, by bisecting the sorted file as it is.

import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';

const LINE_FEED = 10;

// In the command line's script, an `import` would not find the default export of an ES module.
const { default: wordListPath } = createRequire(import.meta.url)('word-list') as { default: string };
const words = readFileSync(wordListPath);

/** Expects lower case. */
export function isEnglishWord(word: string): boolean {
  let low = 0;
  let high = words.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    let start = middle;
    while (start > 0 && words[start - 1] !== LINE_FEED) start--;
    let alike = 0;
    while (alike < word.length && words[start + alike] === word.charCodeAt(alike)) alike++;
    // A line feed sorts before any letter, and so stands for the end of either word.
    const order =
      (words[start + alike] ?? LINE_FEED) - (alike < word.length ? word.charCodeAt(alike) : LINE_FEED);
    if (order === 0) return true;
    if (order < 0) low = middle + 1;
    else high = start;
  }
  return false;
}
