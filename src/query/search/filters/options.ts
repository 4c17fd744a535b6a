// The options of a search, and their checks. The filters among them are in `filter-list.ts`.

import type { Query } from '../../../../rules/language/query.ts';
import { SYNTAXES } from '../../../../rules/language/tokens.ts';
import { usageError } from '../../../errors.ts';
import { checkChoice, checkCount } from '../../../option-checks.ts';
import { parseQuery, type QueryOptions } from '../language/parse.ts';
import { type CountBy, type CountedField, type CountedFields, fieldsIn } from './counted-fields.ts';
import { checkedFilters, type FilterOptions } from './filter-list.ts';

export type { CountedField, FilterOptions };

const DEFAULT_LIMIT = 20;
const CONTEXTS = ['sentence', 'paragraph'] as const;
const CITATION_STYLES = ['plain', 'bluebook'] as const;
const MODES = ['text', 'semantic', 'hybrid'] as const;

export interface QuoteOptions {
  /** Gives each hit a `quote`: the whole sentence or paragraph that matched. */
  readonly context?: (typeof CONTEXTS)[number];
  /** The style of citations. The default is `plain`. */
  readonly cite?: (typeof CITATION_STYLES)[number];
}

export interface SearchOptions extends FilterOptions, QueryOptions, QuoteOptions {
  /** Without a query, every comment that passes the filters is listed, newest first. */
  readonly query?: string;
  /** The default is 20 hits, or all the rows of a count. Zero means no limit. */
  readonly limit?: number;
  /** How many hits or rows to skip. */
  readonly offset?: number;
  /** Returns one hit for each comment, with all its matching pages. */
  readonly by?: 'comment';
  /** Returns one hit for each form-letter group. */
  readonly distinct?: boolean;
  /** Returns `counts` in place of hits. Two fields, such as `state,category`, give a cross-table. */
  readonly countBy?: CountBy;
  readonly mode?: (typeof MODES)[number];
}

export interface SearchRequest {
  readonly query: Query;
  /** These have been checked, and have their defaults filled in. */
  readonly filters: FilterOptions;
  /** Infinity when there is no limit. */
  readonly limit: number;
  readonly offset: number;
  readonly byComment: boolean;
  readonly distinct: boolean;
  readonly countBy: CountedFields | undefined;
  readonly mode: (typeof MODES)[number];
}

function checkMode({ mode, countBy, query }: SearchRequest): void {
  if (mode === 'text') return;
  if (query.terms.length === 0) {
    throw usageError(
      `--mode ${mode} needs a query.`,
      `Say what to look for: search --mode ${mode} 'cost of travel'`,
    );
  }
  if (countBy) {
    throw usageError(
      `--count-by cannot go with --mode ${mode}, since every comment is near in meaning to some degree.`,
      'Leave out --mode to count the comments that have the words.',
    );
  }
}

export function requestOf(options: SearchOptions): SearchRequest {
  const {
    mode = 'text',
    countBy,
    limit = countBy ? 0 : DEFAULT_LIMIT,
    offset = 0,
    distinct = false,
  } = options;
  checkChoice('--by', options.by, ['comment']);
  checkChoice('--syntax', options.syntax, SYNTAXES);
  checkChoice('--context', options.context, CONTEXTS);
  checkChoice('--cite', options.cite, CITATION_STYLES);
  checkChoice('--mode', mode, MODES);
  checkCount('--limit', limit, 0, 'Give a whole number of hits, or 0 for all.');
  checkCount('--offset', offset, 0, 'Give a whole number of hits to pass over.');
  const request = {
    query: parseQuery(options.query ?? '', options),
    filters: checkedFilters(options),
    limit: limit || Infinity,
    offset,
    byComment: options.by === 'comment',
    distinct,
    countBy: countBy === undefined ? undefined : fieldsIn(countBy),
    mode,
  };
  checkMode(request);
  return request;
}
