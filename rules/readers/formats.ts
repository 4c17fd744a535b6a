// The formats that can be read, told by their bytes and never by a file's name.

import { type Clues, cluesIn } from './clues.ts';
import { loaded, type Reader } from './reader.ts';

export interface Format {
  readonly name: string;
  matches(clues: Clues): boolean;
  load(): Promise<{ reader: Reader }>;
}

type Test = Format['matches'];

const holds =
  (pattern: RegExp): Test =>
  ({ parts }) =>
    parts.some((part) => pattern.test(part));
const reads =
  (pattern: RegExp): Test =>
  ({ text }) =>
    text !== undefined && pattern.test(text);

// Mail gateways and web servers leave a few lines of their own before a PDF's header.
const isPdf: Test = ({ head, parts }) =>
  head.startsWith('%PDF-') || (parts.length === 0 && /^[^]{0,1024}%PDF-\d\.\d\s*[%\d]/.test(head));

/** The first match wins. */
const FORMATS: readonly Format[] = [
  { name: 'pdf', matches: isPdf, load: () => import('./pdf.ts') },
  { name: 'docx', matches: holds(/^word\/document\d*\.xml$/i), load: () => import('./docx.ts') },
  {
    name: 'html',
    matches: reads(/^\s*(?=<)[^]*<(!doctype html|html|head|body|p|div|table|br|h1|pre)[\s/>]/i),
    load: () => import('./html.ts'),
  },
  { name: 'text', matches: reads(/^/), load: () => import('./text.ts') },
];

export async function formatOf(bytes: Buffer): Promise<Format | undefined> {
  const clues = await cluesIn(bytes);
  return FORMATS.find((format) => format.matches(clues));
}

/** Names a file that no reader takes. */
export async function appearanceOf(bytes: Buffer): Promise<{ name: string; looks: string }> {
  const { fileTypeFromBuffer } = await loaded(import('file-type'));
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  if (!type) return { name: 'unknown', looks: 'binary data of an unknown kind' };
  return { name: type.ext, looks: `${type.ext.toUpperCase()} (${type.mime})` };
}
