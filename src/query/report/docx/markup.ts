// The pieces of WordprocessingML (ECMA-376) that a report is made of. Text only ever goes into a `w:t`, where Word
// reads nothing as a field or a command.

import { createHash } from 'node:crypto';
import { printable } from '../../../safe-text.ts';
import { NAME_MARK_STYLE } from '../../check/memo/paragraph.ts';

export const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
export const SCHEMAS = 'http://schemas.openxmlformats.org';

/** A letter-size page less its margins, in twentieths of a point. */
export const TEXT_WIDTH = 9360;

// Matches a quote mark, and not an apostrophe within a word.
const QUOTE_MARK = /(["“”„«»]|(?<![\p{L}\p{N}])['‘])/u;

export const opening = (element: string): string =>
  `${DECLARATION}<w:${element} xmlns:w="${SCHEMAS}/wordprocessingml/2006/main" xmlns:r="${SCHEMAS}/officeDocument/2006/relationships">`;

export const escaped = (text: string): string =>
  printable(text)
    .replaceAll(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd')
    .replaceAll(/[\n\t]/g, ' ')
    .replaceAll(/[&<>"]/g, (mark) => `&#${mark.charCodeAt(0)};`);

const runOf = (content: string, style?: string): string =>
  `<w:r>${style ? `<w:rPr><w:rStyle w:val="${style}"/></w:rPr>` : ''}${content}</w:r>`;

export const run = (text: string, style?: string): string =>
  text && runOf(`<w:t xml:space="preserve">${escaped(text)}</w:t>`, style);

/** For text that quotes nobody, such as names and titles. Its quote marks get a style that `check` passes over. */
export const unquoted = (text: string, style?: string): string =>
  text
    .split(QUOTE_MARK)
    .map((part, at) => run(part, at % 2 === 1 ? NAME_MARK_STYLE : style))
    .join('');

export const TAB = runOf('<w:tab/>');

export const paragraph = (style: string, runs: string, properties = ''): string =>
  `<w:p><w:pPr><w:pStyle w:val="${style}"/>${properties}</w:pPr>${runs}</w:p>`;

const fieldMark = (type: string): string => runOf(`<w:fldChar w:fldCharType="${type}"/>`);

export const fieldStart = (instruction: string): string =>
  fieldMark('begin') +
  runOf(`<w:instrText xml:space="preserve"> ${instruction} </w:instrText>`) +
  fieldMark('separate');

export const FIELD_END = fieldMark('end');

export const field = (instruction: string, shown = ''): string =>
  fieldStart(instruction) + run(shown) + FIELD_END;

/** A bookmark's name may have only 40 letters and digits, and a topic's id may be longer. */
export const bookmarkOf = (anchor: string): string =>
  `_Ref${createHash('sha256').update(anchor).digest('hex').slice(0, 16)}`;

export const linkTo = (anchor: string, runs: string): string =>
  `<w:hyperlink w:anchor="${bookmarkOf(anchor)}">${runs}</w:hyperlink>`;

export const footnoteMark = (id: number): string =>
  runOf(`<w:footnoteReference w:id="${id}"/>`, 'FootnoteReference');

export const footnote = (id: number, text: string): string =>
  `<w:footnote w:id="${id}">${paragraph('FootnoteText', runOf('<w:footnoteRef/>', 'FootnoteReference') + unquoted(` ${text}`))}</w:footnote>`;
