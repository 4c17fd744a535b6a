// Finds a quote in a comment, word for word. Only layout is forgiven.

import { asAmended } from '../document/flows.ts';
import { countWhile, type Range } from '../document/plain-text.ts';
import type { Token } from '../document/tokens.ts';
import { flowAt, type Place, placeAt, type PlainComment } from './comment-text.ts';
import { occurrencesOf, wordsIn, wordsOfComment } from './words.ts';

const STRUCK = /\[struck: ([^\]]*)\]/g;
const NOTE_MARK = /\[\^[^\s\]]+\]/g;
const UNCOMPARED = /[^\p{L}\p{N}]/u;

function placesOf(comment: PlainComment, tokens: readonly Token[], quote: string): Place[] {
  const wanted = wordsIn(quote);
  if (!wanted.some(({ kind }) => kind === 'word')) return [];
  const { text } = comment;
  const [opening, closing] = [wanted[0]!.start, quote.length - wanted.at(-1)!.end];
  const isMark = (at: number, typed: string): boolean =>
    UNCOMPARED.test(text[at] ?? 'a') && text[at] !== '\n' && /\s/.test(text[at]!) === /\s/.test(typed);
  return occurrencesOf(wanted, tokens).flatMap((first) => {
    const last = first + wanted.length - 1;
    let [start, end] = [tokens[first]!.start, tokens[last]!.end];
    if (end > flowAt(comment, start)[1]) return [];
    // Quote marks and bullets are not compared, but those at the ends of the quote belong to the passage.
    const [lowest, highest] = [tokens[first - 1]?.end ?? 0, tokens[last + 1]?.start ?? text.length];
    for (let left = opening; left > 0 && start > lowest && isMark(start - 1, quote[left - 1]!); left--)
      start--;
    for (let left = closing; left > 0 && end < highest && isMark(end, quote.at(-left)!); left--) end++;
    return placeAt(comment, start, end);
  });
}

/**
 * Returns every place that has the quote, in reading order. The quote may keep, mark or leave out struck wording,
 * and may have the marks of notes as `combined.md` writes them.
 */
export function findQuote(comment: PlainComment, quote: string): Place[] {
  const typed = quote.trim();
  const bare = typed.replaceAll(STRUCK, '$1').replaceAll(NOTE_MARK, '').replaceAll('~~', '');
  for (const isAmended of comment.struck.length > 0 ? [false, true] : [false]) {
    const tokens = isAmended ? wordsIn(asAmended(comment)) : wordsOfComment(comment);
    for (const form of new Set([typed, bare, bare.replaceAll(/\s+/g, ' ')])) {
      const places = placesOf(comment, tokens, form);
      if (places.length > 0) return places;
    }
  }
  return [];
}

/** Widens a selection that starts or ends inside a word, and trims its white space. */
export function wholeWordsAt(comment: PlainComment, start: number, end: number): Range {
  const tokens = wordsOfComment(comment);
  const selected = comment.text.slice(start, end);
  const [from, to] = [
    start + selected.length - selected.trimStart().length,
    start + selected.trimEnd().length,
  ];
  const first = tokens[countWhile(tokens, (token) => token.end <= from)];
  const last = tokens[countWhile(tokens, (token) => token.start < to) - 1];
  return [Math.min(from, first?.start ?? from), Math.max(to, last?.end ?? to)];
}
