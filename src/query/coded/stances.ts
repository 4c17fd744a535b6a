// Where a comment stands on a topic, taking all its excerpts there together. A comment has exactly one stance on
// a topic, though it may take several positions.

export const STANCE_LABELS = {
  support: 'Support',
  oppose: 'Oppose',
  change: 'Ask for a change',
  mixed: 'More than one position',
  none: 'No position',
} as const;

/** `mixed` is two or more of `support`, `oppose` and `change`. `none` is none of the three. */
export type Stance = keyof typeof STANCE_LABELS;

export const STANCES = Object.keys(STANCE_LABELS) as Stance[];
