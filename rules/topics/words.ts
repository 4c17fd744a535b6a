// The words and signs by which passages are compared. Layout is not compared, and neither are capitals.

import { createHash } from 'node:crypto';
import { type Token, tokensOf, wordKeysOf } from '../document/tokens.ts';
import type { PlainComment } from './comment-text.ts';

const BROKEN_WORD = /-(?<=\p{L}-)([^\S\n]+)(?=\p{L})/gu;
const INNER_HYPHEN = /-(?<=\p{L}-)(?=\p{L})/gu;
const WORD_JOINER = '\u2060';
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const HAS_UNSPACED = new RegExp(`[${UNSPACED}]`, 'u');
const UNSPACED_BREAK = new RegExp(`\\n(?=[${UNSPACED}])|(?<=[${UNSPACED}])\\n`, 'gu');
const UNSPACED_PART = new RegExp(`[${UNSPACED}]\\p{M}*|[^${UNSPACED}]+`, 'gu');

/** In a script that has no spaces, a passage may start at any character. */
function partsOf(text: string, token: Token): Token[] {
  return Array.from(text.slice(token.start, token.end).matchAll(UNSPACED_PART)).flatMap(
    ({ 0: part, index }) =>
      tokensOf(part).map(({ kind, key, start, end }) => ({
        kind,
        key,
        start: token.start + index + start,
        end: token.start + index + end,
      })),
  );
}

/** A hyphen between letters is dropped, because a line may have ended there. */
export function wordsIn(text: string): Token[] {
  // The padding keeps every offset, however much space follows the hyphen.
  const mended = text.replaceAll(
    BROKEN_WORD,
    (_, space: string) => `${WORD_JOINER.repeat(space.length - 1)}- `,
  );
  const tokens = tokensOf(mended);
  return (HAS_UNSPACED.test(text) ? tokens.flatMap((token) => partsOf(mended, token)) : tokens).map(
    ({ kind, key, start, end }) => ({
      kind,
      key: (key.includes('-') ? key.replaceAll(INNER_HYPHEN, '') : key).toLowerCase(),
      start,
      end,
    }),
  );
}

const known = new WeakMap<PlainComment, Token[]>();

export function wordsOfComment(comment: PlainComment): readonly Token[] {
  if (!known.has(comment)) known.set(comment, wordsIn(comment.text));
  return known.get(comment)!;
}

/** Every comment of a build is digested, so this makes no tokens. */
function keysOf(text: string): string {
  const keys = wordKeysOf(text.replaceAll(BROKEN_WORD, '-')).replaceAll(INNER_HYPHEN, '').toLowerCase();
  return HAS_UNSPACED.test(keys) ? keys.replaceAll(UNSPACED_BREAK, '') : keys;
}

/** Runs a text's words together. A text can have a passage word for word only if its letters include the passage's. */
export const lettersOf = (text: string): string => keysOf(text).replaceAll('\n', '');

/** Returns a digest that changes when a word changes or is struck out, and not when only the layout does. */
export function wordsDigest(source: PlainComment | string): string {
  const { text, struck = [] } = typeof source === 'string' ? { text: source } : source;
  const parts = [
    keysOf(text),
    keysOf(struck.map((range) => text.slice(...range)).join('\n')),
    text.match(/\p{Emoji_Presentation}/gu)?.join('') ?? '',
  ];
  return createHash('sha256').update(parts.join('\n')).digest('base64url').slice(0, 22);
}

/** Returns each index at which `wanted` starts in `tokens`. This is Knuth, Morris and Pratt's search, which takes linear time. */
export function occurrencesOf(wanted: readonly Token[], tokens: readonly Token[]): number[] {
  if (wanted.length === 0) return [];
  const fallback = [0];
  function advance(matched: number, key: string): number {
    while (matched > 0 && wanted[matched]?.key !== key) matched = fallback[matched - 1]!;
    return wanted[matched]!.key === key ? matched + 1 : 0;
  }
  for (let at = 1; at < wanted.length; at++) fallback.push(advance(fallback[at - 1]!, wanted[at]!.key));
  const found: number[] = [];
  for (let at = 0, matched = 0; at < tokens.length; at++) {
    matched = advance(matched, tokens[at]!.key);
    if (matched === wanted.length) found.push(at + 1 - matched);
  }
  return found;
}
