// One person's share as a sheet to work in: the text to read, and empty columns for what they make of it.

import { commentLink } from '../../../../rules/comment-link.ts';
import { placeAt, quoteAt } from '../../../../rules/topics/comment-text.ts';
import { POSITIONS } from '../../../../rules/topics/position.ts';
import type { Outline } from '../../../../rules/topics/topic.ts';
import { counted } from '../../../figures.ts';
import { openCoding } from '../../../stores/bib/coding.ts';
import { lengthOfLog } from '../../../stores/bib/review/read-review.ts';
import { openIndexReader } from '../../../stores/index/open.ts';
import type { Context } from '../../../workspace/context.ts';
import { docketFoldersIn } from '../../../workspace/paths/listing.ts';
import { CHARACTERS_PER_LINE, partsOf } from '../../review/parts.ts';
import type { Progress } from '../../review/progress.ts';
import { progressInIndexed, requireShare } from '../../review/shares.ts';
import { TextsToRead, type ToRead } from '../../review/to-read.ts';
import { leadOf, type WorkItem } from '../../review/work.ts';
import type { MatchOptions } from '../../search/each-match.ts';
import type { Column } from '../table/table.ts';
import { namesMatching } from './excerpt-sheet.ts';
import { partStamp } from './row-stamp.ts';

/** A blank line stands between the passages of one row, and a passage never has one. */
export const BETWEEN_PASSAGES = '\n\n';

export const shareColumns = (outline: Outline): Column[] => [
  { name: 'id', type: 'text', width: 24 },
  { name: 'about', type: 'text', width: 24, wraps: true },
  // A workbook's widths are those of digits, so a line of prose has room to spare.
  { name: 'text', type: 'text', width: CHARACTERS_PER_LINE, wraps: true, editable: true },
  { name: 'read', type: 'text', width: 8, editable: true, choices: ['yes'] },
  { name: 'topic', type: 'text', width: 22, editable: true, choices: outline.list.map(({ id }) => id) },
  { name: 'position', type: 'text', width: 11, editable: true, choices: POSITIONS },
  { name: 'quote', type: 'text', width: 40, editable: true },
  { name: 'note', type: 'text', width: 24, editable: true },
  { name: 'submitter', type: 'text', width: 24 },
  { name: 'file', type: 'text', width: 18 },
  { name: 'page', type: 'count', width: 8 },
  { name: 'left_out', type: 'text', width: 40 },
  { name: 'read_by', type: 'list', width: 14 },
  { name: 'reader', type: 'text', width: 14, editable: true },
  { name: 'docket', type: 'text', width: 19 },
  { name: 'url', type: 'text', width: 24 },
  { name: 'row_checksum', type: 'text', width: 16, onlyForSpreadsheet: true },
];

function describe({ kind, comments, letter }: WorkItem): string[] {
  const copies = comments.length > 1 ? `, in ${counted(comments.length, 'copy', 'copies')}` : '';
  if (letter) return [`Where it differs from the form letter ${leadOf(letter).id}${copies}.`];
  return kind === 'letter' ? [`A form letter${copies}.`] : [];
}

function describeGaps({ comment }: ToRead): string {
  const unread = comment.attachments.filter(({ status }) => status !== 'ok');
  const [first] = unread;
  if (!first) return 'It has a gap: see pipeline status --gaps.';
  return `It has a gap: ${first.file} is ${first.status}${unread.length > 1 ? `, and ${unread.length - 1} more` : ''}.`;
}

function rowsOf(progress: Progress, item: WorkItem, text: ToRead, edition: number): object[] {
  const lead = leadOf(item);
  const { plain, version } = text;
  const parts = partsOf(plain, text.ranges);
  return parts.map((passages, at) => {
    const [first] = passages;
    const { file = null, page = null, start = 0 } = first ? placeAt(plain, ...first) : {};
    const isLast = at === parts.length - 1;
    const about = [
      ...(at === 0 ? describe(item) : []),
      parts.length > 1 &&
        `Part ${at + 1} of ${parts.length}.${isLast ? ' Mark this row when all are read.' : ''}`,
      isLast && progress.hasGap(lead) && describeGaps(text),
    ];
    return {
      about: about.filter(Boolean).join(' '),
      text: passages.map((range) => quoteAt(plain, ...range)).join(BETWEEN_PASSAGES),
      file,
      page,
      left_out: at === 0 ? text.leftOut.join('\n') : '',
      row_checksum: partStamp(edition, {
        id: lead.id,
        version,
        part: at + 1,
        parts: parts.length,
        start,
        end: passages.at(-1)?.[1] ?? 0,
      }),
    };
  });
}

/** The filters narrow the share further. Each form letter comes just before the versions of it. */
export async function* shareRows(context: Context, selection: MatchOptions): AsyncGenerator<{ id: string }> {
  const wanted = await namesMatching(context, selection);
  const edition = lengthOfLog(context.layout);
  const dockets = await progressInIndexed(context, docketFoldersIn(context.layout));
  const reader = requireShare(dockets, selection.for!);
  const index = await openIndexReader(context);
  const texts = new TextsToRead(index);
  let coding;
  try {
    coding = openCoding(context.layout);
    for (const progress of dockets) {
      for (const item of progress.items()) {
        const [{ docket }, { id }] = [item, leadOf(item)];
        const text = wanted.has(`${docket}/${id}`) ? await texts.of(leadOf(item)) : undefined;
        if (!text) continue;
        const blank = { read: null, topic: null, position: null, quote: null, note: null };
        const submitter = coding.of(docket, id).submitter ?? text.comment.submitter;
        const whole = {
          id,
          ...blank,
          submitter,
          read_by: progress.readersOf(item),
          reader,
          docket,
          url: commentLink(id),
        };
        yield* rowsOf(progress, item, text, edition).map((part) => ({ ...whole, ...part }));
      }
    }
  } finally {
    coding?.close();
    await index.close();
  }
}
