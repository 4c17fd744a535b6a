// What review needs to know of a comment's text without reading it.

import type { Range } from '../document/plain-text.ts';
import type { IndexRows } from '../index.ts';
import { commentTextOf, type PlainComment } from '../topics/comment-text.ts';
import { wordsDigest } from '../topics/words.ts';
import { bodyOf } from './body.ts';

export interface TextFacts {
  /** A digest of all its words, which layout does not change. */
  readonly words: string;
  /** The same, without its greeting, addresses and signature. */
  readonly body: string;
  /** In characters. */
  readonly length: number;
  /** Some attachment is not held, or was not fully read. */
  readonly hasGap: boolean;
}

export interface LetterText {
  readonly plain: PlainComment;
  readonly body: Range;
}

export function letterTextOf(rows: IndexRows): LetterText {
  const plain = commentTextOf(rows);
  return { plain, body: bodyOf(plain, rows.comment?.submitter ?? null) };
}

export function textFactsOf(rows: IndexRows, { plain, body } = letterTextOf(rows)): TextFacts {
  const { length } = plain.text;
  const words = wordsDigest(plain);
  return {
    words,
    body: body[1] - body[0] === length ? words : wordsDigest(plain.text.slice(...body)),
    length,
    hasGap: rows.comment?.attachments.some(({ status }) => status !== 'ok') ?? false,
  };
}
