// Finds the marks on a page that look like writing, whether or not OCR can read them. Unread marks
// distinguish handwriting, which is a gap, from a blank page or a photograph, which is not.

import type { Box, Picture } from '../readers/picture.ts';
import { isPaper, type Tile, tilesOf } from './tiles.ts';

export interface Ink {
  readonly isBlank: boolean;
  /** How much of the picture is paper, with or without writing on it. */
  readonly paperShare: number;
  /** Each mark is a letter, or a run of joined letters. */
  readonly marks: readonly Box[];
  readonly tiles: readonly Tile[];
}

const INK_CONTRAST = 50;
// A blank page may have this many dark pixels, from a few specks of dust.
const BLANK_PIXELS = 60;

const INK = 1;
const NOT_PAPER = 2;

/** Marks each pixel as paper, INK or NOT_PAPER. Also lists where the ink is, so that later passes can skip the paper. */
function classifyPixels(
  { width, pixels }: Picture,
  paper: readonly Tile[],
): { kinds: Uint8Array; inked: Int32Array } {
  const kinds = new Uint8Array(pixels.length).fill(NOT_PAPER);
  // Ink is darker than the paper's grain, so every pixel of it is among the contrasting ones.
  const inked = new Int32Array(paper.reduce((sum, tile) => sum + tile.contrasting, 0));
  let count = 0;
  for (const tile of paper) {
    const lightest = tile.background - INK_CONTRAST;
    for (let y = tile.top; y < tile.top + tile.height; y++) {
      const start = y * width + tile.left;
      const end = start + tile.width;
      kinds.fill(0, start, end);
      if (tile.darkest >= lightest) continue;
      for (let at = start; at < end; at++) {
        if (pixels[at]! >= lightest) continue;
        kinds[at] = INK;
        inked[count++] = at;
      }
    }
  }
  return { kinds, inked: inked.subarray(0, count) };
}

/** Erases ruled lines, which would join all the writing on them into one mark. */
function eraseRuledLines(kinds: Uint8Array, inked: Int32Array, width: number, longest: number): void {
  function eraseIfLong(start: number, step: number, limit: number): void {
    let end = start;
    while (end < limit && kinds[end] === INK) end += step;
    if (end - start > longest * step) for (let at = start; at < end; at += step) kinds[at] = 0;
  }
  for (const at of inked) {
    if (at % width === 0 || kinds[at - 1] !== INK) eraseIfLong(at, 1, at - (at % width) + width);
  }
  for (const at of inked) {
    if (at < width || kinds[at - width] !== INK) eraseIfLong(at, width, kinds.length);
  }
}

/** Erases the connected region of ink at `start`, and returns its measurements. */
function takeRegion(
  kinds: Uint8Array,
  width: number,
  start: number,
): { box: Box; area: number; onPaper: boolean } {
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
  return { box: { left, top, width: right - left + 1, height: bottom - top + 1 }, area, onPaper };
}

/** Recognizes a check box, or a cell for one digit. Nothing written by hand has four such straight sides. */
function isFrame({ width: stride, pixels }: Picture, { left, top, width, height }: Box): boolean {
  const first = (top + 1) * stride + left + 1;
  const paper = pixels[(top + (height >> 1)) * stride + left + (width >> 1)]!;
  function isRuled(start: number, step: number, length: number): boolean {
    let inked = 0;
    for (let at = 0; at < length; at++) if (pixels[start + at * step]! < paper - INK_CONTRAST) inked++;
    return inked >= length * 0.95;
  }
  return (
    [first, first + (height - 3) * stride].every((start) => isRuled(start, 1, width - 2)) &&
    [first, first + width - 3].every((start) => isRuled(start, stride, height - 2))
  );
}

export function inkOn(picture: Picture): Ink {
  const tiles = tilesOf(picture);
  const all = tiles.flat();
  const paper = all.filter((tile) => isPaper(tiles, tile));
  const { kinds, inked } = classifyPixels(picture, paper);
  const side = Math.sqrt(picture.width * picture.height);
  eraseRuledLines(kinds, inked, picture.width, side / 20);
  const marks: Box[] = [];
  for (let at = kinds.indexOf(INK); at >= 0; at = kinds.indexOf(INK, at)) {
    const { box, area, onPaper } = takeRegion(kinds, picture.width, at);
    const [short, long] = [Math.min(box.width, box.height), Math.max(box.width, box.height)];
    const isLetterSized = short >= side / 300 && long >= side / 200 && short <= side / 12 && long <= side / 3;
    const isStrokes = area < 0.7 * box.width * box.height;
    if (onPaper && isLetterSized && isStrokes && !isFrame(picture, box)) marks.push(box);
  }
  const isBlank = all.reduce((sum, tile) => sum + tile.contrasting, 0) < BLANK_PIXELS;
  return { isBlank, paperShare: paper.length / all.length, marks, tiles: all };
}
