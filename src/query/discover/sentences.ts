// Divides a comment into sentences, and says which of them are the writer's own prose.

import { countWhile, type Range } from '../../../rules/document/plain-text.ts';
import { piecesOf } from '../../../rules/groups/prose.ts';
import { type NoticeWords, hashPhrases, hashWords } from '../../../rules/notice/words.ts';
import type { PlainComment } from '../../../rules/topics/comment-text.ts';

export interface Sentence {
  readonly start: number;
  readonly end: number;
  /** On one line. */
  readonly text: string;
  /** False for an address, a greeting, a signature, a footnote, struck wording, or a quotation of the notice. */
  readonly isProse: boolean;
}

/** In characters. What runs longer is a table or a list. */
export const LONGEST_SENTENCE = 1000;
const WORDS_PER_PHRASE = 4;
/** Mail servers add these. */
const DISCLAIMER =
  /intended (?:only |solely )?(?:recipient|for the (?:sole )?use)|received this \S+ (?:\S+ )?in error|\bthis (?:e-?mail|message|communication|transmission)\b.{0,80}\b(?:confidential|privileged|prohibited|virus)/i;
const SPACE = /\s/;

/** The ranges are in order, and apart. */
export function overlaps(ranges: readonly Range[], { start, end }: Pick<Sentence, 'start' | 'end'>): boolean {
  const next = ranges[countWhile(ranges, ([, to]) => to <= start)];
  return next !== undefined && next[0] < end;
}

export function sentencesIn(plain: PlainComment, notice: NoticeWords): Sentence[] {
  const { text: whole, paragraphs, struck } = plain;
  const notes = paragraphs.filter(({ kind }) => kind === 'note').map(({ start, end }): Range => [start, end]);
  const unowned = [notes, struck, notice.pastedIn(whole)];
  return plain.flows.flatMap(([from, to]) => {
    let at = from;
    return piecesOf(whole.slice(from, to)).map(({ text, isProse }): Sentence => {
      // A piece differs from the comment's text only in its white space.
      while (at < to && SPACE.test(whole[at]!)) at++;
      const start = at;
      for (let left = text.replaceAll(' ', '').length; left > 0 && at < to; at++)
        if (!SPACE.test(whole[at]!)) left--;
      const place = { start, end: at };
      const isOwn = !DISCLAIMER.test(text) && !unowned.some((ranges) => overlaps(ranges, place));
      return { ...place, text, isProse: isProse && isOwn };
    });
  });
}

/** Remembers what has been said, so that a copy is known even with a few words changed. */
export class Wording {
  readonly #phrases = new Set<number>();

  /** Returns the sentences of which at least half the words are in no phrase that was added earlier, and adds all. */
  add(sentences: readonly Sentence[]): Sentence[] {
    const read = sentences.map((sentence) => {
      const words = hashWords(sentence.text);
      const { length } = words.hashes;
      const span = Math.max(1, Math.min(WORDS_PER_PHRASE, length));
      const phrases = hashPhrases(words, span);
      const isCopied = new Uint8Array(length);
      for (const [at, phrase] of phrases.entries())
        if (this.#phrases.has(phrase)) isCopied.fill(1, at, at + span);
      return { sentence, phrases, isNew: 2 * isCopied.reduce((sum, one) => sum + one, 0) <= length };
    });
    for (const { phrases } of read) for (const phrase of phrases) this.#phrases.add(phrase);
    return read.filter(({ isNew }) => isNew).map(({ sentence }) => sentence);
  }
}
