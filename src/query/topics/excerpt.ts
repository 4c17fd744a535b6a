// An excerpt as it is shown: a coding with its words, cut from the comment's present text, and its citation.

import type { Position } from '../../../rules/topics/position.ts';
import type { ExcerptState } from '../../stores/bib/own-work/stored-excerpt.ts';

export interface Excerpt {
  /** Names the excerpt or the suggestion in later calls. A form letter's members share it. */
  readonly key: string;
  /** The comment's id. */
  readonly id: string;
  readonly docket: string;
  readonly submitter: string | null;
  readonly topic: string;
  readonly position: Position | null;
  /** A paragraph is on each line, and struck wording is written `[struck: so]`. Empty unless the excerpt is placed. */
  readonly quote: string;
  readonly file: string | null;
  readonly page: number | null;
  /** Null unless the passage runs over a page break. */
  readonly lastPage: number | null;
  readonly note: string | null;
  /** A person, an assistant, or the suggester: `query`, `notice`, `learned` or `model`. */
  readonly by: string;
  readonly at: string | null;
  readonly suggested: boolean;
  readonly score: number | null;
  readonly citation: string;
  readonly state: ExcerptState;
  /** The excerpt is the whole comment, whatever its text comes to be. */
  readonly whole: boolean;
  /** Offsets in the comment's plain text. */
  readonly start: number | null;
  readonly end: number | null;
  /** For a member of a form letter that only holds the passage: the comment on which it was coded. */
  readonly codedOn: string | null;
  /** How many comments hold the passage, and so are counted for it. It is more than 1 only in a form letter. */
  readonly comments: number;
  /** For a lost excerpt: the words that the comment no longer has. */
  readonly lostQuote: string | null;
}
