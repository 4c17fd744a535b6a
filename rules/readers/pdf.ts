// PDF files: chooses between the two readers, and makes their text quotable.

import { isGarbled, withoutGarble } from './doubtful-text.ts';
import { mendBrokenWords } from './hyphens.ts';
import { pdfium } from './pdfium-library.ts';
import { pdfiumReader } from './pdfium.ts';
import { type Budget, isDamage, loaded, type RawPage, type Reader } from './reader.ts';

const native = pdfium && pdfiumReader(pdfium);

async function withEitherReader<T>(
  budget: Budget,
  work: (reader: Required<Reader>) => T | Promise<T>,
): Promise<T> {
  try {
    if (native && budget.settings.pdf === 'pdfium') return await work(native);
  } catch (error) {
    if (!isDamage(error)) throw error;
  }
  return work((await loaded(import('./pdf-parse.ts'))).reader);
}

const checked = (page: RawPage, text: string): RawPage =>
  isGarbled(text)
    ? { ...page, text: withoutGarble(text), needsOcr: true, doubtful: true }
    : { ...page, text };

export const reader: Required<Reader> = {
  async read(bytes, budget) {
    const content = await withEitherReader(budget, (chosen) => chosen.read(bytes, budget));
    const texts = mendBrokenWords(content.pages.map(({ text }) => text));
    return { ...content, pages: content.pages.map((page, index) => checked(page, texts[index] ?? '')) };
  },
  draw: (bytes, page, budget) => withEitherReader(budget, (chosen) => chosen.draw(bytes, page, budget)),
};
