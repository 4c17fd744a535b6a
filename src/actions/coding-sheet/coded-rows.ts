// Reads the rows of a sheet for `code --from`: a share, a sheet of excerpts, or one that a person made.

import { Outline } from '../../../rules/topics/topic.ts';
import { excerptColumns } from '../../query/export/coding/excerpt-sheet.ts';
import { shareColumns } from '../../query/export/coding/share-sheet.ts';
import { CHOICES_SHEET } from '../../query/export/formats/xlsx-parts.ts';
import { columnName, unguarded } from '../../query/export/table/cells.ts';
import { columnsFor } from '../../query/export/table/columns.ts';
import type { WantedHeader } from '../../sources/csv/table.ts';
import { headingKey, isIdHeading } from '../tagging/sheet-columns.ts';
import {
  badSheet,
  readSheetFile,
  type SheetFile,
  type SheetRow,
  UnreadableSheet,
} from '../tagging/sheet-file.ts';

const HEADINGS = {
  id: /^(comment|document)?id$/,
  docket: /^docket(id)?$/,
  topic: /^topics?(id)?$/,
  position: /^position$/,
  quote: /^(quote|quotation|excerpt)$/,
  note: /^notes?$/,
  read: /^read$/,
  reader: /^reader$/,
  text: /^text$/,
  decision: /^decision$/,
  by: /^by$/,
  suggested: /^suggested$/,
  codedOn: /^codedon$/,
  checksum: /^rowchecksum$/,
};

type Cell = keyof typeof HEADINGS;

export interface CodedRow {
  /** Such as `row 7`. */
  readonly place: string;
  /** A cell is undefined if the sheet lacks its column, and empty if it is blank. */
  readonly cells: Readonly<Partial<Record<Cell, string>>>;
  /** Why the cells may be in the wrong columns. */
  readonly flaw?: string;
}

export interface CodedSheet {
  readonly rows: readonly CodedRow[];
  /** The columns that someone added and filled in. */
  readonly addedColumns: readonly string[];
  /** The sheets of a workbook that someone added, and that have no header. */
  readonly otherSheets: readonly string[];
  /** Why the file could not be read to its end. */
  readonly damage: string | undefined;
}

interface Header {
  readonly headings: SheetRow['cells'];
  readonly columns: readonly (readonly [Cell, number[]])[];
  /** The positions of the columns that are read, or that an export wrote. */
  readonly known: ReadonlySet<number>;
}

const EXPORTED = new Set(
  [
    ...shareColumns(new Outline()),
    ...excerptColumns(new Outline(), true),
    ...columnsFor(true, true, true),
  ].map(({ name }) => headingKey(name)),
);

function headerIn(headings: SheetRow['cells']): Header | undefined {
  const keys = Array.from(headings, (heading) => headingKey(heading));
  const columns = Object.entries(HEADINGS)
    .map(
      ([cell, heading]) => [cell as Cell, keys.flatMap((key, at) => (heading.test(key) ? at : []))] as const,
    )
    .filter(([, found]) => found.length > 0);
  const has = (wanted: Cell): boolean => columns.some(([cell]) => cell === wanted);
  if (!has('id') || !(has('topic') || has('read'))) return undefined;
  const exported = keys.flatMap((key, at) => (EXPORTED.has(key) ? at : []));
  return { headings, columns, known: new Set([...exported, ...columns.flatMap(([, indexes]) => indexes)]) };
}

function rowOf({ sheet, number, cells }: SheetRow, { headings, columns }: Header): CodedRow {
  let flaw =
    sheet === null && cells.slice(headings.length).some(Boolean)
      ? 'It has more cells than the header. Put a cell with a comma in quotes.'
      : undefined;
  const values = columns.map(([name, indexes]) => {
    // An export of comments has both "note" and "notes", and only the first is for editing.
    const filled = new Set(
      indexes
        .slice(0, name === 'note' ? 1 : undefined)
        .flatMap((at) => unguarded((cells[at] ?? '').normalize()).trim() || []),
    );
    if (filled.size > 1) flaw ??= `It has two columns for "${name}", and they differ. Keep one.`;
    const [value = ''] = filled;
    // The cell is copied, because a slice would keep the whole file's text in memory.
    return [name, structuredClone(value)];
  });
  return {
    place: sheet === null ? `row ${number}` : `row ${number} of ${sheet}`,
    cells: Object.fromEntries(values),
    flaw,
  };
}

/** Rows above a header, and sheets without one, are skipped. */
export async function readCodedRows(file: Omit<SheetFile, 'header'>): Promise<CodedSheet> {
  const header: WantedHeader = {
    matches: (cells) => headerIn(cells) !== undefined,
    missing: (name) =>
      badSheet(
        name,
        'has no header row with "id" and "topic".',
        'Give it the columns id and topic, and any of quote, position, note and read.',
      ),
  };
  const rows: CodedRow[] = [];
  const headers = new Map<string | null, Header>();
  const [addedColumns, filledSheets] = [new Set<string>(), new Set<string>()];
  function take(row: SheetRow): void {
    if (row.sheet !== null && row.sheet !== CHOICES_SHEET && row.cells.some(Boolean))
      filledSheets.add(row.sheet);
    const last = headers.get(row.sheet);
    // The header is repeated where two sheets were joined.
    const mayBeHeader = !last || last.columns[0]![1].some((at) => isIdHeading(row.cells[at]));
    const found = mayBeHeader ? headerIn(row.cells) : undefined;
    if (found) return void headers.set(row.sheet, found);
    if (!last || !row.cells.some(Boolean)) return;
    rows.push(rowOf(row, last));
    row.cells.forEach((cell, at) => {
      if (cell && !last.known.has(at)) addedColumns.add(last.headings[at] || `column ${columnName(at)}`);
    });
  }
  let damage: string | undefined;
  try {
    await readSheetFile({ ...file, header }, take);
  } catch (error) {
    // The rows before a quote that is never closed are sound. Those of a workbook with a bad checksum may not be.
    if (!(error instanceof UnreadableSheet && headers.has(null))) throw error;
    damage = error.message;
  }
  if (headers.size === 0) throw header.missing(file.name);
  const otherSheets = [...filledSheets].filter((sheet) => !headers.has(sheet));
  return { rows, addedColumns: [...addedColumns], otherSheets, damage };
}
