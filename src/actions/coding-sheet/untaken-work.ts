// Tells whether a share or a sheet of excerpts holds work that `code --from` has not taken in.

import { codeOf } from '../../errors.ts';
import { counted } from '../../figures.ts';
import { parseChecksum } from '../../query/export/table/row-checksum.ts';
import { readBytes } from '../../sources/csv/table.ts';
import { untakenRows } from '../../stores/bib/review/read-review.ts';
import { quoted } from '../../workspace/paths/ids.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { isAsWritten } from '../../zip-stream.ts';
import { refusal, ZIP_HEADER_BYTES } from '../tagging/unsaved-edits.ts';
import { readCodedRows } from './coded-rows.ts';
import { digestOfRow, isTouched } from './row-meaning.ts';

/** Throws if replacing the file would lose work. Returns false if the file is some other kind of sheet. */
export async function refuseToLoseCoding(
  layout: Layout,
  path: string,
  signal: AbortSignal = new AbortController().signal,
): Promise<boolean> {
  if (isAsWritten(await readBytes(path, 'head', ZIP_HEADER_BYTES))) return true;
  const sheet = await readCodedRows({ path, name: path, signal }).catch((error: unknown) => {
    if (['bad-sheet', 'bad-csv'].includes(codeOf(error))) return undefined;
    throw error;
  });
  if (!sheet || sheet.damage) return false;
  const { rows, addedColumns, otherSheets } = sheet;
  // An export of comments may have tags too.
  const isOfComments = rows.some(
    ({ cells }) => cells.checksum === undefined || parseChecksum(cells.checksum),
  );
  const touched = rows.filter(isTouched);
  const [first] = untakenRows(layout, touched, digestOfRow);
  if (first)
    throw refusal(
      path,
      `has coding that this workspace lacks, such as in ${first.place}`,
      'Take it in with "pipeline code --from"',
    );
  if (isOfComments) return false;
  for (const [noun, names] of [
    ['column', addedColumns],
    ['sheet', otherSheets],
  ] as const)
    if (names.length > 0)
      throw refusal(
        path,
        `has ${counted(names.length, noun)} that someone added (${names.map(quoted).join(', ')})`,
      );
  return true;
}
