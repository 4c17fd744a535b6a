// The cell `row_checksum`, which says what a row's editable cells held when they were exported. With it, `tag --from`
// tells a person's edits from what has changed in the workspace since. It is a cell, so it moves when rows are sorted.
//
// Its fields are joined by underscores: `v1`, the id, the submitter, the note, the notes, and then each tag.
// A field is a fingerprint of the text, and is empty for a blank cell. A corrected submitter's begins with `x`.

import { createHash } from 'node:crypto';
import { flattened, notesText, unguarded } from './cells.ts';
import type { ExportRow } from './columns.ts';

export interface RowChecksum {
  readonly id: string;
  readonly submitter: string;
  /** The exported submitter was someone's correction, and not the name in the record. */
  readonly isCorrected: boolean;
  readonly note: string;
  readonly notes: string;
  readonly tags: readonly string[];
}

const DIGITS = 8;
const FINGERPRINT = `(?:[\\da-f]{${DIGITS}}){0,2}`;
const CHECKSUM = new RegExp(`^v1_${FINGERPRINT}_x?${FINGERPRINT}(?:_${FINGERPRINT}){2,}$`);

const hash = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, DIGITS);

/** A file saved in a Windows code page has one or two question marks for each letter that the page lacks. */
const withoutRareLetters = (text: string): string => text.replaceAll(/[^ ->@-~]+/g, '?');

/** Text that a code page could spoil has a second hash, which leaves out the letters at risk. */
export function fingerprintOf(value: string | null): string {
  const text = value ? flattened(value) : '';
  return text && hash(text) + (/[^ -~]/.test(text) ? hash(withoutRareLetters(text)) : '');
}

export const checksumOf = (row: ExportRow, isCorrected: boolean): string =>
  [
    'v1',
    fingerprintOf(row.id),
    (isCorrected ? 'x' : '') + fingerprintOf(row.submitter),
    ...[row.note, notesText(row.notes), ...row.tags].map(fingerprintOf),
  ].join('_');

/** Returns undefined if the cell is not a checksum. */
export function parseChecksum(cell: string): RowChecksum | undefined {
  if (!CHECKSUM.test(cell)) return undefined;
  const [, id = '', submitter = '', note = '', notes = '', ...tags] = cell.split('_');
  return {
    id,
    submitter: submitter.replace('x', ''),
    isCorrected: submitter.startsWith('x'),
    note,
    notes,
    tags,
  };
}

/** Whether a cell is what a spreadsheet would have made of the text that has this fingerprint. */
export function hasFingerprint(cell: string, fingerprint: string): boolean {
  const [exact, spoiled] = [fingerprint.slice(0, DIGITS), fingerprint.slice(DIGITS)];
  // A CSV file that was saved as a workbook keeps the export's apostrophe.
  return [...new Set([cell, unguarded(cell)])]
    .map(flattened)
    .some(
      (text) => hash(text) === exact || (text.includes('?') && hash(withoutRareLetters(text)) === spoiled),
    );
}
