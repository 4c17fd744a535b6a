// Streams the export of a search, or a report.

import type { ExportFormat, ExportOptions } from '../../../actions/export.ts';
import { fileKindOf } from '../../../query/export/format-list.ts';
import { type PageRequest, textIn } from '../requests/page-request.ts';
import { isOn, selectionIn } from '../requests/search-address.ts';
import { disposition } from './originals.ts';

// An export holds a snapshot of the index, which keeps a build from erasing a withdrawn comment. So a stalled download is ended.
const LONGEST_PAUSE_MS = 60_000;

const QUOTING = ['by', 'context', 'cite'] as const;

export async function sendExport(pageRequest: PageRequest, format: string): Promise<undefined> {
  const { workspace, url, request, response } = pageRequest;
  const { extension, contentType } = fileKindOf(format);
  const selection = {
    ...selectionIn(pageRequest),
    matrix: isOn(url, 'matrix') || undefined,
    ...(Object.fromEntries(QUOTING.map((name) => [name, textIn(url, name)])) as Pick<
      ExportOptions,
      (typeof QUOTING)[number]
    >),
  };
  const scope = selection.docket?.length === 1 ? selection.docket[0] : 'comments';
  const name = `${scope}${selection.matrix ? '-matrix' : selection.by === 'excerpt' ? '-excerpts' : ''}`;
  response.setHeader('Content-Type', contentType);
  response.setHeader('Content-Disposition', disposition('attachment', `${name}.${extension}`));
  response.setTimeout(LONGEST_PAUSE_MS);
  if (request.method === 'HEAD') response.end();
  else await workspace.export(format as ExportFormat, { ...selection, out: response });
}
