// TIFF scans and faxes, of one page or many.

import utif, { type IFD } from 'utif2';
import { type Budget, loaded, type Reader } from './reader.ts';

const TAG = { kind: 254, width: 256, height: 257, dotsAcross: 282, dotsDown: 283 };
const THUMBNAIL_BIT = 1;

/** A rational number is held as its two halves. */
function numberIn(page: IFD, tag: number): number | undefined {
  const [value] = (page[`t${tag}`] ?? []) as (number | [number, number])[];
  return Array.isArray(value) ? value[0] / value[1] : value;
}

/** The library would follow a circle of directories for ever. */
function refuseCircle(bytes: Buffer): void {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const littleEndian = bytes[0] === 0x49;
  const seen = new Set<number>();
  for (let at = view.getUint32(4, littleEndian); at !== 0 && at < bytes.length;) {
    if (seen.has(at)) throw new Error('the pages form a circle');
    seen.add(at);
    at = view.getUint32(at + 2 + 12 * view.getUint16(at, littleEndian), littleEndian);
  }
}

function pagesOf(bytes: Buffer, budget: Budget): IFD[] {
  refuseCircle(bytes);
  const pages = utif
    .decode(bytes)
    .filter((page) => numberIn(page, TAG.width) && !((numberIn(page, TAG.kind) ?? 0) & THUMBNAIL_BIT));
  if (pages.length === 0) throw new Error('no pages');
  for (const page of pages) {
    budget.expectPixels((numberIn(page, TAG.width) ?? 0) * (numberIn(page, TAG.height) ?? 0));
  }
  return pages;
}

export const reader: Reader = {
  read: (bytes, budget) => ({
    pages: pagesOf(bytes, budget).map((_page, index) => ({ number: index + 1, text: '', needsOcr: true })),
  }),
  async draw(bytes, number, budget) {
    const page = pagesOf(bytes, budget)[number - 1];
    if (!page) throw new Error('no such page');
    utif.decodeImage(bytes, page);
    const tallness = (numberIn(page, TAG.dotsAcross) ?? 1) / (numberIn(page, TAG.dotsDown) ?? 1);
    const { pictureFromRgba } = await loaded(import('./resample.ts'));
    return pictureFromRgba(utif.toRGBA8(page), page, tallness >= 0.25 && tallness <= 4 ? tallness : 1);
  },
};
