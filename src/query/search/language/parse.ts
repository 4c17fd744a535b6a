// Parses a query that a user typed. The language itself is in rules/language/, where rules can use it too.

import { parse, type QueryOptions, QueryTooLarge } from '../../../../rules/language/parse.ts';
import type { Query } from '../../../../rules/language/query.ts';
import { usageError } from '../../../errors.ts';
import { oneLine } from '../../../safe-text.ts';

export type { QueryOptions };

export function parseQuery(text: string, options?: QueryOptions): Query {
  try {
    const query = parse(text, options);
    return { ...query, notices: query.notices.map(oneLine) };
  } catch (error) {
    throw error instanceof QueryTooLarge
      ? usageError(error.message, 'Divide it into smaller searches.')
      : error;
  }
}
