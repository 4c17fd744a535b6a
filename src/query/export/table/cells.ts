// Turns values into the text of spreadsheet cells, and the editable ones back again.

import { printable } from '../../../safe-text.ts';
import type { ExportedAttachment, ExportRow } from './columns.ts';
import { type Column, valueIn } from './table.ts';

/** Excel's limits. A cell's length is in UTF-16 units, as a string's is. */
export const MOST_SHEET_ROWS = 2 ** 20;
const LONGEST_CELL = 32_767;

const CUT_MARK = ' [cut: too long for a cell; pipeline show has the whole text]';
// One unit is left for the apostrophe that a CSV cell may need.
const LONGEST_TEXT = LONGEST_CELL - 1;

// Spreadsheets skip leading blanks, and East Asian versions also start a formula at the full-width signs.
const FORMULA = /^'*\s*[=+\-@＝＋－＠]/;
// A spreadsheet would read these as values, and save them in another spelling: 007, 1.10, 3/4, 5%, (2), 1e3,
// Mar 5, true.
const VALUE =
  /^'*\s*(true|false|[\d\s.,:/%$()e-]*\d[\d\s.,:/%$()e-]*([ap]m)?|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[ -]\d{1,4})$/i;
const LONGEST_VALUE = 40;

export const looksLikeFormula = (text: string): boolean => FORMULA.test(text);

const looksLikeValue = (text: string): boolean => text.length <= LONGEST_VALUE && VALUE.test(text);

/** A CSV cell has no type, so a leading apostrophe keeps it text. */
export const guarded = (text: string, { editable }: Pick<Column, 'editable'>): string =>
  looksLikeFormula(text) || (editable && looksLikeValue(text)) ? `'${text}` : text;

/** The reverse of `guarded`, for an editable column. */
export const unguarded = (cell: string): string =>
  cell.startsWith("'") && (looksLikeFormula(cell) || looksLikeValue(cell.slice(1))) ? cell.slice(1) : cell;

/** Cuts the text to fit a cell, and removes the characters that a terminal would obey or that XML cannot hold. */
export function fitted(text: string, onCut?: () => void): string {
  const clean = printable(text).replaceAll(/[\p{Cs}\ufffe\uffff]/gu, '\ufffd');
  if (clean.length <= LONGEST_TEXT) return clean;
  onCut?.();
  return clean.slice(0, LONGEST_TEXT - CUT_MARK.length).replace(/\p{Cs}$/u, '') + CUT_MARK;
}

/** Returns the text as a cell would hold it, on one line. */
export const flattened = (text: string): string => fitted(text).normalize().replaceAll(/\s+/g, ' ').trim();

/** Returns a column's letters, counting from 0 for A. */
export const columnName = (index: number): string =>
  (index < 26 ? '' : columnName(Math.floor(index / 26) - 1)) + String.fromCharCode(65 + (index % 26));

export const notesText = (notes: ExportRow['notes']): string =>
  notes.map(({ by, at, text }) => `[${by === null ? 'unsigned' : `${by}, ${at}`}] ${text}`).join('\n');

/** Whether the cell is an exported list of notes, and not a note that a person typed. */
export const isNotesText = (cell: string): boolean =>
  /^\[(unsigned|[^\n]{1,200}, [\d-]{10}T[\d:]{8}Z)\] /.test(cell);

const quotedTag = (tag: string): string => (/[;,"]/.test(tag) ? `"${tag.replaceAll('"', '""')}"` : tag);

export function cellText(row: object, column: Column): string {
  const { name, type } = column;
  const value = valueIn(row, column);
  if (type === 'attachments') {
    return (value as ExportedAttachment[]).map(({ file, status }) => `${file}: ${status}`).join('; ');
  }
  if (type === 'notes') return notesText(value as ExportRow['notes']);
  if (type === 'list') return (value as string[]).map(name === 'tags' ? quotedTag : String).join('; ');
  return String((value as string | number | boolean | null) ?? '');
}
