// Says what `code --from` took from a sheet, and what it did not.

import type { CodeFromResult } from '../../../actions/coding-sheet/code-from.ts';
import { counted, grouped } from '../../../figures.ts';
import { oneLine } from '../../../safe-text.ts';
import { quoted } from '../../../workspace/paths/ids.ts';

const OUTCOMES = [
  ['added', 'excerpt'],
  ['changed', 'excerpt'],
  ['removed', 'excerpt'],
  ['confirmed', 'suggestion'],
  ['rejected', 'suggestion'],
  ['read', 'comment'],
] as const;

export function describeTaken(result: CodeFromResult, dryRun: boolean): string {
  const { rows, by, unchanged } = result;
  const done = OUTCOMES.flatMap(([outcome, noun]) =>
    result[outcome] > 0 ? `${counted(result[outcome], noun)} ${outcome}` : [],
  );
  const known = unchanged > 0 ? ` ${grouped(unchanged)} had been taken before.` : '';
  if (done.length === 0 && result.skipped.length > 0)
    return `Nothing ${dryRun ? 'would be' : 'was'} taken.${known}`;
  if (done.length === 0) return `Nothing new in ${counted(rows, 'row')}.${known}`;
  return oneLine(
    `${dryRun ? 'Would take' : 'Took'} the work of ${by.join(' and ')}: ${done.join(', ')}.${known}`,
  );
}

export const describeUntaken = ({ skipped, addedColumns, otherSheets, damage }: CodeFromResult): string[] =>
  [
    ...skipped.map(({ place, id, reason }) => `Not taken: ${place}${id && ` (${quoted(id)})`}. ${reason}`),
    ...addedColumns.map((name) => `Not taken: the column ${quoted(name)}.`),
    ...otherSheets.map((name) => `Not taken: the sheet ${quoted(name)}. It has no columns "id" and "topic".`),
    ...(damage === null ? [] : [`Not taken: the rest of the file. ${damage}`]),
  ].map(oneLine);

/** Returns undefined if every row was taken. */
export function describeShortfall({ skipped, damage }: CodeFromResult, dryRun: boolean): string | undefined {
  const rows = new Set(skipped.map(({ place }) => place)).size;
  const parts = [rows > 0 && counted(rows, 'row'), damage !== null && 'the end of the file'].filter(Boolean);
  if (parts.length === 0) return undefined;
  return `Could not take ${parts.join(' and ')}. The rest ${dryRun ? 'can be' : 'was'} taken. Mend the sheet, and run this again.`;
}
