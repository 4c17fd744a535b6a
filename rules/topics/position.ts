// What a passage says of its topic. `change` asks for something else, and `none` takes no side.

export const POSITIONS = ['support', 'oppose', 'change', 'none'] as const;

export type Position = (typeof POSITIONS)[number];

/** The positions that can be filtered and counted by. An excerpt that was given no position is `unset`. */
export const COUNTED_POSITIONS = [...POSITIONS, 'unset'] as const;

export type CountedPosition = (typeof COUNTED_POSITIONS)[number];
