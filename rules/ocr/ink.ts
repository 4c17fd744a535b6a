// Finds the marks on a page that look like writing, whether or not OCR can read them. That tells
// handwriting, which is a gap, from a blank page or a photograph, which is not.

import type { Picture } from '../readers/picture.ts';

export interface Box {
  readonly left: number;
  readonly top: number;
  readonly width: number;
  readonly height: number;
}

export interface Ink {
  readonly isBlank: boolean;
  /** Each is a letter, or a run of joined letters. */
  readonly marks: readonly Box[];
}

// Paper is judged a tile at a time, since a photographed sheet is lit unevenly.
const TILE = 64;
const DARKEST_PAPER = 120;
const PAPER_GRAIN = 22;
const INK_CONTRAST = 50;
// A few specks of dust.
const BLANK_PIXELS = 60;

const INK = 1;
const NOT_PAPER = 2;

/** The grey that the given share of the pixels are darker than. */
function percentile(histogram: Uint32Array, pixels: number): number {
  let grey = 0;
  for (let seen = histogram[0]!; seen < pixels; seen += histogram[grey]!) grey++;
  return grey;
}

const countBetween = (histogram: Uint32Array, low: number, high: number): number =>
  histogram.subarray(Math.max(0, low), Math.max(0, high + 1)).reduce((sum, count) => sum + count, 0);

/** Marks each pixel as paper, INK or NOT_PAPER, and counts those that stand out from their tile. */
function separate({ width, height, pixels }: Picture): { kinds: Uint8Array; contrasting: number } {
  const kinds = new Uint8Array(pixels.length);
  const histogram = new Uint32Array(256);
  let contrasting = 0;
  for (let top = 0; top < height; top += TILE) {
    for (let left = 0; left < width; left += TILE) {
      const [right, bottom] = [Math.min(width, left + TILE), Math.min(height, top + TILE)];
      const area = (right - left) * (bottom - top);
      histogram.fill(0);
      for (let y = top; y < bottom; y++)
        for (let x = left; x < right; x++) histogram[pixels[y * width + x]!]!++;
      const ground = percentile(histogram, area * 0.7);
      contrasting += area - countBetween(histogram, ground - PAPER_GRAIN, ground + PAPER_GRAIN);
      const isPaper =
        ground >= DARKEST_PAPER &&
        countBetween(histogram, ground - PAPER_GRAIN, ground + PAPER_GRAIN) > area * 0.55;
      for (let y = top; y < bottom; y++) {
        for (let at = y * width + left; at < y * width + right; at++) {
          kinds[at] = isPaper ? Number(pixels[at]! < ground - INK_CONTRAST) : NOT_PAPER;
        }
      }
    }
  }
  return { kinds, contrasting };
}

/** Rubs out ruled lines, which would join all the writing on them into one mark. */
function eraseRules(kinds: Uint8Array, { width, height }: Picture, longest: number): void {
  function eraseAlong(first: number, step: number, count: number): void {
    for (let start = 0, at = 0; at <= count; at++) {
      if (at < count && kinds[first + at * step] === INK) continue;
      if (at - start > longest) while (start < at) kinds[first + start++ * step] = 0;
      start = at + 1;
    }
  }
  for (let y = 0; y < height; y++) eraseAlong(y * width, 1, width);
  for (let x = 0; x < width; x++) eraseAlong(x, width, height);
}

/** Rubs out the blot of ink at `start`, and measures it. */
function takeBlot(kinds: Uint8Array, width: number, start: number): Box & { area: number; onPaper: boolean } {
  let [left, right, top, bottom, area, onPaper] = [width, 0, Infinity, 0, 0, true];
  const neighbours = [-width - 1, -width, -width + 1, -1, 1, width - 1, width, width + 1];
  const pending = [start];
  kinds[start] = 0;
  for (let at = pending.pop(); at !== undefined; at = pending.pop()) {
    const x = at % width;
    const y = (at - x) / width;
    left = Math.min(left, x);
    right = Math.max(right, x);
    top = Math.min(top, y);
    bottom = Math.max(bottom, y);
    area++;
    for (const step of neighbours) {
      if (kinds[at + step] === NOT_PAPER) onPaper = false;
      if (kinds[at + step] !== INK) continue;
      kinds[at + step] = 0;
      pending.push(at + step);
    }
  }
  return { left, top, width: right - left + 1, height: bottom - top + 1, area, onPaper };
}

export function inkOn(picture: Picture): Ink {
  const { kinds, contrasting } = separate(picture);
  const side = Math.sqrt(picture.width * picture.height);
  eraseRules(kinds, picture, side / 20);
  const marks: Box[] = [];
  for (let at = kinds.indexOf(INK); at >= 0; at = kinds.indexOf(INK, at)) {
    const { area, onPaper, ...box } = takeBlot(kinds, picture.width, at);
    const [short, long] = [Math.min(box.width, box.height), Math.max(box.width, box.height)];
    const isLetterSized = short >= side / 300 && long >= side / 200 && short <= side / 12 && long <= side / 3;
    const isStrokes = area < 0.7 * box.width * box.height;
    if (onPaper && isLetterSized && isStrokes) marks.push(box);
  }
  return { isBlank: contrasting < BLANK_PIXELS, marks };
}
