// An Excel workbook. Strings are written in their cells, since a shared string table would have to stay in memory.

import { zipStream, type ZipText } from '../../../zip-stream.ts';
import { cellText, columnName, fitted, looksLikeFormula, MOST_SHEET_ROWS } from '../table/cells.ts';
import type { Column, ExportRow } from '../table/columns.ts';
import type { Sheet } from '../table/format.ts';
import { type CellStyle, opening, sheetPart, styleNumber, workbookParts } from './xlsx-parts.ts';

// At three bytes a character, a sheet then stays within the 4 GB of a plain ZIP entry.
const MOST_SHEET_CHARACTERS = 2 ** 30;
const DAY_MS = 86_400_000;
const EXCEL_EPOCH_MS = Date.UTC(1899, 11, 30);
const ENTITIES: Readonly<Record<string, string>> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', _: '_x005F_' };

/** Excel reads `_x0041_` as an escape for "A". */
const escaped = (text: string): string =>
  text.replaceAll(/[&<>]|_(?=x[\dA-F]{4}_)/gi, (character) => ENTITIES[character]!);

const textCell = (at: string, text: string, style: CellStyle): string =>
  `<c r="${at}" s="${styleNumber(style)}" t="inlineStr"><is><t xml:space="preserve">${escaped(text)}</t></is></c>`;

function cellOf(at: string, row: ExportRow, column: Column, onCut: () => void): string {
  const text = fitted(cellText(row, column), onCut);
  if (text === '') return '';
  if (column.type === 'count') return `<c r="${at}"><v>${text}</v></c>`;
  if (column.type === 'flag') return `<c r="${at}" t="b"><v>${text === 'true' ? 1 : 0}</v></c>`;
  if (column.type === 'day' && Date.parse(text) > EXCEL_EPOCH_MS) {
    return `<c r="${at}" s="${styleNumber('day')}"><v>${(Date.parse(text) - EXCEL_EPOCH_MS) / DAY_MS}</v></c>`;
  }
  return textCell(at, text, looksLikeFormula(text) ? 'quoted' : column.editable ? 'editable' : 'plain');
}

/** The header and the ids stay in view. Rows keep one line's height, however long their text. */
const sheetHead = (columns: readonly Column[]): string =>
  [
    `${opening('worksheet')}<sheetViews><sheetView workbookViewId="0">`,
    '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>',
    '</sheetView></sheetViews><sheetFormatPr defaultRowHeight="15" customHeight="1"/><cols>',
    ...columns.map(
      ({ width, editable }, at) =>
        `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1" style="${styleNumber(editable ? 'editable' : 'plain')}"/>`,
    ),
    '</cols><sheetData><row r="1">',
    ...columns.map(({ name }, at) => textCell(`${columnName(at)}1`, name, 'header')),
    '</row>',
  ].join('');

/** Comments that do not fit on one sheet go on to the next. */
export async function* write(
  { columns, comments, onCut }: Sheet,
  sheetRows = MOST_SHEET_ROWS,
): AsyncGenerator<Uint8Array> {
  const remaining = comments[Symbol.asyncIterator]();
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
      const cells = columns
        .map((column, at) => cellOf(`${columnName(at)}${rows}`, row, column, onCut))
        .join('');
      characters += cells.length;
      yield `<row r="${rows}" ht="15" customHeight="1">${cells}</row>`;
    }
    const last = columnName(columns.length - 1);
    ranges.push(`$A$1:$${last}$${rows}`);
    yield `</sheetData><autoFilter ref="A1:${last}${rows}"/></worksheet>`;
  }

  function* parts(): Generator<ZipText> {
    do yield [sheetPart(ranges.length + 1), sheet()];
    while (!next.done);
    for (const [name, xml] of Object.entries(workbookParts(ranges))) yield [name, [xml]];
  }

  yield* zipStream(parts());
}
