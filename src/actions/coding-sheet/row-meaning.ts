// Tells what a person did to a row, from the row alone.

import { createHash } from 'node:crypto';
import { chooseOneOf } from '../../../graph/nearest.ts';
import { type Position, POSITIONS } from '../../../rules/topics/position.ts';
import { PipelineError } from '../../errors.ts';
import { DECISIONS } from '../../query/export/coding/excerpt-sheet.ts';
import {
  CODED_CELLS,
  type CodedCell,
  type ExcerptStamp,
  isAsExported,
  parseStamp,
} from '../../query/export/coding/row-stamp.ts';
import { parseChecksum } from '../../query/export/table/row-checksum.ts';
import { quoted } from '../../workspace/paths/ids.ts';
import type { CodedRow } from './coded-rows.ts';

type Cells = CodedRow['cells'];

const YES = /^(y|yes|x|1|true|read|done|[✓✔☑✅]\ufe0f?)$/iu;
const NO = /^(|n|no|0|false|unread|-|☐)$/i;

export const badRow = (cause: string, remedy: string): PipelineError =>
  new PipelineError('bad-row', cause, remedy);

export const digestOf = (...parts: unknown[]): string =>
  createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, 22);

/** Names what a row says, whoever takes it in and wherever it is in the sheet. */
export const digestOfRow = ({ cells }: CodedRow): string =>
  digestOf(
    ...(['id', 'checksum', 'read', 'decision', ...CODED_CELLS] as const).map((cell) => cells[cell] ?? ''),
  );

function choiceIn<Choice extends string>(
  name: string,
  cell: string | undefined,
  choices: readonly Choice[],
): Choice | undefined {
  if (!cell) return undefined;
  // "confirmed" and "Opposes" are plain enough.
  const choice = choices.find((known) => new RegExp(`^${known}(s|e?d)?$`, 'i').test(cell));
  if (choice) return choice;
  throw badRow(`The ${name} cannot be ${quoted(cell)}.`, chooseOneOf(choices));
}

export const positionIn = ({ position }: Cells): Position | undefined =>
  choiceIn('position', position, POSITIONS);

export const decisionIn = ({ decision }: Cells): (typeof DECISIONS)[number] | undefined =>
  choiceIn('decision', decision, DECISIONS);

export function isMarkedRead({ read = '' }: Cells): boolean {
  if (YES.test(read) || NO.test(read)) return YES.test(read);
  throw badRow(`The column "read" cannot be ${quoted(read)}.`, 'Write yes, or leave it blank.');
}

/** A column that was deleted has not been edited. */
export const editedCells = (cells: Cells, stamp: ExcerptStamp): CodedCell[] =>
  CODED_CELLS.filter((name) => cells[name] !== undefined && !isAsExported(cells[name], stamp.cells[name]));

/** Whether a person has filled in or changed a cell that asks for an excerpt. */
export function isCoded({ cells }: CodedRow): boolean {
  const stamp = parseStamp(cells.checksum);
  if (stamp?.kind === 'excerpt') return Boolean(cells.decision) || editedCells(cells, stamp).length > 0;
  // An export of comments comes with notes and quotes of its own.
  const asking = parseChecksum(cells.checksum ?? '') ? (['topic', 'position'] as const) : CODED_CELLS;
  return asking.some((name) => cells[name]);
}

export const isTouched = (row: CodedRow): boolean => isCoded(row) || !NO.test(row.cells.read ?? '');
