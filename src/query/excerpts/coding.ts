// A coding is an excerpt or a suggestion without its words, so it is quick to list and to count.

import type { Position } from '../../../rules/topics/position.ts';
import type { ExcerptState } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';

export interface Coding {
  /** Null for a rule's suggestion, which gets its key when it is quoted. */
  readonly key: string | null;
  readonly docket: string;
  readonly comment: string;
  readonly topic: string;
  readonly position: Position | null;
  readonly by: string;
  readonly suggested: boolean;
  readonly score: number | null;
  readonly state: ExcerptState;
  /** Null unless it is placed, and for a member that only holds the passage. */
  readonly start: number | null;
  readonly end: number | null;
  /** For a member of a form letter that only holds the passage: the comment on which it was coded. */
  readonly codedOn: string | null;
  /** The id of the form letter's passage that it stands on. */
  readonly shared: string | null;
}

/** The comments that one person or suggester put under a topic, with one position. */
export interface CodingSet extends Pick<Coding, 'docket' | 'topic' | 'position' | 'by' | 'suggested'> {
  /** A comment may be in several sets. An array stays the same object for as long as its topic is unchanged. */
  readonly comments: readonly string[];
}

export const SUGGESTED_CHOICES = ['include', 'exclude', 'only'] as const;

/** Each part that is given narrows the scope. */
export interface CodingScope {
  readonly selection?: readonly SelectedDocket[];
  readonly topic?: string;
  readonly position?: Position;
  readonly by?: string;
  readonly state?: ExcerptState;
  /** The default is `include`. */
  readonly suggested?: (typeof SUGGESTED_CHOICES)[number];
  /** Adds a coding for each other member of a form letter that holds the passage. Named comments have theirs by default. */
  readonly members?: boolean;
}

/** A docket, or one comment of it. With neither, it is the whole workspace. */
export interface ScopePart {
  readonly docket?: string;
  readonly comment?: string;
}

export const partsOf = ({ selection }: CodingScope): ScopePart[] =>
  selection?.flatMap(
    ({ id, comments }) => comments?.map((comment) => ({ docket: id, comment })) ?? { docket: id },
  ) ?? [{}];

export const isWanted = (
  { position, by, suggested }: CodingScope,
  coding: Pick<Coding, 'position' | 'by' | 'suggested'>,
): boolean =>
  (position ?? coding.position) === coding.position &&
  (by ?? coding.by) === coding.by &&
  suggested !== (coding.suggested ? 'exclude' : 'only');

const compareIds = (a: string, b: string): number => a.length - b.length || (a < b ? -1 : Number(a > b));

/** By docket, then by comment in the agency's order, and then as they come in the text. */
export const inReadingOrder = (
  a: Pick<Coding, 'docket' | 'comment' | 'start'>,
  b: Pick<Coding, 'docket' | 'comment' | 'start'>,
): number =>
  (a.docket < b.docket ? -1 : Number(a.docket > b.docket)) ||
  compareIds(a.comment, b.comment) ||
  (a.start ?? Number.MAX_SAFE_INTEGER) - (b.start ?? Number.MAX_SAFE_INTEGER);
