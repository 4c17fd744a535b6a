// The parts of a workbook other than its sheets (ECMA-376).

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
const SHEET_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

export const opening = (element: string): string =>
  `${DECLARATION}<${element} xmlns="${SCHEMAS}/spreadsheetml/2006/main" xmlns:r="${RELATIONSHIPS}">`;

const CELL_FORMATS = {
  plain: 'numFmtId="0" fontId="0"',
  header: 'numFmtId="0" fontId="1" applyFont="1"',
  day: 'numFmtId="164" fontId="0" applyNumberFormat="1"',
  // The format "Text", so that a tag typed as 1.10 or 3/4 stays as it was typed.
  editable: 'numFmtId="49" fontId="0" applyNumberFormat="1"',
  // The cell stays text even when someone edits the cell and presses Enter.
  quoted: 'numFmtId="0" fontId="0" quotePrefix="1"',
  // Excel shows a long cell in the format "Text" as ####, so this one stays text by its prefix.
  wrapped: 'numFmtId="0" fontId="0" quotePrefix="1" applyAlignment="1"',
};

export type CellStyle = keyof typeof CELL_FORMATS;

const STYLE_NAMES = Object.keys(CELL_FORMATS);

export const styleNumber = (style: CellStyle): number => STYLE_NAMES.indexOf(style);

const font = (bold: string): string => `<font>${bold}<sz val="11"/><name val="Calibri"/></font>`;
const fill = (pattern: string): string => `<fill><patternFill patternType="${pattern}"/></fill>`;

const WRAPPED = '<alignment vertical="top" wrapText="1"/>';

const STYLES = [
  opening('styleSheet'),
  '<numFmts count="1"><numFmt numFmtId="164" formatCode="yyyy\\-mm\\-dd"/></numFmts>',
  `<fonts count="2">${font('')}${font('<b/>')}</fonts>`,
  `<fills count="2">${fill('none')}${fill('gray125')}</fills>`,
  '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>',
  '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>',
  `<cellXfs count="${STYLE_NAMES.length}">`,
  ...Object.entries(CELL_FORMATS).map(
    ([style, format]) =>
      `<xf ${format} fillId="0" borderId="0" xfId="0">${style === 'wrapped' ? WRAPPED : ''}</xf>`,
  ),
  '</cellXfs><cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
].join('');

/** Sheets are numbered from 1. */
export const sheetPart = (number: number): string => `xl/worksheets/sheet${number}.xml`;

/** The hidden sheet that holds the choices of the menus. It comes last. */
export const CHOICES_SHEET = 'Choices';

const relationships = (links: readonly (readonly [kind: string, target: string])[]): string =>
  `${DECLARATION}<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${links
    .map(
      ([kind, to], at) => `<Relationship Id="rId${at + 1}" Type="${RELATIONSHIPS}/${kind}" Target="${to}"/>`,
    )
    .join('')}</Relationships>`;

const override = (part: string, type: string): string =>
  `<Override PartName="/${part}" ContentType="${SHEET_TYPE}.${type}+xml"/>`;

/** Returns each part's XML by the part's name. `filtered` has the range of each sheet's cells, such as `$A$1:$U$9`. */
export function workbookParts(
  name: string,
  filtered: readonly string[],
  hasChoices: boolean,
): Record<string, string> {
  const names = filtered.map((_, at) => (at === 0 ? name : `${name} ${at + 1}`));
  if (hasChoices) names.push(CHOICES_SHEET);
  const numbers = names.map((_, at) => at + 1);
  return {
    '[Content_Types].xml': [
      `${DECLARATION}<Types xmlns="${SCHEMAS}/package/2006/content-types">`,
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>',
      '<Default Extension="xml" ContentType="application/xml"/>',
      override('xl/workbook.xml', 'sheet.main'),
      override('xl/styles.xml', 'styles'),
      ...numbers.map((number) => override(sheetPart(number), 'worksheet')),
      '</Types>',
    ].join(''),
    '_rels/.rels': relationships([['officeDocument', 'xl/workbook.xml']]),
    'xl/workbook.xml': [
      `${opening('workbook')}<bookViews><workbookView/></bookViews><sheets>`,
      ...numbers.map(
        (number) =>
          `<sheet name="${names[number - 1]}" sheetId="${number}"${number > filtered.length ? ' state="hidden"' : ''} r:id="rId${number}"/>`,
      ),
      '</sheets><definedNames>',
      ...filtered.map(
        (range, at) =>
          `<definedName name="_xlnm._FilterDatabase" localSheetId="${at}" hidden="1">'${names[at]}'!${range}</definedName>`,
      ),
      '</definedNames></workbook>',
    ].join(''),
    'xl/_rels/workbook.xml.rels': relationships([
      ...numbers.map((number) => ['worksheet', sheetPart(number).slice('xl/'.length)] as const),
      ['styles', 'styles.xml'],
    ]),
    'xl/styles.xml': STYLES,
  };
}
