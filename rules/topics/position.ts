// What a passage says of its topic. `change` asks for something else, and `none` takes no side.

export const POSITIONS = ['support', 'oppose', 'change', 'none'] as const;

export type Position = (typeof POSITIONS)[number];
