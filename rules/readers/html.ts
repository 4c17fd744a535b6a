// Web pages, and the HTML that Word saves under a .doc name.

import { htmlToText } from './html-text.ts';
import { type Reader, unpaged } from './reader.ts';
import { decodeText } from './text.ts';

const declaredEncoding = (bytes: Buffer): string | undefined =>
  /(?:charset|encoding)\s*=\s*["']?([\w-]+)/i.exec(bytes.toString('latin1', 0, 4096))?.[1];

export const reader: Reader = {
  read: (bytes) => unpaged(htmlToText(decodeText(bytes, declaredEncoding(bytes)))),
};
