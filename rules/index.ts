// The `index` rule: what search needs to find a comment, filter it, and cite it by page.

import { easternDay } from './dates.ts';
import { defineRule } from './define.ts';
import { type AttachmentStatus, type Reading, readingsOf } from './extraction.ts';
import type { CommentRecord } from './record.ts';
import { affiliationsOf, submitterOf } from './submitter.ts';

export interface IndexedAttachment {
  readonly file: string;
  readonly number: number | null;
  readonly title: string | null;
  readonly status: AttachmentStatus;
}

export interface IndexedComment {
  readonly submitter: string | null;
  readonly title: string | null;
  readonly affiliations: readonly string[];
  readonly category: string | null;
  readonly state: string | null;
  /** Eastern days. */
  readonly posted: string | null;
  readonly received: string | null;
  readonly attachments: readonly IndexedAttachment[];
}

/** What one hit can be: the inline text, a page, or the whole of a file that has no pages. */
export interface Passage {
  /** A position in `attachments`. Null for the inline text. */
  readonly attachment: number | null;
  readonly page: number | null;
  readonly member: string | null;
  readonly ocr: boolean;
  readonly text: string;
}

export interface IndexRows {
  /** Null for a withdrawn comment, of which the index holds nothing but the id. */
  readonly comment: IndexedComment | null;
  readonly passages: readonly Passage[];
}

const passagesOf = ({ pages }: Reading, attachment: number): Passage[] =>
  pages.map(({ number, member, ocr, text }) => ({
    attachment,
    page: number,
    member: member ?? null,
    ocr: ocr ?? false,
    text,
  }));

export function indexRows(record: CommentRecord, readings: readonly Reading[]): IndexRows {
  if (record.withdrawn) return { comment: null, passages: [] };
  const inline: Passage = { attachment: null, page: null, member: null, ocr: false, text: record.text };
  return {
    comment: {
      submitter: submitterOf(record),
      title: record.title,
      affiliations: affiliationsOf(record),
      category: record.category,
      state: record.state,
      posted: easternDay(record.posted),
      received: easternDay(record.received),
      attachments: readings.map(({ file, number, title, status }) => ({ file, number, title, status })),
    },
    passages: [inline, ...readings.flatMap(passagesOf)].filter(({ text }) => /\S/.test(text)),
  };
}

export const indexRule = defineRule({
  name: 'index',
  version: 1,
  each: 'comment',
  store: 'index',
  inputs: ['record', 'attachment', 'ocr'],
  run: ({ record, attachment, ocr }): IndexRows => indexRows(record, readingsOf(attachment, ocr)),
});
