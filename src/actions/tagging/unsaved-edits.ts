// Stops an export from replacing a sheet that holds someone's work. A sheet that a colleague has coded comes back
// under its exported name, and may be the only copy.

import { codeOf, PipelineError } from '../../errors.ts';
import { counted } from '../../figures.ts';
import { oneLine } from '../../safe-text.ts';
import { readBytes } from '../../sources/csv/table.ts';
import { quoted } from '../../workspace/paths/ids.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { isAsWritten } from '../../zip-stream.ts';
import { Coder } from './coder.ts';
import { readEntries, type SheetEntries } from './sheet-entries.ts';
import { UnreadableSheet } from './sheet-file.ts';
import { takeEntries } from './take-entries.ts';

export const ZIP_HEADER_BYTES = 30;

export const refusal = (path: string, why: string, remedy?: string): PipelineError =>
  new PipelineError(
    'edits-not-taken',
    `${path} ${oneLine(why)}, so it was not replaced.`,
    remedy
      ? `${remedy}, or delete the file, or give --out another.`
      : 'Delete the file, or give --out another.',
  );

/** Returns undefined if the file is not a sheet of comments. */
async function readSheet(path: string, signal: AbortSignal): Promise<SheetEntries | undefined> {
  try {
    return await readEntries({ path, name: path, signal }, {});
  } catch (error) {
    if (error instanceof UnreadableSheet)
      throw refusal(path, `${error.fault}. It may have edits that this workspace lacks`);
    if (['bad-sheet', 'bad-csv'].includes(codeOf(error))) return undefined;
    throw error;
  }
}

export async function refuseToLoseEdits(
  layout: Layout,
  path: string,
  signal: AbortSignal = new AbortController().signal,
): Promise<void> {
  const head = await readBytes(path, 'head', ZIP_HEADER_BYTES);
  const sheet = isAsWritten(head) ? undefined : await readSheet(path, signal);
  if (!sheet) return;
  const { entries, otherSheets } = sheet;
  const mode = { dryRun: true, signal };
  const { changed, skipped, addedColumns } = await Coder.run(layout, mode, (coder) =>
    takeEntries(coder, mode, entries),
  );
  const listed = (noun: string, names: readonly string[]): string =>
    `has ${counted(names.length, noun)} that someone added (${names.map(quoted).join(', ')})`;

  if (addedColumns.length > 0)
    throw refusal(
      path,
      listed('column', addedColumns),
      'Take the values in with "pipeline tag --from" and --columns',
    );
  if (otherSheets.length > 0) throw refusal(path, listed('sheet', otherSheets));
  const hasChecksums = entries.some(({ checksum }) => checksum !== undefined);
  // Without checksums, a CSV file that was edited cannot be told from one that is merely old.
  if (!hasChecksums && !head.toString('latin1').startsWith('PK')) return;
  if (changed > 0) {
    const why = `has edits to ${counted(changed, 'comment')} that this workspace lacks`;
    throw refusal(path, why, 'Take them in with "pipeline tag --from"');
  }
  if (hasChecksums && skipped.length > 0) {
    const why = `has edits that cannot be taken in as they are, such as in ${skipped[0]!.place}`;
    throw refusal(path, why, 'See why with "pipeline tag --from" and --dry-run');
  }
}
