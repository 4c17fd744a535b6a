// A suggestion is an excerpt that a machine proposes. A person's decision outranks it.

import type { Anchor } from '../topics/anchor.ts';
import type { Place } from '../topics/comment-text.ts';
import type { Position } from '../topics/position.ts';

export const SUGGESTED_BY = ['query', 'notice', 'learned', 'model'] as const;

export type SuggestedBy = (typeof SUGGESTED_BY)[number];

export interface Suggestion {
  readonly topic: string;
  readonly position: Position | null;
  readonly anchor: Anchor;
  readonly place: Place;
  readonly by: SuggestedBy;
  /** From 0 to 1. Null from a suggester that has no measure of doubt. */
  readonly score: number | null;
}

/** The `suggest` rule's value. A passage that is suggested under several topics is held once. */
export interface SuggestionRows {
  readonly passages: readonly Pick<Suggestion, 'anchor' | 'place'>[];
  /** In the order of the text. `passage` is a position in `passages`. */
  readonly suggestions: readonly (Omit<Suggestion, 'anchor' | 'place'> & { readonly passage: number })[];
}

export const NO_SUGGESTIONS: SuggestionRows = { passages: [], suggestions: [] };
