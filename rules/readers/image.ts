// JPEG, PNG, GIF, BMP and WebP: one page, all of it for OCR.

import { imageSize } from 'image-size';
import { loaded, type Reader } from './reader.ts';

// Anything smaller is an icon, a rule or a tracking pixel.
const SHORTEST_SIDE = 16;

export const reader: Reader = {
  read(bytes, budget) {
    const { width, height } = imageSize(bytes);
    budget.pixels.expect(width * height);
    return { pages: [{ number: 1, text: '', needsOcr: Math.min(width, height) >= SHORTEST_SIDE }] };
  },
  async draw(bytes, _page, budget) {
    const { width, height } = imageSize(bytes);
    budget.pixels.expect(width * height);
    return (await loaded(import('./resample.ts'))).pictureFromFile(bytes);
  },
};
