// Cuts a sentence into the words that subjects are made of.

import { stemmer } from 'stemmer';
import { wordsOf } from '../../../rules/language/words.ts';
import { STOP_WORDS } from './plain-words.ts';

export interface Word {
  readonly typed: string;
  /** As search folds it. */
  readonly folded: string;
  /** The singular. Empty for a word that no subject may have. */
  readonly key: string;
  readonly stem: string;
  /** What stands between it and the word before. A phrase does not run over a `stop`. */
  readonly joint: ' ' | '-' | 'stop';
}

// The choices are an address on the internet, the name of a form or a provision such as I-9 or 501(r), and a word.
const TOKEN =
  /((?<!\S)(?=\S*(?:@|:\/\/|www\.|\.(?:com|org|gov|edu|net)\b))\S+)|[A-Za-z]{1,3}-\d+[A-Za-z]?\b|\d+\([a-z]\)|[\p{L}\p{N}][\p{L}\p{N}\p{M}]*(?:['’?]\p{L}{1,2}\b)?/gu;
// A longer number may be a telephone's, a case's or a docket's.
const CODE = /^(?:[a-z]{1,5} ?\d{1,3}[a-z]?|\d{3,4} ?[a-z])$/;
const LETTERS = /^[\p{L}\p{M}]{3,30}$/u;
const ADVERB = /(?<!fami|supp|assemb|monopo|elder|anoma|f|ita|^r?al)ly$/;

function singularOf(word: string): string {
  if (/^(?:children|women|men)$/.test(word)) return word.replace('ren', '').replace('en', 'an');
  if (word.length < 4 || /(?:ss|us|is|ics|species|series)$/.test(word)) return word;
  if (word.endsWith('ies')) return `${word.slice(0, -3)}y`;
  return word.replace(/(?<=ss|x|ch|sh)es$|s$/, '');
}

function keyOf(folded: string): string {
  if (CODE.test(folded)) return folded.replace(' ', '');
  return LETTERS.test(folded) && !STOP_WORDS.has(folded) && !ADVERB.test(folded) ? singularOf(folded) : '';
}

/** Reads each spelling once. Sentences then share their words, which keeps a large sample small in memory. */
export class Lexicon {
  readonly #words = new Map<string, Word>();

  wordsIn(sentence: string): Word[] {
    let end = 0;
    // The sentence is copied, because a slice of a text keeps the whole text in memory.
    return Array.from(Buffer.from(sentence).toString().matchAll(TOKEN), ({ 0: typed, 1: address, index }) => {
      const between = sentence.slice(end, index);
      end = index + typed.length;
      return this.#wordOf(address ? '' : typed, between === ' ' || between === '-' ? between : 'stop');
    });
  }

  #wordOf(typed: string, joint: Word['joint']): Word {
    let word = this.#words.get(joint + typed);
    if (word) return word;
    const folded = wordsOf(typed).join(' ');
    const key = keyOf(folded);
    this.#words.set(joint + typed, (word = { typed, folded, key, stem: stemmer(key), joint }));
    return word;
  }
}

export const isCapitalized = ({ typed }: Word): boolean => /^\p{Lu}/u.test(typed);

/** An acronym, a code such as H-1B, or a brand such as PayPal. */
export const isCoined = ({ typed }: Word): boolean =>
  /\d|^(?!Ma?c|De|Di|La|Le|Van)\p{Lu}\p{Ll}+\p{Lu}|^\p{Lu}{3,6}s?$/u.test(typed);
