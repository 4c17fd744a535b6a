// Defines what a word is, for the index, for queries and for highlights alike.
// To fold a word is to put it in lower case and remove its accents. The index stores words as they are folded
// here, so a change to the folding needs a migration that indexes the changed rows again.

import type { Phrase } from './phrase.ts';

export interface LocatedWord {
  readonly word: string;
  readonly start: number;
  readonly end: number;
}

/** This goes between two fields, so that no phrase runs from one into the next. No text folds to it. */
export const FIELD_BREAK = ' ¶ ';

const BEYOND_ASCII = /\P{ASCII}/gu;
const FOLDED_WORD = /[a-z\d\u0080-\uffff]+/g;

// Parsing these Unicode classes takes over 1 ms, and the command line loads this file at every start. A regex
// literal is parsed when its file is loaded, so these are strings that are compiled on first use.
function lazyPattern(source: string, flags = 'u'): () => RegExp {
  let pattern: RegExp | undefined;
  return () => (pattern ??= new RegExp(source, flags));
}

const accents = lazyPattern(String.raw`(?=\p{M})[\p{Diacritic}\u0300-\u036f]`, 'gu');
const invisible = lazyPattern(String.raw`(?!\u200b)\p{Default_Ignorable_Code_Point}`);
const separators = lazyPattern(String.raw`[^\p{L}\p{N}\p{M}]`, 'gu');
// Each of these characters is a word by itself: those of scripts that are written without spaces, and footnote
// marks and fractions, which are typed with no space before them.
const wordByItself = lazyPattern(String.raw`[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{No}]`);

// Letters that Unicode does not take apart into a plain letter and an accent, and one apostrophe.
const SPELLINGS: Readonly<Record<string, string>> = {
  ß: 'ss',
  æ: 'ae',
  œ: 'oe',
  ø: 'o',
  ł: 'l',
  đ: 'd',
  ħ: 'h',
  ı: 'i',
  ς: 'σ',
  ʼ: ' ',
};

function fold(character: string): string {
  if (invisible().test(character)) return '';
  if (character.search(separators()) === 0) return ' ';
  const plain = character
    .normalize('NFKD')
    .toLowerCase()
    .replaceAll(accents(), '')
    .replaceAll(separators(), ' ')
    .replaceAll(BEYOND_ASCII, (letter) => SPELLINGS[letter] ?? letter);
  return wordByItself().test(character) ? ` ${plain} ` : plain;
}

const foldCache = new Map<string, string>();

function foldCharacter(character: string): string {
  let folded = foldCache.get(character);
  if (folded === undefined) foldCache.set(character, (folded = fold(character)));
  return folded;
}

/** Folds each character by itself, which is all that release 0.1.0 did. */
export const foldCharacters = (text: string): string => text.replace(BEYOND_ASCII, foldCharacter);

// The ʻokina of "Hawaiʻi" is typed as any kind of apostrophe, or left out. It stands between two vowels, where
// English has no apostrophe. French has one there, but only after "qu".
const VOWEL = '[aeiouāēīōūAEIOUĀĒĪŌŪ]';
const APOSTROPHE = "['`‘’ʻʼ]";
const OKINA = new RegExp(`${APOSTROPHE}(?=${VOWEL})(?<=(?<![qQ])${VOWEL}.)`, 'g');

/** A pattern, for JavaScript and Postgres, that matches every text that release 0.1.0 folded differently. */
export const MAY_HAVE_OKINA = `ʻ|${VOWEL}${APOSTROPHE}${VOWEL}`;

/** Puts a soft hyphen, which folds to nothing, in place of each ʻokina. The text keeps its length. */
const withSilentOkinas = (text: string): string => text.replace(OKINA, '\u00ad').replaceAll('ʻ', "'");

/** Leaves ASCII alone, because SQLite's `ascii` tokenizer splits and lowercases ASCII much faster. */
export const foldBeyondAscii = (text: string): string => foldCharacters(withSilentOkinas(text));

export const wordsOfFolded = (folded: string): string[] => folded.toLowerCase().match(FOLDED_WORD) ?? [];

/** Counts a phrase without listing the text's words, which in a large file is slow. */
export function timesInFolded(folded: string, { words, prefix }: Omit<Phrase, 'typed'>): number {
  const text = folded.toLowerCase();
  const reader = new RegExp(FOLDED_WORD);
  const isNext = (word: string, at: number): boolean => {
    const next = reader.exec(text)?.[0] ?? '';
    return prefix && at === words.length - 1 ? next.startsWith(word) : next === word;
  };
  let times = 0;
  for (let at = text.indexOf(words[0]!); at >= 0; at = text.indexOf(words[0]!, at + 1)) {
    const before = text.charCodeAt(at - 1);
    reader.lastIndex = at;
    if (!(before > 127 || isAsciiWordCode(before)) && words.every(isNext)) times++;
  }
  return times;
}

/** Returns the runs of letters and digits, in lower case and without accents. */
export const wordsOf = (text: string): string[] => wordsOfFolded(foldBeyondAscii(text));

const isAsciiWordCode = (code: number): boolean =>
  (code >= 48 && code <= 57) || ((code | 32) >= 97 && (code | 32) <= 122);

/** Returns the same words as `wordsOf`, each with its place. Proximity reads many pages, hence the plain loop. */
export function locateWords(typed: string): LocatedWord[] {
  const text = withSilentOkinas(typed);
  const words: { word: string; start: number; end: number }[] = [];
  let open: (typeof words)[number] | undefined;
  function extend(part: string, start: number, end: number): void {
    if (open?.end === start) [open.word, open.end] = [open.word + part, end];
    else if (part) words.push((open = { word: part, start, end }));
  }
  for (let start = 0, end = 1; start < text.length; start = end++) {
    const code = text.charCodeAt(start);
    if (isAsciiWordCode(code)) {
      while (end < text.length && isAsciiWordCode(text.charCodeAt(end))) end++;
      extend(text.slice(start, end).toLowerCase(), start, end);
    } else if (code > 127) {
      if (text.codePointAt(start)! > 0xffff) end++;
      const parts = foldCharacter(text.slice(start, end)).split(' ');
      for (const [index, part] of parts.entries()) {
        if (index > 0) open = undefined;
        if (part || parts.length === 1) extend(part, start, end);
      }
    }
  }
  return words;
}
