// Stops a report from replacing a Word file that someone has saved. A draft is edited under its exported name.

import { PipelineError } from '../../errors.ts';
import { readBytes } from '../../sources/csv/table.ts';
import { isAsWritten } from '../../zip-stream.ts';

const ZIP_HEADER_BYTES = 30;

export async function refuseToLoseDraft(path: string): Promise<void> {
  const head = await readBytes(path, 'head', ZIP_HEADER_BYTES);
  if (head.length === 0 || isAsWritten(head)) return;
  throw new PipelineError(
    'edits-not-taken',
    `${path} was saved by another program and may have someone's edits, so it was not replaced.`,
    'Delete the file, or give --out another.',
  );
}
