// `_index.csv`, as the tool that `pipeline import` reads from wrote it: counts for each comment, and no text.

import type { AttachmentStatus } from '../../../../rules/extraction.ts';
import { fitted, guarded } from '../table/cells.ts';
import type { Sheet } from '../table/format.ts';
import { csvLine } from './csv.ts';

const HEADER = 'comment_id,docket_id,extracted_at,chars,n_attachments,n_ok,n_ocr_needed,n_failed';
const COUNTED: readonly AttachmentStatus[] = ['ok', 'ocr_needed', 'failed'];

export async function* write({ rows }: Sheet): AsyncGenerator<string> {
  yield csvLine(HEADER.split(','));
  for await (const { row, extractedAt, chars } of rows) {
    yield csvLine([
      ...[row.id, row.docket].map((name) => guarded(fitted(name), {})),
      extractedAt ?? '',
      chars ?? '',
      row.attachments.length,
      ...COUNTED.map((counted) => row.attachments.filter(({ status }) => status === counted).length),
    ]);
  }
}
