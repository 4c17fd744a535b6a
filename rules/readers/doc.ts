// Word 97-2003 documents. Two libraries share the work, since only one of them finds the letterhead.

import { createRequire } from 'node:module';
import { reader as office } from './office.ts';
import { isDamage, type Reader, unpaged } from './reader.ts';

type Section = 'getBody' | 'getFootnotes' | 'getEndnotes' | 'getTextboxes' | 'getAnnotations' | 'getHeaders';
type WordDocument = Record<Section, (options: { filterUnicode: false }) => string>;

const WordExtractor = createRequire(import.meta.url)('word-extractor') as new () => {
  extract(bytes: Buffer): Promise<WordDocument>;
};

const AROUND_BODY: readonly Section[] = ['getTextboxes', 'getAnnotations', 'getHeaders'];
const EVERYTHING: readonly Section[] = ['getBody', 'getFootnotes', 'getEndnotes', ...AROUND_BODY];

async function paragraphsIn(bytes: Buffer, sections: readonly Section[]): Promise<string[]> {
  const document = await new WordExtractor().extract(bytes);
  return sections.flatMap((section) => document[section]({ filterUnicode: false }).split('\n'));
}

export const reader: Reader = {
  async read(bytes, budget) {
    try {
      const { pages, members } = await office.read(bytes, budget);
      const body = pages[0]?.text ?? '';
      const around = await paragraphsIn(bytes, AROUND_BODY).catch(() => []);
      const missed = new Set(around.filter((paragraph) => !body.includes(paragraph.trim())));
      return { ...unpaged([body, ...missed].join('\n\n')), members };
    } catch (error) {
      if (!isDamage(error)) throw error;
      return unpaged((await paragraphsIn(bytes, EVERYTHING)).join('\n\n'));
    }
  },
};
