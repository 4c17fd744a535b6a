// The words that Tesseract reports, and which of them to accept.

import { isEnglishWord } from '../layout/english.ts';
import type { Box } from '../readers/picture.ts';

export interface Word extends Box {
  readonly text: string;
  /** From 0 to 100. */
  readonly confidence: number;
}

export interface Line {
  readonly words: readonly Word[];
}

// Tesseract's confidence is above 90 for print, near 70 for a poor fax, and below 50 for handwriting or a photograph.
const LIKELY = 60;
const SURE = 85;

/** A lone capital I in a sans-serif face is read as a bar. */
const withBarMended = (word: Word, at: number, words: readonly Word[]): Word =>
  word.text === '|' && /^[a-z]/.test(words[at + 1]?.text ?? '') ? { ...word, text: 'I' } : word;

export function linesIn(tsv: string): Line[] {
  const lines = new Map<string, Word[]>();
  for (const row of tsv.split('\n')) {
    const [level, , block, paragraph, line, , left, top, width, height, confidence, text] = row.split('\t');
    if (level !== '5' || !text?.trim()) continue;
    const key = `${block}.${paragraph}.${line}`;
    const found = lines.get(key) ?? [];
    found.push({
      left: Number(left),
      top: Number(top),
      width: Number(width),
      height: Number(height),
      text: text.trim(),
      confidence: Number(confidence),
    });
    lines.set(key, found);
  }
  return [...lines.values()].map((words) => ({ words: words.map(withBarMended) }));
}

const lengthOf = (words: readonly Word[]): number => words.reduce((sum, { text }) => sum + text.length, 0);

/** Specks and textures are read as one or two characters, sometimes with great confidence. */
const isConfident = ({ text, confidence }: Word): boolean =>
  confidence >= SURE && /[\p{L}\p{N}]{3}|\p{Lo}{2}/u.test(text);

const isKnown = ({ text, confidence }: Word): boolean =>
  confidence >= LIKELY && isEnglishWord(/\p{L}{4,}/u.exec(text)?.[0].toLowerCase() ?? '');

/** Tesseract doubts a faxed line that it has read rightly, but seldom makes a run of real words out of handwriting. */
function spellsWords(words: readonly Word[]): boolean {
  const real = words.filter(({ text }) => isEnglishWord(/\p{L}{4,}/u.exec(text)?.[0].toLowerCase() ?? ''));
  return real.length > 1 && lengthOf(real) >= 0.6 * lengthOf(words);
}

/** Whether a word is set in the same type as another on its line. Ascenders and descenders differ by less. */
const isLevelWith = (word: Word, { top, height }: Word): boolean =>
  word.top > top - 0.4 * height && word.top + word.height < top + 1.4 * height && word.height > 0.4 * height;

/** Counts the characters in words that are almost certainly right. */
export const confidentLength = (lines: readonly Line[]): number =>
  lengthOf(lines.flatMap(({ words }) => words.filter(isConfident)));

// With this much confident text the page is a document, and its short lines are numbers, not specks.
const DOCUMENT_CHARS = 40;

/** Pass `amidText` if the page has typed text, which was hidden from OCR. */
export function acceptedLines(lines: readonly Line[], amidText: boolean): Line[] {
  const isDocument = amidText || confidentLength(lines) >= DOCUMENT_CHARS;
  return lines.flatMap((line) => {
    const { words } = line;
    const mean = words.reduce((sum, word) => sum + word.confidence * word.text.length, 0) / lengthOf(words);
    const known = words.filter(isKnown);
    const anchored =
      known.length > 0 || words.some((word) => isConfident(word) && (isDocument || word.text.length > 4));
    const isFigure = isDocument && mean >= SURE && words.some(({ text }) => /\d|\p{L}{2}/u.test(text));
    if ((mean >= LIKELY && anchored) || isFigure || (isDocument && spellsWords(words))) return line;
    // Keep the clear words, such as a typed label beside handwriting. A short line that is all print stays whole.
    const clear = words.filter((word) => isKnown(word) && (isConfident(word) || known.length > 2));
    if (!isDocument || clear.length === 0) return [];
    const isAllPrint =
      words.length <= 4 * clear.length && words.every((word) => isLevelWith(word, clear[0]!));
    return isAllPrint ? line : { words: clear };
  });
}

export const textOf = (lines: readonly Line[]): string =>
  lines.map(({ words }) => words.map(({ text }) => text).join(' ')).join('\n');
