// What bib.sqlite holds of an excerpt, and of the form letter's passage that it may stand on.

import type { Anchor } from '../../../../rules/topics/anchor.ts';
import type { Position } from '../../../../rules/topics/position.ts';

export type ExcerptState = 'placed' | 'lost' | 'withdrawn';

/** A person's excerpt, a person's rejection of a suggestion, or an assistant's suggestion. */
export type ExcerptKind = 'coded' | 'rejected' | 'suggested';

/** The columns of an excerpt that are quick to read. */
export interface ExcerptSummary {
  readonly key: string;
  readonly docket: string;
  readonly comment: string;
  readonly topic: string;
  readonly kind: ExcerptKind;
  readonly position: Position | null;
  readonly by: string;
  readonly state: ExcerptState;
  /** Offsets in the comment's plain text. Null unless the excerpt is placed. */
  readonly start: number | null;
  readonly end: number | null;
  /** The id of its shared passage. Null unless the comment is in a group. */
  readonly shared: string | null;
}

/** What an excerpt's place was derived from. */
export interface PlacedOn {
  /** Empty when the index has no text for the comment. */
  readonly textDigest: string | null;
  readonly group: string | null;
}

export interface StoredExcerpt extends ExcerptSummary, PlacedOn {
  readonly at: string | null;
  readonly note: string | null;
  /** The suggester, for a suggestion that was confirmed or rejected. */
  readonly suggestedBy: string | null;
  /** Null for a whole comment, and after a withdrawal. */
  readonly anchor: Anchor | null;
}

/** A group's members, each with a digest of its text. */
export interface Roster {
  readonly digest: string;
  readonly members: ReadonlyMap<string, string>;
}

export interface Wording {
  /** The passage. A whole comment has a part for each file and note. */
  readonly words: readonly string[];
  /** The sentences that the passage lies in. */
  readonly sentences: readonly string[];
}

export interface SharedPassage extends Wording {
  readonly id: string;
  readonly docket: string;
  readonly group: string;
  /** The digest of the roster for which the lists of members hold. */
  readonly roster: string;
  readonly withWords: readonly string[];
  /** Set when only the members that have the whole sentences count. */
  readonly withSentences: readonly string[] | null;
}

/** Derived rows to write. */
export interface Placements {
  readonly excerpts: readonly StoredExcerpt[];
  /** Excerpts that pass from a withdrawn member of a form letter to another member. `from` is the old key. */
  readonly heirs: readonly { readonly from: string; readonly excerpt: StoredExcerpt }[];
  readonly passages: readonly SharedPassage[];
  readonly rosters: readonly Roster[];
}
