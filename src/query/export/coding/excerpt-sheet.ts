// A row for each excerpt and each open suggestion, in every comment that it counts for.

import { POSITIONS } from '../../../../rules/topics/position.ts';
import type { Outline } from '../../../../rules/topics/topic.ts';
import { lengthOfLog } from '../../../stores/bib/review/read-review.ts';
import type { Context } from '../../../workspace/context.ts';
import { excerptTest, markOf } from '../../coded/selection.ts';
import { CodingReader } from '../../excerpts/coding-reader.ts';
import type { Coding } from '../../excerpts/coding.ts';
import { progressInIndexed, requireShare } from '../../review/shares.ts';
import { eachMatch, type MatchOptions } from '../../search/each-match.ts';
import { requestOf } from '../../search/filters/options.ts';
import { startSearching } from '../../search/matching/searching.ts';
import { excerptsOf } from '../../topics/quoter.ts';
import type { Column } from '../table/table.ts';
import { excerptStamp } from './row-stamp.ts';

export const DECISIONS = ['confirm', 'reject', 'remove'] as const;

export const excerptColumns = (outline: Outline, isShare: boolean): Column[] => [
  { name: 'id', type: 'text', width: 24 },
  { name: 'submitter', type: 'text', width: 24 },
  { name: 'topic', type: 'text', width: 22, editable: true, choices: outline.list.map(({ id }) => id) },
  { name: 'position', type: 'text', width: 11, editable: true, choices: POSITIONS },
  { name: 'quote', type: 'text', width: 80, editable: true, wraps: true },
  { name: 'note', type: 'text', width: 24, editable: true },
  { name: 'suggested', type: 'flag', width: 13 },
  { name: 'decision', type: 'text', width: 11, editable: true, choices: DECISIONS, onlyForSpreadsheet: true },
  { name: 'by', type: 'text', width: 14 },
  { name: 'score', type: 'number', width: 8 },
  { name: 'file', type: 'text', width: 18 },
  { name: 'page', type: 'count', width: 8 },
  { name: 'codedOn', type: 'text', width: 24 },
  { name: 'comments', type: 'count', width: 12 },
  { name: 'state', type: 'text', width: 10 },
  { name: 'docket', type: 'text', width: 19 },
  { name: 'citation', type: 'text', width: 40 },
  ...(isShare ? [{ name: 'reader', type: 'text', width: 14, editable: true } as const] : []),
  { name: 'row_checksum', type: 'text', width: 16, onlyForSpreadsheet: true },
];

/** Returns `<docket>/<id>` for each comment that passes the query and the filters. */
export async function namesMatching(context: Context, options: MatchOptions): Promise<Set<string>> {
  const names = new Set<string>();
  for await (const { docket, id } of eachMatch(context, { ...options, hits: false }))
    names.add(`${docket}/${id}`);
  return names;
}

/** `--topic` and `--position` choose excerpts, and the other filters choose comments. */
export async function* excerptRows(
  context: Context,
  selection: MatchOptions,
  outline: Outline,
): AsyncGenerator<{ id: string }> {
  const { topic, position, ...ofComments } = selection;
  const { filters } = requestOf({ position, cite: selection.cite });
  const isSelected = excerptTest(outline, { topic, position: filters.position, suggested: true });
  // Without these filters, the excerpts under topics that the outline no longer has are listed too.
  const isKept = (coding: Coding): boolean => (topic ?? position) === undefined || isSelected(markOf(coding));
  const wanted = await namesMatching(context, { ...ofComments, withdrawn: true });
  const edition = lengthOfLog(context.layout);
  const readers = await startSearching(context, requestOf({}).filters);
  let reader: CodingReader | undefined;
  try {
    const person =
      selection.for && requireShare(await progressInIndexed(context, readers.scope.dockets), selection.for);
    reader = await CodingReader.open(readers);
    const codings = reader
      .list({ members: true })
      .filter((coding) => isKept(coding) && wanted.has(`${coding.docket}/${coding.comment}`));
    for await (const excerpt of excerptsOf(readers, reader, codings, selection.cite)) {
      const more = { decision: null, reader: person, row_checksum: excerptStamp(edition, excerpt) };
      yield { ...excerpt, ...more };
    }
  } finally {
    reader?.close();
    await readers.close();
  }
}
