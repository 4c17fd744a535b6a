// Encodes a picture as an uncompressed TIFF file. Tesseract reads that by the row, and a PGM file by the byte.

import type { Picture } from '../readers/picture.ts';

const LITTLE_ENDIAN_TIFF = 'II*\0';
const LONG = 4;
const [DIRECTORY_AT, FIELD_BYTES, PIXELS_AT] = [8, 12, 128];

export function tiffFile({ width, height, pixels }: Picture): Buffer {
  const fields = [
    [256, width],
    [257, height],
    [258, 8], // Each pixel has 8 bits.
    [259, 1], // There is no compression.
    [262, 1], // Zero is black.
    [273, PIXELS_AT],
    [278, height], // One strip holds every row.
    [279, pixels.length],
  ] as const;
  const header = Buffer.alloc(PIXELS_AT);
  header.write(LITTLE_ENDIAN_TIFF);
  header.writeUInt32LE(DIRECTORY_AT, 4);
  header.writeUInt16LE(fields.length, DIRECTORY_AT);
  for (const [index, [tag, value]] of fields.entries()) {
    const at = DIRECTORY_AT + 2 + index * FIELD_BYTES;
    header.writeUInt16LE(tag, at);
    header.writeUInt16LE(LONG, at + 2);
    header.writeUInt32LE(1, at + 4);
    header.writeUInt32LE(value, at + 8);
  }
  return Buffer.concat([header, pixels]);
}
