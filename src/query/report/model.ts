// A report as plain data. It is worded once, as a stream of blocks, and each format only lays the blocks out.

import type { ChartedTopic } from './chart.ts';

export interface Heading {
  readonly kind: 'heading';
  /** 1 for a part of the report. */
  readonly level: number;
  readonly text: string;
  /** Set for a heading that the contents list. A heading without one labels a position's quotes. */
  readonly anchor?: string;
}

export interface Paragraph {
  readonly kind: 'paragraph';
  readonly text: string;
  /** A `caution` is something that a reader must know before trusting the figures. */
  readonly role?: 'caution' | 'aside' | 'item';
}

export interface Link {
  readonly text: string;
  readonly anchor: string;
  readonly indent?: number;
}

export type Cell = string | number | Link | readonly Link[];

export interface Table {
  readonly kind: 'table';
  /** Names the table for a screen reader. */
  readonly label: string;
  /** `share` is the column's part of the width, in any unit. */
  readonly columns: readonly { readonly title: string; readonly share: number; readonly isFigure?: true }[];
  readonly rows: Iterable<readonly Cell[]>;
}

export interface Quote {
  readonly kind: 'quote';
  /** The commenter's name. */
  readonly speaker: string;
  /** The comment's id, and for a form letter its count. */
  readonly source: string;
  /** Set for a suggestion: what suggested it. */
  readonly suggestedBy: string | null;
  /** Empty when the comment was coded as a whole, and is too long to quote. */
  readonly paragraphs: readonly string[];
  readonly citation: string;
  readonly url: string | null;
}

/** The user's answer to a topic. With no paragraphs, a draft leaves room for it. */
export interface Response {
  readonly kind: 'response';
  readonly paragraphs: readonly string[];
}

export interface Chart {
  readonly kind: 'chart';
  readonly topics: readonly ChartedTopic[];
}

export type Block = Heading | Paragraph | Table | Quote | Response | Chart;

export interface Report {
  /** The dockets' ids. */
  readonly subject: string;
  /** Lines under the title, such as a docket's name and the date. */
  readonly subtitles: readonly string[];
  readonly contents: readonly (Heading & { readonly anchor: string })[];
  readonly blocks: AsyncIterable<Block>;
}

/** A writer must keep only a bounded number of quotes in memory at once. */
export type ReportWriter = (report: Report) => AsyncIterable<string | Uint8Array>;

export const anchorOfTopic = (id: string): string => `topic-${id}`;

export const cellLinks = (cell: Link | readonly Link[]): readonly Link[] =>
  'anchor' in cell ? [cell] : cell;
