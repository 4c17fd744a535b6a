// The styles of the Word report. They have Word's own names where it has one, so that its navigation pane, its
// table of contents and an agency's template all recognize them.

import { NAME_MARK_STYLE } from '../../check/memo/paragraph.ts';
import { opening, TEXT_WIDTH } from './markup.ts';

export const HEADING_LEVELS = 9;
export const CONTENTS_LEVELS = 3;

const size = (points: number): string => `<w:sz w:val="${2 * points}"/>`;
const spacing = (before: number, after: number): string =>
  `<w:spacing w:before="${20 * before}" w:after="${20 * after}"/>`;
const border = (side: string, width: number, space = 0, colour = '808080'): string =>
  `<w:${side} w:val="single" w:sz="${width}" w:space="${space}" w:color="${colour}"/>`;
const rightTab = (leader: string): string =>
  `<w:tabs><w:tab w:val="right" w:leader="${leader}" w:pos="${TEXT_WIDTH}"/></w:tabs>`;

const [BOLD, ITALIC, KEEP, GREY] = ['<w:b/>', '<w:i/>', '<w:keepNext/>', '<w:color w:val="555555"/>'];

const paragraphStyle = (id: string, name: string, layout: string, font = '', next = id): string =>
  `<w:style w:type="paragraph" w:styleId="${id}"><w:name w:val="${name}"/><w:basedOn w:val="Normal"/><w:next w:val="${next}"/><w:qFormat/><w:pPr>${layout}</w:pPr><w:rPr>${font}</w:rPr></w:style>`;

const characterStyle = (id: string, name: string, font: string): string =>
  `<w:style w:type="character" w:styleId="${id}"><w:name w:val="${name}"/><w:rPr>${font}</w:rPr></w:style>`;

const HEADING_FONTS = [BOLD + size(17), BOLD + size(14.5), BOLD + size(12.5)];

const headingStyle = (at: number): string =>
  paragraphStyle(
    `Heading${at + 1}`,
    `heading ${at + 1}`,
    `${KEEP}<w:keepLines/>${spacing(at < 2 ? 20 : 14, 6)}<w:outlineLvl w:val="${at}"/>`,
    HEADING_FONTS[at] ?? BOLD + ITALIC,
    'Normal',
  );

const contentsStyle = (at: number): string =>
  paragraphStyle(
    `TOC${at + 1}`,
    `toc ${at + 1}`,
    `${rightTab('dot')}${spacing(0, 3)}<w:ind w:left="${280 * at}"/>`,
  );

const TABLE_STYLE = `<w:style w:type="table" w:styleId="ReportTable"><w:name w:val="Report Table"/><w:tblPr>
  <w:tblBorders>${border('top', 8)}${border('bottom', 8)}${border('insideH', 2, 0, 'BFBFBF')}</w:tblBorders>
  <w:tblCellMar><w:left w:w="70" w:type="dxa"/><w:right w:w="70" w:type="dxa"/></w:tblCellMar></w:tblPr></w:style>`;

export const STYLES = [
  opening('styles'),
  '<w:docDefaults><w:rPrDefault><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:cs="Times New Roman"/>',
  `${size(12)}<w:lang w:val="en-US"/></w:rPr></w:rPrDefault></w:docDefaults>`,
  `<w:style w:type="paragraph" w:default="1" w:styleId="Normal"><w:name w:val="Normal"/><w:qFormat/><w:pPr><w:widowControl/>${spacing(7, 7)}</w:pPr></w:style>`,
  paragraphStyle('Title', 'Title', spacing(24, 10), BOLD + size(22), 'Normal'),
  paragraphStyle('Subtitle', 'Subtitle', spacing(0, 4), size(13), 'Normal'),
  ...Array.from({ length: HEADING_LEVELS }, (_, at) => headingStyle(at)),
  paragraphStyle('TOCHeading', 'TOC Heading', KEEP + spacing(20, 6), HEADING_FONTS[0], 'Normal'),
  ...Array.from({ length: CONTENTS_LEVELS }, (_, at) => contentsStyle(at)),
  paragraphStyle('Position', 'Position', KEEP + spacing(10, 2), ITALIC + '<w:u w:val="single"/>', 'Speaker'),
  paragraphStyle('Speaker', 'Speaker', KEEP + spacing(6, 4), size(11), 'Quote'),
  paragraphStyle('Quote', 'Quote', `${spacing(0, 6)}<w:ind w:left="720" w:right="720"/>`, size(11), 'Normal'),
  paragraphStyle('Response', 'Response', spacing(8, 8)),
  paragraphStyle('Caution', 'Caution', `<w:pBdr>${border('left', 18, 8, 'B45F06')}</w:pBdr>${spacing(6, 8)}`),
  paragraphStyle('Aside', 'Aside', spacing(6, 8), GREY + size(10)),
  paragraphStyle('ListBullet', 'List Bullet', `<w:numPr><w:numId w:val="1"/></w:numPr>${spacing(0, 4)}`),
  paragraphStyle('TableText', 'Table Text', spacing(2, 2), size(9.5)),
  paragraphStyle('TableHeading', 'Table Heading', KEEP + spacing(2, 2), BOLD + size(9.5)),
  paragraphStyle('FootnoteText', 'footnote text', spacing(0, 3), size(9)),
  paragraphStyle('Footer', 'footer', rightTab('none') + spacing(0, 0), GREY + size(9)),
  characterStyle('FootnoteReference', 'footnote reference', '<w:vertAlign w:val="superscript"/>'),
  characterStyle('Strong', 'Strong', BOLD),
  characterStyle('ToDo', 'To Do', '<w:shd w:val="clear" w:color="auto" w:fill="FFF2B3"/>'),
  characterStyle(NAME_MARK_STYLE, 'Mark in a Name', ''),
  TABLE_STYLE,
  '</w:styles>',
].join('');
