// Gathers what an export says about each comment: from its record, its `combined.md`, and what users have added.

import { escapeTyped } from '../../../rules/combined-escapes.ts';
import { commentLink } from '../../../rules/comment-link.ts';
import { easternDay } from '../../../rules/dates.ts';
import { blankRecord, type CommentRecord } from '../../../rules/record.ts';
import { submissionsOf } from '../../../rules/submissions.ts';
import { organizationOf, submitterOf } from '../../../rules/submitter.ts';
import { type Coding, openCoding, type SignedText } from '../../stores/bib/coding.ts';
import { GroupReader, type GroupSummary } from '../../stores/groups/read-groups.ts';
import type { Context } from '../../workspace/context.ts';
import { readCommentFile } from '../../workspace/formats/comment-file.ts';
import { isBadSourceFile } from '../../workspace/formats/json-file.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { eachMatch, type Match, type MatchOptions } from '../search/each-match.ts';
import type { Cited } from '../search/hits/citation.ts';
import { Citer } from '../search/hits/cite.ts';
import type { Hit } from '../search/hits/hits.ts';
import { describePlaces } from '../search/hits/places.ts';
import { type CombinedFile, readCombinedFile } from './combined-file.ts';
import { membershipColumns } from './membership.ts';
import type { ExportRow } from './table/columns.ts';
import type { Exported } from './table/format.ts';
import { checksumOf } from './table/row-checksum.ts';

export interface Selection extends Omit<MatchOptions, 'withdrawn' | 'hits' | 'onUnsearched' | 'onLeftOut'> {
  /**
   * `hit` gives a row for each passage that matches the query, and `excerpt` for each excerpt and suggestion.
   * The default is a row for each comment, or with `for`, the person's share as a sheet to work in.
   */
  readonly by?: 'comment' | 'hit' | 'excerpt';
}

const WHOLE_COMMENT = {
  file: null,
  attachmentNumber: null,
  attachmentTitle: null,
  member: null,
  page: null,
  paragraph: null,
} satisfies Partial<Cited>;

function recordOf(layout: Layout, { docket, id }: Match): CommentRecord | undefined {
  try {
    return readCommentFile(layout, docket, id).record;
  } catch (error) {
    if (isBadSourceFile(error)) return undefined;
    throw error;
  }
}

const placesOf = (hits: readonly Hit[]): string[] => [
  ...hits.flatMap(({ matched }) => (matched === 'text' ? [] : (matched ?? []))),
  ...describePlaces(hits.filter(({ matched }) => matched === 'text')),
];

interface Parts {
  readonly record: CommentRecord;
  readonly built: Pick<CombinedFile, 'attachments' | 'attachmentText'>;
  readonly coding: Coding;
  readonly notes: readonly SignedText[];
  readonly group: GroupSummary | undefined;
  readonly membership: Pick<ExportRow, 'added' | 'group_note'>;
  readonly folded: Match['folded'];
  readonly hits: readonly Hit[];
}

function rowOf(
  { record, built, coding, notes, group, membership, folded, hits }: Parts,
  citer: Citer,
): ExportRow {
  const { id, title, withdrawn } = record;
  const [hit] = hits;
  const submitter = coding.submitter ?? submitterOf(record);
  const received = easternDay(record.received);
  const url = commentLink(id);
  const row = {
    id,
    submitter,
    tags: coding.tags,
    note: coding.note,
    file: hit?.file ?? null,
    page: hit?.page ?? null,
    snippet: hit?.text ?? null,
    quote: hit?.quote,
    matches: placesOf(hits),
    organization: organizationOf(record),
    title,
    category: record.category,
    state: record.state,
    received,
    posted: easternDay(record.posted),
    docket: record.docket,
    comment_on: record.commentOn,
    tracking_number: record.trackingNumber,
    withdrawn,
    withdrawn_reason: record.withdrawnReason,
    group: group?.id ?? null,
    group_size: group?.size ?? null,
    submissions: folded?.submissions ?? submissionsOf(record),
    citation: citer.comment(
      { ...(hit ?? WHOLE_COMMENT), id, submitter, title, received, url },
      record.docket,
      easternDay(record.posted),
    ),
    url,
    attachments: withdrawn ? [] : built.attachments.map(({ file, status }) => ({ file, status })),
    text: withdrawn ? '' : [escapeTyped(record.text), built.attachmentText].filter(Boolean).join('\n\n'),
    notes,
    ...membership,
  };
  return { ...row, row_checksum: checksumOf(row, coding.submitter !== null) };
}

/**
 * `onOutdated` is called for each comment that has changed since its last build, and so lacks its
 * attachments' text.
 */
export async function* exportedComments(
  context: Context,
  selection: Selection & Pick<MatchOptions, 'onUnsearched' | 'onLeftOut'>,
  onOutdated: (id: string) => void,
): AsyncGenerator<Exported> {
  const { layout } = context;
  const hasQuery = selection.query !== undefined;
  const { by, ...matching } = selection;
  const citer = new Citer(layout, selection.cite);
  const coding = openCoding(layout);
  let groups;
  try {
    groups = new GroupReader(layout);
    const membershipOf = membershipColumns(layout, groups);
    for await (const match of eachMatch(context, {
      ...matching,
      withdrawn: !hasQuery && !selection.distinct,
      hits: hasQuery,
    })) {
      const { docket, id, comment, hits } = match;
      const held = recordOf(layout, match);
      // Until the next build, the index may still hold a withdrawn comment's words.
      if (held?.withdrawn && hasQuery) continue;
      const record = held ?? blankRecord(docket, id);
      const file = held && readCombinedFile(layout, held);
      if (!file) onOutdated(id);
      const built = file ?? { attachments: comment?.attachments ?? [], attachmentText: '' };
      const group = groups.groupOf(docket, id);
      const coded = coding.of(docket, id);
      const notes = coded.note === null ? [] : coding.notesOf(docket, id);
      const membership = membershipOf(group, id);
      for (const shown of by === 'hit' && hits.length > 0 ? hits.map((hit) => [hit]) : [hits]) {
        yield {
          row: rowOf(
            { record, built, coding: coded, notes, group, membership, folded: match.folded, hits: shown },
            citer,
          ),
          record,
          extractedAt: file?.extractedAt ?? null,
          chars: file?.chars ?? null,
        };
      }
    }
  } finally {
    groups?.close();
    coding.close();
  }
}
