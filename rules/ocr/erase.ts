// Erases typed text from the picture of a page, so that OCR reads only the rest.

import type { Box } from '../layout/page.ts';
import type { Picture } from '../readers/picture.ts';

// Accents, descenders and underlines reach outside a line's box by up to this share of its height.
const OVERHANG = 0.12;

/** Paints each box in the grey that most of it has, which is the paper's. */
export function erased({ width, height, pixels: drawn }: Picture, boxes: readonly Box[]): Picture {
  const pixels = new Uint8Array(drawn);
  const counts = new Uint32Array(256);
  for (const box of boxes) {
    const margin = OVERHANG * (box.bottom - box.top);
    const [left, right] = [
      Math.max(0, Math.floor(box.left - margin)),
      Math.min(width, Math.ceil(box.right + margin)),
    ];
    const [top, bottom] = [
      Math.max(0, Math.floor(box.top - margin)),
      Math.min(height, Math.ceil(box.bottom + margin)),
    ];
    if (left >= right) continue;
    counts.fill(0);
    for (let y = top; y < bottom; y++) for (let x = left; x < right; x++) counts[drawn[y * width + x]!]!++;
    const paper = counts.indexOf(Math.max(...counts));
    for (let y = top; y < bottom; y++) pixels.fill(paper, y * width + left, y * width + right);
  }
  return { width, height, pixels };
}
