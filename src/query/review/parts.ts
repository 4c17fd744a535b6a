// Cuts a text into parts that each fit a row of a sheet, so that none of it is hidden or left out.

import type { Range } from '../../../rules/document/plain-text.ts';
import { flowAt, placeAt, type PlainComment } from '../../../rules/topics/comment-text.ts';

/** A workbook's tallest row shows this many lines, and the column of text holds this many characters on each. */
const LINES_PER_PART = 26;
export const CHARACTERS_PER_LINE = 100;
const LONGEST_PIECE = LINES_PER_PART * CHARACTERS_PER_LINE;

/** A cut goes after a sentence if it can, and else between words. */
const CUTS = [/^.*[.!?。]["”’)]?(?=\s)/s, /^.*\S(?=\s)/s];

/** Yields the paragraphs in a range. One that is too long for a row comes in pieces. */
function* piecesOf(text: string, [from, to]: Range): Generator<Range> {
  for (const { 0: paragraph, index } of text.slice(from, to).matchAll(/\S(?:[^\n]*\S)?/g)) {
    let start = from + index;
    const end = start + paragraph.length;
    while (end - start > LONGEST_PIECE) {
      const room = text.slice(start, start + LONGEST_PIECE).replace(/\p{Cs}$/u, '');
      const cuts = CUTS.map((cut) => cut.exec(room)?.[0].length ?? 0);
      const length = cuts.find((cut) => cut > LONGEST_PIECE / 2) ?? room.length;
      yield [start, start + length];
      start += length;
    }
    yield [start, end];
  }
}

/** Returns each part's passages. A part lies in one file, and a text with no words has one empty part. */
export function partsOf(plain: PlainComment, ranges: readonly Range[]): Range[][] {
  const parts: Range[][] = [[]];
  let [lines, file]: [number, string | null] = [0, null];
  for (const range of ranges) {
    for (const [start, end] of piecesOf(plain.text, range)) {
      const last = parts.at(-1)!.at(-1);
      const runsOn = last !== undefined && last[0] >= Math.max(range[0], flowAt(plain, start)[0]);
      const height = Math.ceil((end - start) / CHARACTERS_PER_LINE);
      const needed = height + Number(!runsOn);
      const place = placeAt(plain, start, end);
      if (last && (lines + needed > LINES_PER_PART || place.file !== file)) {
        parts.push([[start, end]]);
        lines = height;
      } else {
        const passages = parts.at(-1)!;
        passages.push([runsOn ? passages.pop()![0] : start, end]);
        lines += last ? needed : height;
      }
      file = place.file;
    }
  }
  return parts;
}
