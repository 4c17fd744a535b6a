// Evens out the shadow across a photographed sheet, where Tesseract would see only black.

import type { Picture } from '../readers/picture.ts';
import { isPlain, tilesOf } from './tiles.ts';

// The difference in grey between the brightest paper and the dimmest.
const SHADOW = 40;

/** Undefined if the picture is not of paper, or is evenly lit already. */
export function evenlyLit(picture: Picture): Picture | undefined {
  const all = tilesOf(picture).flat();
  const grounds = Uint8Array.from(all.filter(isPlain), ({ ground }) => ground).sort();
  const groundAt = (share: number): number => grounds[Math.floor(grounds.length * share)] ?? 255;
  if (grounds.length < all.length / 2 || groundAt(0.95) - groundAt(0.05) < SHADOW) return undefined;

  const dimmest = groundAt(0) / 2;
  const pixels = new Uint8Array(picture.pixels.length);
  for (const { left, top, width, height, ground } of all) {
    const gain = 255 / Math.max(ground, dimmest);
    for (let y = top; y < top + height; y++) {
      const start = y * picture.width + left;
      for (let at = start; at < start + width; at++) pixels[at] = Math.min(255, picture.pixels[at]! * gain);
    }
  }
  return { ...picture, pixels };
}
