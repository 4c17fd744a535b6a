// Plain text and CSV, in any common encoding.

import { isAscii, isUtf8 } from 'node:buffer';
import chardet from 'chardet';
import iconv from 'iconv-lite';
import { wideEncodingOf } from './clues.ts';
import { type Reader, unpaged } from './reader.ts';

const SAMPLE_BYTES = 65_536;
const LONGEST_CHARACTER_BYTES = 4;
const FEWEST_FOREIGN_BYTES = 6;
// Japanese in seven bits, which would pass for ASCII.
const SHIFT_TO_KANJI = '\x1B$B';
const WESTERN = 'windows-1252';

const count = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;

/** UTF-8 with a stray byte or a cut-off end is still UTF-8. */
function isMostlyUtf8(sample: Buffer): boolean {
  const text = sample.toString('utf8');
  return count(text, /[\u0080-\uFFFC]/g) > 2 * count(text, /\uFFFD/g);
}

function guessEncoding(bytes: Buffer): string {
  const firstHigh = bytes.findIndex((byte) => byte > 0x7f);
  const sample = bytes.subarray(Math.max(0, firstHigh - 1000), firstHigh + SAMPLE_BYTES);
  if (isMostlyUtf8(sample)) return 'utf-8';
  const latin = sample.toString('latin1');
  // Old Macs put an apostrophe where Windows has Õ, which never follows a small letter.
  if (/[a-z]\xD5[a-z ]/.test(latin) && !/[\x91-\x94]/.test(latin) && count(latin, /[\x80-\xFF]{3}/g) === 0) {
    return 'macintosh';
  }
  // A few curly quotes and accents are too little for statistics, and nearly always Western.
  if (count(latin, /[\xA1-\xFF]/g) < Math.max(FEWEST_FOREIGN_BYTES, latin.length / 25)) return WESTERN;
  const guesses = chardet.analyse(sample).filter(({ name }) => iconv.encodingExists(name));
  // A line of Chinese fits several encodings equally, and the library then lists a Japanese one first.
  const best = guesses.filter(({ confidence }) => confidence === guesses[0]?.confidence);
  const guess = (best.find(({ name }) => name === 'GB18030') ?? best[0])?.name;
  return guess && guess !== 'ISO-8859-1' ? guess : WESTERN;
}

/** `declared` is trusted only when the bytes do not speak for themselves. */
export function decodeText(bytes: Buffer, declared?: string): string {
  const wide = wideEncodingOf(bytes);
  if (wide) return iconv.decode(bytes, wide);
  if (bytes.includes(SHIFT_TO_KANJI) && isAscii(bytes)) return new TextDecoder('iso-2022-jp').decode(bytes);
  if (isUtf8(bytes)) return bytes.toString('utf8');
  // Files that say Latin-1 or ASCII are Windows-1252 in practice, and these bytes are not Unicode.
  const usable = declared && !/^(utf|iso-8859-1$|latin-?1$|(us-)?ascii)/i.test(declared);
  return iconv.decode(bytes, usable && iconv.encodingExists(declared) ? declared : guessEncoding(bytes));
}

export const reader: Reader = {
  read(bytes, budget) {
    budget.characters.expect(bytes.length / LONGEST_CHARACTER_BYTES);
    return unpaged(decodeText(bytes));
  },
};
