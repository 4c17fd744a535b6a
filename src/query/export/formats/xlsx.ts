// An Excel workbook. Strings are written in their cells, since a shared string table would have to stay in memory.

import { zipStream, type ZipText } from '../../../zip-stream.ts';
import { cellText, columnName, fitted, looksLikeFormula, MOST_SHEET_ROWS } from '../table/cells.ts';
import type { Column, Table } from '../table/table.ts';
import {
  type CellStyle,
  CHOICES_SHEET,
  opening,
  sheetPart,
  styleNumber,
  workbookParts,
} from './xlsx-parts.ts';

// At three bytes a character, a sheet then stays within the 4 GB of a plain ZIP entry.
const MOST_SHEET_CHARACTERS = 2 ** 30;
const LINE_POINTS = 15;
const TALLEST_ROW_POINTS = 409;
const DAY_MS = 86_400_000;
const EXCEL_EPOCH_MS = Date.UTC(1899, 11, 30);
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', _: '_x005F_' };

/** Excel reads `_x0041_` as an escape for "A". */
const escaped = (text: string): string =>
  text.replaceAll(/[&<>]|_(?=x[\dA-F]{4}_)/gi, (character) => ENTITIES[character]!);

const textCell = (at: string, text: string, style: CellStyle): string =>
  `<c r="${at}" s="${styleNumber(style)}" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;

const styleOf = ({ wraps, editable }: Column): CellStyle =>
  wraps ? 'wrapped' : editable ? 'editable' : 'plain';

function cellOf(at: string, text: string, column: Column): string {
  if (text === '') return '';
  if (column.type === 'count' || column.type === 'number') return `<c r="${at}"><v>${text}</v></c>`;
  if (column.type === 'flag') return `<c r="${at}" t="b"><v>${text === 'true' ? 1 : 0}</v></c>`;
  if (column.type === 'day' && Date.parse(text) > EXCEL_EPOCH_MS) {
    return `<c r="${at}" s="${styleNumber('day')}"><v>${(Date.parse(text) - EXCEL_EPOCH_MS) / DAY_MS}</v></c>`;
  }
  return textCell(at, text, looksLikeFormula(text) && !column.wraps ? 'quoted' : styleOf(column));
}

/** A row keeps one line's height, unless it has a column that wraps. */
function heightOf(texts: readonly string[], columns: readonly Column[]): number {
  const linesIn = (text: string, width: number): number =>
    text.split('\n').reduce((lines, line) => lines + (Math.ceil(line.length / width) || 1), 0);
  const lines = columns.map(({ wraps, width }, at) => (wraps ? linesIn(texts[at]!, width) : 1));
  return Math.min(TALLEST_ROW_POINTS, LINE_POINTS * Math.max(...lines));
}

/** Each menu's choices are a column of a hidden sheet, since a list in the formula itself may have only 255 characters. */
function menusOf(columns: readonly Column[]): string {
  const menus = columns.flatMap(({ choices = [] }, at) => {
    if (choices.length === 0) return [];
    const letters = columnName(at);
    const range = `${CHOICES_SHEET}!$${letters}$1:$${letters}$${choices.length}`;
    return `<dataValidation type="list" allowBlank="1" sqref="${letters}2:${letters}${MOST_SHEET_ROWS}"><formula1>${range}</formula1></dataValidation>`;
  });
  return menus.length > 0
    ? `<dataValidations count="${menus.length}">${menus.join('')}</dataValidations>`
    : '';
}

function choicesSheet(columns: readonly Column[]): string {
  const length = Math.max(...columns.map(({ choices = [] }) => choices.length));
  const rows = Array.from({ length }, (_, row) => {
    const cells = columns.map(({ choices }, at) =>
      choices?.[row] ? textCell(`${columnName(at)}${row + 1}`, fitted(choices[row]), 'editable') : '',
    );
    return `<row r="${row + 1}">${cells.join('')}</row>`;
  });
  return `${opening('worksheet')}<sheetData>${rows.join('')}</sheetData></worksheet>`;
}

/** The header and the ids stay in view. */
const sheetHead = (columns: readonly Column[]): string =>
  [
    `${opening('worksheet')}<sheetViews><sheetView workbookViewId="0">`,
    '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>',
    '</sheetView></sheetViews><sheetFormatPr defaultRowHeight="15" customHeight="1"/><cols>',
    ...columns.map(
      (column, at) =>
        `<col min="${at + 1}" max="${at + 1}" width="${column.width}" customWidth="1" style="${styleNumber(styleOf(column))}"/>`,
    ),
    '</cols><sheetData><row r="1">',
    ...columns.map(({ name }, at) => textCell(`${columnName(at)}1`, name, 'header')),
    '</row>',
  ].join('');

/** Rows that do not fit on one sheet go on to the next. */
export async function* write(
  { name = 'Comments', columns, rows: all, onCut }: Table,
  sheetRows = MOST_SHEET_ROWS,
): AsyncGenerator<Uint8Array> {
  const remaining = all[Symbol.asyncIterator]();
  const menus = menusOf(columns);
  const ranges: string[] = [];
  let next = await remaining.next();

  async function* sheet(): AsyncGenerator<string> {
    yield sheetHead(columns);
    let [rows, characters] = [1, 0];
    for (
      ;
      !next.done && rows < sheetRows && characters < MOST_SHEET_CHARACTERS;
      next = await remaining.next()
    ) {
      rows += 1;
      const { row } = next.value;
      const texts = columns.map((column) => fitted(cellText(row, column), onCut));
      const cells = columns
        .map((column, at) => cellOf(`${columnName(at)}${rows}`, texts[at]!, column))
        .join('');
      characters += cells.length;
      yield `<row r="${rows}" ht="${heightOf(texts, columns)}" customHeight="1">${cells}</row>`;
    }
    const last = columnName(columns.length - 1);
    ranges.push(`$A$1:$${last}$${rows}`);
    yield `</sheetData><autoFilter ref="A1:${last}${rows}"/>${menus}</worksheet>`;
  }

  function* parts(): Generator<ZipText> {
    do yield [sheetPart(ranges.length + 1), sheet()];
    while (!next.done);
    if (menus) yield [sheetPart(ranges.length + 1), [choicesSheet(columns)]];
    for (const [part, xml] of Object.entries(workbookParts(name, ranges, menus !== ''))) yield [part, [xml]];
  }

  yield* zipStream(parts());
}
