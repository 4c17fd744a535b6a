// Finds what a writer added to a form letter: the sentences whose phrases the other copies lack.

import { phrasesOf, WORDS_PER_PHRASE, wordsIn } from '../../../rules/groups/phrases.ts';
import { type Piece, piecesOf, STANCE_WORD } from '../../../rules/groups/prose.ts';

export interface Changes {
  /** The writer's own passages, in whole sentences and in order. Addresses, greetings and signatures are left out. */
  readonly added: readonly string[];
  /** Some sentence of the form letter has a few words changed, too few to count as an addition. */
  readonly reworded: boolean;
  /** The comment has lines of its own that are not prose, such as a name or an address. */
  readonly otherLines: boolean;
  /** How much of the form letter the comment has, from 0 to 1. */
  readonly letterShare: number;
}

export interface Difference extends Changes {
  /** Attachments that are not fully read. The writer may have added anything there. */
  readonly unreadFiles: number;
}

/** A sentence of the form letter becomes the writer's own with this many words that the letter never uses. */
const FEWEST_NEW_WORDS = 3;

export class FormLetter {
  /** The phrases that are nobody's own: a third of the copies have them, and at least two. */
  readonly #shared = new Set<number>();
  /** The phrases that most copies have. */
  readonly #core = new Set<number>();
  readonly #words = new Set<string>();

  /** A single copy is taken to be the form letter itself. */
  constructor(copies: readonly string[]) {
    const fewest = Math.max(Math.min(2, copies.length), copies.length / 3);
    const split = copies.map(wordsIn).map((words) => ({ words, phrases: phrasesOf(words) }));
    const counts = new Map<number, number>();
    for (const { phrases } of split) {
      for (const phrase of new Set(phrases)) counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
    }
    for (const [phrase, count] of counts) {
      if (count >= fewest) this.#shared.add(phrase);
      if (2 * count > copies.length) this.#core.add(phrase);
    }
    for (const { words, phrases } of split) {
      const isCopied = this.#copiedWords(phrases, words.length);
      for (const [at, word] of words.entries()) if (isCopied[at]) this.#words.add(word);
    }
  }

  changesIn(text: string): Changes {
    const sentences = piecesOf(text).map((sentence) => ({ ...sentence, words: wordsIn(sentence.text) }));
    const allWords = sentences.flatMap(({ words }) => words);
    const phrases = phrasesOf(allWords);
    const isCopied = this.#copiedWords(phrases, allWords.length);
    const passages: string[][] = [];
    let [start, reworded, otherLines, followsOwn] = [0, false, false, false];
    for (const sentence of sentences) {
      const uncopied = sentence.words.filter((_, at) => !isCopied[start + at]);
      const isOwn = this.#isOwn(sentence, uncopied);
      if (isOwn && followsOwn) passages.at(-1)!.push(sentence.text);
      else if (isOwn) passages.push([sentence.text]);
      // A phrase that the letter lacks also shows where a word was taken out.
      else if (sentence.isProse) reworded ||= phrasesOf(sentence.words).some((one) => !this.#shared.has(one));
      else otherLines ||= uncopied.length > 0 && this.#shared.size > 0;
      followsOwn = isOwn;
      start += sentence.words.length;
    }
    const kept = new Set(phrases.filter((phrase) => this.#core.has(phrase))).size;
    return {
      // A letter that was both typed in and attached has each passage twice.
      added: [...new Set(passages.map((passage) => passage.join(' ')))],
      reworded,
      otherLines,
      letterShare: this.#core.size > 0 ? Math.round((100 * kept) / this.#core.size) / 100 : 1,
    };
  }

  #copiedWords(phrases: readonly number[], words: number): Uint8Array {
    const isCopied = new Uint8Array(words);
    phrases.forEach((phrase, at) => {
      if (this.#shared.has(phrase)) isCopied.fill(1, at, at + WORDS_PER_PHRASE);
    });
    return isCopied;
  }

  #isOwn({ isProse, words }: Piece & { words: readonly string[] }, uncopied: readonly string[]): boolean {
    // A letter too short for one phrase has only copies with the same words.
    if (!isProse || this.#shared.size === 0) return false;
    if (uncopied.length >= 2 && 2 * uncopied.length > words.length) return true;
    if (uncopied.some((word) => STANCE_WORD.test(word))) return true;
    const newWords = uncopied.filter((word) => word.length > 2 && !this.#words.has(word));
    return newWords.length >= FEWEST_NEW_WORDS;
  }
}
