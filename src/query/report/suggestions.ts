// What a report's method says of suggestions.

import type { Block } from './model.ts';
import { paragraph } from './wording.ts';

/** `accuracy` is undefined if the report leaves suggestions out. */
export function* suggestionsOf(accuracy: readonly never[] | undefined): Generator<Block> {
  if (!accuracy)
    return yield paragraph(
      'Only excerpts that were coded or confirmed are counted and quoted. Unconfirmed suggestions are left out.',
    );
  yield paragraph(
    'This report includes suggestions, which a program made and nobody has confirmed. Each is marked, and they are counted apart. Their accuracy has not been measured.',
    'caution',
  );
}
