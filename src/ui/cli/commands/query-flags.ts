// The flags that say how to read a query. They mean the same to search, export and tag.

import type { Option } from 'commander';
import { readingOf } from '../../../../rules/language/query.ts';
import { parseQuery, type QueryOptions } from '../../../query/search/language/parse.ts';
import { QUERY_OPTIONS, type SearchOption } from '../../search-options.ts';
import { describeReading } from '../wording/search.ts';
import { flag } from './command.ts';

export const flagFor = ({ name, argument, help }: SearchOption): Option =>
  flag(argument ? `--${name} ${argument}` : `--${name}`, help);

export const queryFlags = (): Option[] => QUERY_OPTIONS.map(flagFor);

/** For a command that acts on the matches. Returns nothing unless the query looks like a mistake. */
export function queryWarnings({ query = '', ...options }: QueryOptions & { query?: string }): string[] {
  const parsed = parseQuery(query, options);
  return parsed.notices.length > 0
    ? describeReading({ query: readingOf(parsed), notices: parsed.notices })
    : [];
}
