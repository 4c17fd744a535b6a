// How Postgres holds and finds a passage's words. Its own parser splits words differently from ours, and
// a tsvector drops long words and late positions. So `lexemes` only narrows the search, and `words` decides.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import { FIELD_BREAK, wordsOfFolded } from '../../../../rules/language/words.ts';
import { indexedFields } from '../tables/columns.ts';
import type { PassageText } from '../text/fields.ts';

// A lexeme must be under 2 KB, and all of a passage's under 1 MB, at up to 3 bytes a character.
const LEXEME_CHARACTERS = 40;
const MOST_CHARACTERS_OF_LEXEMES = 300_000;
/** A passage with too many lexemes gets only this one, and every search reads that passage. No word folds to this. */
const UNLISTED = '*';

export interface WordColumns {
  readonly length: number;
  readonly words: string;
  readonly lexemes: string;
}

/** Each word has a space of its own on both sides, so that neighbors can both be counted. */
const spaced = (words: readonly string[]): string => ` ${words.join('  ')} `;

const lexemeOf = (word: string): string =>
  word.length > LEXEME_CHARACTERS ? word.slice(0, LEXEME_CHARACTERS).replace(/\p{Cs}$/u, '') : word;

export function wordColumns(id: number, passage: PassageText): WordColumns {
  const fields = indexedFields(id, passage).map(wordsOfFolded);
  const words = fields.flat();
  const lexemes = [...new Set(words.map(lexemeOf))].join(' ');
  return {
    // FTS5 counts the break between two fields as a word.
    length: words.length + fields.length - 1,
    words: fields.map(spaced).join(FIELD_BREAK),
    lexemes: lexemes.length > MOST_CHARACTERS_OF_LEXEMES ? UNLISTED : lexemes,
  };
}

/** Returns the string that occurs in the `words` column once for each occurrence of the term. */
export const needleOf = ({ words, prefix }: Phrase): string =>
  prefix ? spaced(words).trimEnd() : spaced(words);

/** Words hold only letters and digits, so none can be taken for a tsquery's own syntax. */
export function tsqueryOf({ words, prefix }: Phrase): string {
  const lexemes = words.map(
    (word, at) => `'${lexemeOf(word)}'${prefix && at === words.length - 1 ? ':*' : ''}`,
  );
  return `(${[...new Set(lexemes)].join(' & ')}) | '${UNLISTED}'`;
}
