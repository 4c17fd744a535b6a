// Grey pictures of pages, as OCR takes them.

import type { Size } from './drawing-size.ts';

export interface Box extends Size {
  readonly left: number;
  readonly top: number;
}

/** One byte per pixel, row by row, from 0 for black to 255 for white. */
export interface Picture extends Size {
  readonly pixels: Uint8Array;
}

/** Transparent pixels become white. */
export function greyPicture(rgba: Uint8Array | Uint8ClampedArray, { width, height }: Size): Picture {
  const pixels = new Uint8Array(width * height);
  for (let pixel = 0, at = 0; pixel < pixels.length; pixel++, at += 4) {
    const grey = (77 * rgba[at]! + 150 * rgba[at + 1]! + 29 * rgba[at + 2]!) >> 8;
    pixels[pixel] = 255 - ((255 - grey) * rgba[at + 3]!) / 255;
  }
  return { width, height, pixels };
}

/** Rotates the picture clockwise. */
export function turned(picture: Picture, quarterTurns: number): Picture {
  if (quarterTurns === 0) return picture;
  const { width, height, pixels } = picture;
  const result = new Uint8Array(pixels.length);
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) result[x * height + height - 1 - y] = pixels[y * width + x]!;
  }
  return turned({ width: height, height: width, pixels: result }, quarterTurns - 1);
}

export function cropped(picture: Picture, left: number, top: number, { width, height }: Size): Picture {
  const pixels = new Uint8Array(width * height);
  for (let y = 0; y < height; y++) {
    const start = (top + y) * picture.width + left;
    pixels.set(picture.pixels.subarray(start, start + width), y * width);
  }
  return { width, height, pixels };
}
