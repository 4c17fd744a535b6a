// The SQL conditions that filters put on the index's `comments` table, whose text columns hold folded words.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import { wordsOf } from '../../../../rules/language/words.ts';
import type { CodingReader } from '../../../stores/bib/coding.ts';
import type { IndexReader } from '../../../stores/index/index-reader.ts';
import { fits, needleIn, parseNameQuery } from '../language/name-query.ts';
import { spellingsOfState } from './states.ts';

export interface Condition {
  readonly sql: string;
  readonly values: readonly unknown[];
}

export const condition = (sql: string, ...values: unknown[]): Condition => ({ sql, values });

/**
 * Joins one or more conditions. It halves the list at each level, because SQLite limits an expression's
 * depth.
 */
export function joined(operator: 'AND' | 'OR', conditions: readonly Condition[]): Condition {
  if (conditions.length === 1) return conditions[0]!;
  const middle = conditions.length >> 1;
  const [left, right] = [
    joined(operator, conditions.slice(0, middle)),
    joined(operator, conditions.slice(middle)),
  ];
  return condition(`(${left.sql} ${operator} ${right.sql})`, ...left.values, ...right.values);
}

/** The query matches the names that the record gives, or the submitter as a user corrected it. */
export async function fromOrganization(
  { index, coding }: { index: IndexReader; coding: CodingReader },
  text: string,
): Promise<Condition> {
  const { dialect } = index.backend;
  const query = parseNameQuery(text);
  const holds = (term: Phrase): Condition => condition(dialect.holds('affiliations'), needleIn(term));
  const named = joined('AND', [
    ...query.required.map((terms) => joined('OR', terms.map(holds))),
    ...query.excluded.map((term) => condition(`NOT ${dialect.holds('affiliations')}`, needleIn(term))),
  ]);
  const corrected = coding.submitters().filter(({ submitter }) => fits(query, submitter));
  if (corrected.length === 0) return named;
  const ids = Array.from((await index.setOfNamed(corrected)).ascending());
  return joined('OR', [named, condition(dialect.among('id'), ids)]);
}

/**
 * Agencies give categories long names, such as "Health Care Industry - PI015". So part of a name matches too,
 * unless that part is the whole name of another category.
 */
export function inCategory({ index }: { index: IndexReader }, category: string): Condition {
  const words = wordsOf(category).join(' ');
  return condition(
    `CASE WHEN EXISTS (SELECT 1 FROM comments WHERE category = ?) THEN category = ?
      ELSE ${index.backend.dialect.holds("' ' || category || ' '")} END`,
    words,
    words,
    ` ${words} `,
  );
}

export const inState = ({ index }: { index: IndexReader }, state: string): Condition =>
  condition(index.backend.dialect.among('state'), spellingsOfState(state));
