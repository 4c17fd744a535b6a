// The formats that can be read, told by their bytes and never by a file's name.

import { type Clues, cluesIn } from './clues.ts';
import { loaded, type Reader } from './reader.ts';

export interface Format {
  readonly name: string;
  matches(clues: Clues): boolean;
  load(): Promise<{ reader: Reader }>;
}

type Test = Format['matches'];

const starts =
  (pattern: RegExp): Test =>
  ({ head }) =>
    pattern.test(head);
const holds =
  (pattern: RegExp): Test =>
  ({ parts }) =>
    parts.some((part) => pattern.test(part));

// Mail gateways and web servers leave a few lines of their own before a PDF's header.
const isPdf: Test = ({ head, parts }) =>
  head.startsWith('%PDF-') || (parts.length === 0 && /%PDF-\d\.\d\s*[\r\n][%\d]/.test(head));

const openDocument =
  (kind: string): Test =>
  ({ head, parts }) =>
    parts.includes('content.xml') && head.includes(`application/vnd.oasis.opendocument.${kind}`);

// A memo also opens with From, Subject and even Received, and would lose lines if read as mail.
// So it takes a header with a value that only mail programs write.
const MACHINE_HEADER =
  /^(mime-version:\s*1\.0|content-type:\s*\w+\/\w|(message-id|return-path):\s*<|delivered-to:\s*\S+@|received:\s*(from|by)\s+[\w-]*[.:][\w:]|x-(mailer|mozilla-status|unsent):)/im;

const isEmail: Test = ({ text = '' }) => {
  const [headers = ''] = text.split(/\r?\n\r?\n/, 1);
  return /^(From .*\r?\n)?[\w-]+:/.test(headers) && MACHINE_HEADER.test(headers);
};

// Text may open with "<see attached>", and all that stands in such brackets would be lost.
const OPENS_WITH_TAG =
  /^\s*(<[!?]|<(html|head|body|meta|title|style|link|script|p|div|span|font|center|table|br|h[1-6]|pre|[abiu]|ul|ol|img|em|strong|section|article|main|header|blockquote)(\s*\/?>|\s+[\w:-]+\s*=))/i;
const HTML_TAG = /<(!doctype html|html|head|body|p|div|span|font|table|br|h[1-6]|pre|li)[\s/>]/i;
// A server's warning or a line of the saving program's may come first.
const PAGE_AFTER_PREAMBLE = /^[^]{0,500}<(!doctype html|html)[^<>]*>\s*<(html|head|body)[\s>]/i;

const isHtml: Test = ({ text = '' }) =>
  (OPENS_WITH_TAG.test(text) && HTML_TAG.test(text)) || PAGE_AFTER_PREAMBLE.test(text);

// PostScript is text too, but would fill the index with its commands.
const isPlainText: Test = ({ text }) => text !== undefined && !text.startsWith('%!PS');

/* oxlint-disable no-control-regex */
/** The first match wins. */
const FORMATS: readonly Format[] = [
  { name: 'pdf', matches: isPdf, load: () => import('./pdf.ts') },
  { name: 'docx', matches: holds(/^word\/document2?\.xml$/i), load: () => import('./docx.ts') },
  { name: 'pptx', matches: holds(/^ppt\/presentation\.xml$/i), load: () => import('./pptx.ts') },
  { name: 'xlsx', matches: holds(/^xl\/workbook\.(xml|bin)$/i), load: () => import('./xlsx.ts') },
  { name: 'odt', matches: openDocument('text'), load: () => import('./odt.ts') },
  { name: 'ods', matches: openDocument('spreadsheet'), load: () => import('./office.ts') },
  { name: 'odp', matches: openDocument('presentation'), load: () => import('./office.ts') },
  { name: 'zip', matches: starts(/^PK(\x03\x04|\x05\x06)/), load: () => import('./zip.ts') },
  { name: 'doc', matches: holds(/^WordDocument$/), load: () => import('./doc.ts') },
  { name: 'xls', matches: holds(/^(Workbook|Book)$/i), load: () => import('./office.ts') },
  { name: 'ppt', matches: holds(/^PowerPoint Document$/), load: () => import('./office.ts') },
  { name: 'msg', matches: holds(/^__substg1\.0_/), load: () => import('./msg.ts') },
  { name: 'office', matches: holds(/^EncryptedPackage$/), load: () => import('./locked-office.ts') },
  {
    name: 'object',
    matches: holds(/^(\x01Ole10Native|CONTENTS)$/),
    load: () => import('./embedded-object.ts'),
  },
  { name: 'rtf', matches: starts(/^\{\\rtf/), load: () => import('./rtf.ts') },
  { name: 'jpeg', matches: starts(/^\xFF\xD8\xFF/), load: () => import('./image.ts') },
  { name: 'png', matches: starts(/^\x89PNG/), load: () => import('./image.ts') },
  { name: 'gif', matches: starts(/^GIF8[79]a/), load: () => import('./image.ts') },
  { name: 'bmp', matches: starts(/^BM[^]{13}\0\0\0/), load: () => import('./image.ts') },
  { name: 'webp', matches: starts(/^RIFF[^]{4}WEBP/), load: () => import('./image.ts') },
  { name: 'tiff', matches: starts(/^(II\*\0|MM\0\*)/), load: () => import('./tiff.ts') },
  { name: 'eml', matches: isEmail, load: () => import('./eml.ts') },
  { name: 'html', matches: isHtml, load: () => import('./html.ts') },
  { name: 'text', matches: isPlainText, load: () => import('./text.ts') },
];

export async function formatOf(bytes: Buffer): Promise<Format | undefined> {
  const clues = await cluesIn(bytes);
  return FORMATS.find((format) => format.matches(clues));
}

const METAFILE = /^(\x01\0\0\0[^]{36} EMF|\xD7\xCD\xC6\x9A|[\x01\x02]\0\x09\0\0[\x01\x03])/;

/** Names a file that no reader takes. */
export async function appearanceOf(bytes: Buffer): Promise<{ name: string; looks: string }> {
  if (METAFILE.test(bytes.toString('latin1', 0, 44))) {
    return { name: 'metafile', looks: 'a picture in the EMF or WMF format' };
  }
  const { fileTypeFromBuffer } = await loaded(import('file-type'));
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  if (!type) return { name: 'unknown', looks: 'binary data of an unknown kind' };
  return { name: type.ext, looks: `${type.ext.toUpperCase()} (${type.mime})` };
}
