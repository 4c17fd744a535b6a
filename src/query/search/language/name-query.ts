// A query for names, as `--org` takes it. Its syntax is plain, since a name may have AND or parentheses in it.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import { termsIn, wordingsIn } from '../../../../rules/language/query.ts';
import { wordsOf } from '../../../../rules/language/words.ts';
import { parseQuery } from './parse.ts';

/** A name matches when it contains some phrase of each required list, and no excluded phrase. */
export interface NameQuery {
  readonly required: readonly (readonly Phrase[])[];
  readonly excluded: readonly Phrase[];
}

export function parseNameQuery(text: string): NameQuery {
  const { clauses } = parseQuery(text, { syntax: 'plain' });
  return {
    required: clauses
      .filter(({ kind }) => kind !== 'not')
      .map((clause) => termsIn(clause).flatMap(wordingsIn)),
    excluded: clauses.flatMap((clause) => termsIn(clause, true)).flatMap(wordingsIn),
  };
}

/** Returns the string to look for in a text whose folded words each have a space on both sides. */
export const needleIn = ({ words, prefix }: Phrase): string => ` ${words.join(' ')}${prefix ? '' : ' '}`;

export function fits({ required, excluded }: NameQuery, name: string): boolean {
  const words = ` ${wordsOf(name).join(' ')} `;
  const holds = (phrase: Phrase): boolean => words.includes(needleIn(phrase));
  return required.every((phrases) => phrases.some(holds)) && !excluded.some(holds);
}
