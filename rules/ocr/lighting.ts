// Evens out the shadow across a photographed sheet, where Tesseract would see only black.

import type { Picture } from '../readers/picture.ts';
import { isPlain, type Tile } from './tiles.ts';

// A sheet is in shadow if its brightest and dimmest paper differ by this many levels of grey.
const SHADOW = 40;

/** Returns undefined if the picture is not of paper, or is evenly lit already. */
export function evenlyLit(picture: Picture, all: readonly Tile[]): Picture | undefined {
  const backgrounds = Uint8Array.from(all.filter(isPlain), ({ background }) => background).sort();
  const backgroundAt = (share: number): number => backgrounds[Math.floor(backgrounds.length * share)] ?? 255;
  if (backgrounds.length < all.length / 2 || backgroundAt(0.95) - backgroundAt(0.05) < SHADOW)
    return undefined;

  const dimmest = backgroundAt(0) / 2;
  const pixels = new Uint8Array(picture.pixels.length);
  for (const { left, top, width, height, background } of all) {
    const gain = 255 / Math.max(background, dimmest);
    for (let y = top; y < top + height; y++) {
      const start = y * picture.width + left;
      for (let at = start; at < start + width; at++) pixels[at] = Math.min(255, picture.pixels[at]! * gain);
    }
  }
  return { ...picture, pixels };
}
