// PDF files: chooses between the two readers, and makes their text quotable.

import { mendBrokenWords } from './hyphens.ts';
import { pdfium } from './pdfium-library.ts';
import { pdfiumReader } from './pdfium.ts';
import { type Budget, isDamage, loaded, type Reader } from './reader.ts';

const native = pdfium && pdfiumReader(pdfium);

async function withEitherReader<T>(budget: Budget, work: (reader: Reader) => T | Promise<T>): Promise<T> {
  try {
    if (native && budget.settings.pdf === 'pdfium') return await work(native);
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  return work((await loaded(import('./pdf-parse.ts'))).reader);
}

export const reader: Reader = {
  async read(bytes, budget) {
    const content = await withEitherReader(budget, (chosen) => chosen.read(bytes, budget));
    const texts = mendBrokenWords(content.pages.map(({ text }) => text));
    return { ...content, pages: content.pages.map((page, index) => ({ ...page, text: texts[index] ?? '' })) };
  },
};
