// Builds small invented PDF, DOCX and ZIP files. The same arguments always give the same bytes.

import { zipSync } from 'fflate';

type Bytes = string | Uint8Array;

const toBytes = (content: Bytes) => (typeof content === 'string' ? Buffer.from(content) : content);

export function zip(files: Record<string, Bytes>, level: 0 | 6 = 6): Uint8Array {
  const entries = Object.entries(files).map(([name, content]) => [name, toBytes(content)] as const);
  return zipSync(Object.fromEntries(entries), { level, mtime: new Date(2026, 0, 1) });
}

export const escapeXml = (text: string) =>
  text.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');

const OFFICE = 'http://schemas.openxmlformats.org';

/** Each link is its kind and its target. Their ids are rId1, rId2 and so on. */
export const relationships = (links: readonly (readonly [string, string])[]) =>
  `<Relationships xmlns="${OFFICE}/package/2006/relationships">${links
    .map(
      ([kind, target], index) =>
        `<Relationship Id="rId${index + 1}" Type="${OFFICE}/officeDocument/2006/relationships/${kind}" Target="${target}"/>`,
    )
    .join('')}</Relationships>`;

export const contentTypes = (mainPart: string, type: string) =>
  `<Types xmlns="${OFFICE}/package/2006/content-types">` +
  '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
  `<Override PartName="/${mainPart}" ContentType="application/vnd.openxmlformats-officedocument.${type}.main+xml"/>` +
  '</Types>';

export const wordPart = (root: string, xml: string) =>
  `<?xml version="1.0" encoding="UTF-8"?><w:${root} xmlns:w="${OFFICE}/wordprocessingml/2006/main">${xml}</w:${root}>`;

export const wordParagraph = (text: string) =>
  `<w:p><w:r><w:t xml:space="preserve">${escapeXml(text)}</w:t></w:r></w:p>`;

export type WordLink = readonly [kind: string, target: string, content: Bytes];

export const docxFromXml = (body: string, links: readonly WordLink[] = []): Uint8Array =>
  zip({
    '[Content_Types].xml': contentTypes('word/document.xml', 'wordprocessingml.document'),
    '_rels/.rels': relationships([['officeDocument', 'word/document.xml']]),
    'word/document.xml': wordPart('document', `<w:body>${body}</w:body>`),
    'word/_rels/document.xml.rels': relationships(links.map(([kind, target]) => [kind, target])),
    ...Object.fromEntries(links.map(([, target, content]) => [`word/${target}`, content])),
  });

export const docx = (paragraphs: readonly string[]): Uint8Array =>
  docxFromXml(paragraphs.map(wordParagraph).join(''));

/** `data` holds one character a byte. */
export const pdfStream = (data: string, entries = '') =>
  `<< ${entries} /Length ${data.length} >>\nstream\n${data}\nendstream`;

export const pdfString = (text: string) => `(${text.replaceAll(/[\\()]/g, '\\$&')})`;

const LINE_CHARS = 84;

/** Drawing commands for Latin-1 text, wrapped at spaces. Small type keeps a long text on the page. */
export function pdfText(text: string, top = 720): string {
  const wrap = new RegExp(`\\S.{0,${LINE_CHARS}}(?= |$)|\\S+`, 'g');
  const lines = text.split('\n').flatMap((line) => line.match(wrap) ?? ['']);
  const leading = Math.min(15, (top - 40) / lines.length);
  const shown = lines.map((line) => `${pdfString(line)} Tj T*`).join('\n');
  return `BT /F1 ${(leading * 0.73).toFixed(2)} Tf ${leading.toFixed(2)} TL 72 ${top} Td\n${shown}\nET`;
}

export interface PdfPage {
  readonly content: string;
  /** More entries for the page's dictionary, and for its resources. */
  readonly entries?: string;
  readonly resources?: string;
}

export interface PdfExtras {
  /** Numbered from 4. */
  readonly objects?: readonly string[];
  readonly catalog?: string;
  readonly trailer?: string;
  readonly font?: string;
}

export function pdfFromPages(pages: readonly PdfPage[], extras: PdfExtras = {}): Uint8Array {
  const { objects = [], catalog = '', trailer = '', font = '/Encoding /WinAnsiEncoding' } = extras;
  const pageObject = (index: number) => 4 + objects.length + index * 2;
  const kids = pages.map((_page, index) => `${pageObject(index)} 0 R`).join(' ');
  const all = [
    `<< /Type /Catalog /Pages 2 0 R ${catalog} >>`,
    `<< /Type /Pages /Kids [${kids}] /Count ${pages.length} /MediaBox [0 0 612 792] >>`,
    `<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica ${font} >>`,
    ...objects,
    ...pages.flatMap(({ content, entries = '', resources = '' }, index) => [
      `<< /Type /Page /Parent 2 0 R /Resources << /Font << /F1 3 0 R >> ${resources} >> /Contents ${pageObject(index) + 1} 0 R ${entries} >>`,
      pdfStream(content),
    ]),
  ];
  let file = '%PDF-1.4\n%\xE2\xE3\xCF\xD3\n';
  let table = `xref\n0 ${all.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of all.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const end = `trailer\n<< /Size ${all.length + 1} /Root 1 0 R ${trailer} >>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + end, 'latin1');
}

/** One text for each page. Lines wrap at about 85 characters. */
export const pdf = (pages: readonly string[]): Uint8Array =>
  pdfFromPages(pages.map((text) => ({ content: pdfText(text) })));
