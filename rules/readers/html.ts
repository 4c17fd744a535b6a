// Web pages, and the HTML that Word saves under a .doc name.

import { numbered, picturesToRead } from './embedded-pictures.ts';
import { htmlToText } from './html-text.ts';
import { type Reader, unpaged } from './reader.ts';
import { decodeText } from './text.ts';

const INLINE_PICTURE = /\ssrc=["']data:image\/(?:png|jpe?g|gif|bmp|webp);base64,([^"']*)/gi;

const declaredEncoding = (bytes: Buffer): string | undefined =>
  /(?:charset|encoding)\s*=\s*["']?([\w-]+)/i.exec(bytes.toString('latin1', 0, 4096))?.[1];

export const reader: Reader = {
  read(bytes) {
    const html = decodeText(bytes, declaredEncoding(bytes));
    const text = htmlToText(html);
    const pictures = [...html.matchAll(INLINE_PICTURE)].map(
      ([, data = '']) =>
        () =>
          Buffer.from(data, 'base64'),
    );
    return { ...unpaged(text), members: picturesToRead(text, numbered(pictures)) };
  },
};
