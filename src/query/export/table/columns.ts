// The columns of an export of comments, in order. Every tabular format takes its names and types from here.

import type { AttachmentStatus } from '../../../../rules/extraction.ts';
import type { SignedText } from '../../../stores/bib/coding.ts';
import type { Column } from './table.ts';

export interface ExportedAttachment {
  readonly file: string;
  readonly status: AttachmentStatus;
}

export interface ExportRow {
  readonly id: string;
  readonly submitter: string | null;
  readonly tags: readonly string[];
  /** The latest of `notes`. */
  readonly note: string | null;
  /** With a query: the first place that matches. */
  readonly file?: string | null;
  readonly page?: number | null;
  readonly snippet?: string | null;
  /** With `context`, or by hit: the whole sentence or paragraph that matched. */
  readonly quote?: string | null;
  /** With a query: every place that matches, such as `attachment_1.pdf p. 2, 5-7`. */
  readonly matches?: readonly string[];
  readonly organization: string | null;
  readonly title: string | null;
  readonly category: string | null;
  readonly state: string | null;
  /** `received` and `posted` are Eastern days. */
  readonly received: string | null;
  readonly posted: string | null;
  readonly docket: string;
  readonly comment_on: string | null;
  readonly tracking_number: string | null;
  readonly withdrawn: boolean;
  readonly withdrawn_reason: string | null;
  readonly group: string | null;
  readonly group_size: number | null;
  /** With `distinct`, this includes the members of its group that were left out. */
  readonly submissions: number;
  readonly citation: string;
  readonly url: string | null;
  readonly attachments: readonly ExportedAttachment[];
  readonly text: string;
  /** Each person's note, with the latest last. */
  readonly notes: readonly SignedText[];
  /** In a group: the writer's own passages, with a blank line between them. */
  readonly added: string | null;
  /** In a group: how else the comment differs from the form letter, and whether it is a duplicate. */
  readonly group_note: string | null;
  /** In a spreadsheet: what the editable cells held when they were exported. */
  readonly row_checksum?: string;
}

interface CommentColumn extends Column {
  readonly name: keyof ExportRow;
  readonly onlyForQuery?: true;
  readonly onlyForQuotes?: true;
}

const COLUMNS: readonly CommentColumn[] = [
  { name: 'id', type: 'text', width: 24 },
  { name: 'submitter', type: 'text', width: 30, editable: true },
  { name: 'tags', type: 'list', width: 24, editable: true },
  { name: 'note', type: 'text', width: 24, editable: true },
  { name: 'file', type: 'text', width: 18, onlyForQuery: true },
  { name: 'page', type: 'count', width: 8, onlyForQuery: true },
  { name: 'snippet', type: 'text', width: 70, onlyForQuery: true },
  { name: 'quote', type: 'text', width: 70, onlyForQuotes: true },
  { name: 'matches', type: 'list', width: 28, onlyForQuery: true },
  { name: 'organization', type: 'text', width: 24 },
  { name: 'title', type: 'text', width: 36 },
  { name: 'category', type: 'text', width: 18 },
  { name: 'state', type: 'text', width: 9 },
  { name: 'received', type: 'day', width: 12 },
  { name: 'posted', type: 'day', width: 12 },
  { name: 'docket', type: 'text', width: 19 },
  { name: 'comment_on', type: 'text', width: 24 },
  { name: 'tracking_number', type: 'text', width: 19 },
  { name: 'withdrawn', type: 'flag', width: 13 },
  { name: 'withdrawn_reason', type: 'text', width: 20 },
  { name: 'group', type: 'text', width: 24 },
  { name: 'group_size', type: 'count', width: 14 },
  { name: 'submissions', type: 'count', width: 15 },
  { name: 'citation', type: 'text', width: 40 },
  { name: 'url', type: 'text', width: 24 },
  { name: 'attachments', type: 'attachments', width: 24 },
  { name: 'text', type: 'text', width: 100 },
  { name: 'notes', type: 'notes', width: 40 },
  { name: 'added', type: 'text', width: 70 },
  { name: 'group_note', type: 'text', width: 30 },
  { name: 'row_checksum', type: 'text', width: 16, onlyForSpreadsheet: true },
];

export const columnsFor = (hasQuery: boolean, isSpreadsheet = false, hasQuotes = false): Column[] =>
  COLUMNS.filter(
    ({ onlyForQuery, onlyForQuotes, onlyForSpreadsheet }) =>
      (hasQuery || !onlyForQuery) && (hasQuotes || !onlyForQuotes) && (isSpreadsheet || !onlyForSpreadsheet),
  );
