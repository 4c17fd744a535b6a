// Finds the paper in a picture. It works one tile at a time, since a sheet may be lit unevenly.

import type { Box, Picture } from '../readers/picture.ts';

// A tile's side in pixels, which is about two lines of type.
const TILE = 64;
// These are levels of grey, from 0 to 255.
const DARKEST_PAPER = 90;
const PAPER_GRAIN = 22;
const UNEVEN_LIGHT = 16;

/** Returns the level of grey that this many pixels are darker than. */
function percentile(histogram: Uint32Array, pixels: number): number {
  let grey = 0;
  for (let seen = histogram[0]!; seen < pixels; seen += histogram[grey]!) grey++;
  return grey;
}

const countBetween = (histogram: Uint32Array, low: number, high: number): number =>
  histogram.subarray(Math.max(0, low), Math.max(0, high + 1)).reduce((sum, count) => sum + count, 0);

export interface Tile extends Box {
  /** The level of grey behind any writing. */
  readonly background: number;
  /** How many pixels differ from the background. */
  readonly contrasting: number;
  readonly darkest: number;
}

function tileAt(picture: Picture, left: number, top: number): Tile {
  const [width, height] = [Math.min(TILE, picture.width - left), Math.min(TILE, picture.height - top)];
  const { pixels } = picture;
  const histogram = new Uint32Array(256);
  // Most pixels are white, and a variable counts those several times as fast as the histogram does.
  let white = 0;
  for (let y = top; y < top + height; y++) {
    const start = y * picture.width + left;
    for (let at = start, end = start + width; at < end; at++) {
      const grey = pixels[at]!;
      if (grey === 255) white++;
      else histogram[grey]!++;
    }
  }
  histogram[255] = white;
  const background = percentile(histogram, width * height * 0.7);
  const contrasting =
    width * height - countBetween(histogram, background - PAPER_GRAIN, background + PAPER_GRAIN);
  return { left, top, width, height, background, contrasting, darkest: percentile(histogram, 1) };
}

export const tilesOf = (picture: Picture): Tile[][] =>
  Array.from({ length: Math.ceil(picture.height / TILE) }, (_row, y) =>
    Array.from({ length: Math.ceil(picture.width / TILE) }, (_tile, x) =>
      tileAt(picture, x * TILE, y * TILE),
    ),
  );

export const isPlain = ({ background, contrasting, width, height }: Tile): boolean =>
  background >= DARKEST_PAPER && contrasting < width * height * 0.45;

/** A photograph has plain patches too, but they are small and differ from their neighbours. */
export function isPaper(tiles: readonly Tile[][], tile: Tile): boolean {
  const around = <T>(list: readonly T[], at: number): T[] => list.slice(Math.max(0, at - 2), at + 3);
  const near = around(tiles, tile.top / TILE).flatMap((row) => around(row, tile.left / TILE));
  const alike = near.filter(
    (other) => isPlain(other) && Math.abs(other.background - tile.background) <= UNEVEN_LIGHT,
  );
  return isPlain(tile) && alike.length >= near.length * 0.75;
}
