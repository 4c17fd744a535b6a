// What a search may be asked, and the checks that turn a bad value into advice.

import { chooseOneOf } from '../../graph/nearest.ts';
import { PipelineError, usageError } from '../errors.ts';
import { parseQuery, type Query } from './query.ts';
import { wordsOf } from './words.ts';

const DEFAULT_LIMIT = 20;
const DATES = ['posted', 'received', 'added'] as const;

export interface SearchOptions {
  /** With none, every comment that passes the filters is listed, newest first. */
  readonly query?: string;
  /** Any of these. */
  readonly docket?: readonly string[];
  /** Only the comments with these ids, spelled exactly. */
  readonly comments?: readonly string[];
  readonly collection?: string;
  /** A query over the organization, the agency and the name in the title. */
  readonly org?: string;
  /** All of these. */
  readonly tag?: readonly string[];
  readonly category?: string;
  readonly state?: string;
  readonly hasAttachments?: boolean;
  /** Eastern days as `YYYY-MM-DD`, both inclusive. */
  readonly since?: string;
  readonly until?: string;
  /** The date that `since` and `until` apply to. Default `posted`. */
  readonly date?: (typeof DATES)[number];
  /** Default 20. Zero is all. */
  readonly limit?: number;
  readonly by?: 'comment';
  readonly mode?: 'text' | 'semantic' | 'hybrid';
}

export interface Filters {
  readonly dockets: readonly string[];
  readonly comments?: readonly string[];
  readonly org?: Query;
  readonly tags: readonly string[];
  readonly category?: string;
  readonly state?: string;
  readonly hasAttachments?: boolean;
  readonly since?: string;
  readonly until?: string;
  readonly date: (typeof DATES)[number];
}

export interface SearchRequest {
  readonly query: Query;
  readonly filters: Filters;
  /** Infinity for all. */
  readonly limit: number;
  readonly byComment: boolean;
}

function checkChoice(flag: string, value: string | undefined, choices: readonly string[]): void {
  if (value === undefined || choices.includes(value)) return;
  throw usageError(`${flag} cannot be ${JSON.stringify(value)}.`, chooseOneOf(choices));
}

function checkDay(flag: string, day: string | undefined): void {
  if (day === undefined) return;
  const time = /^\d{4}-\d\d-\d\d$/.test(day) ? Date.parse(day) : Number.NaN;
  if (!Number.isNaN(time) && new Date(time).toISOString().startsWith(day)) return;
  throw usageError(
    `${flag} cannot be ${JSON.stringify(day)}.`,
    `Give a day as year-month-day: ${flag} 2026-08-01.`,
  );
}

function checkHasWords(flag: string, value: string | undefined, example: string): void {
  if (value === undefined || wordsOf(value).length > 0) return;
  throw usageError(
    `${flag} cannot be ${JSON.stringify(value)}.`,
    `Give at least one word: ${flag} ${example}.`,
  );
}

function filtersOf(options: SearchOptions): Filters {
  const { org, category, state, hasAttachments, since, until, date = 'posted' } = options;
  checkHasWords('--org', org, 'university');
  checkHasWords('--category', category, 'individual');
  checkHasWords('--state', state, 'CA');
  checkChoice('--date', date, DATES);
  checkDay('--since', since);
  checkDay('--until', until);
  if (since && until && since > until) {
    throw usageError(`--since ${since} is after --until ${until}.`, 'Give the earlier day to --since.');
  }
  return {
    dockets: options.docket ?? [],
    comments: options.comments,
    org: org === undefined ? undefined : parseQuery(org),
    tags: (options.tag ?? []).map((tag) => tag.trim().normalize()),
    category,
    state,
    hasAttachments,
    since,
    until,
    date,
  };
}

export function requestOf(options: SearchOptions): SearchRequest {
  const { mode = 'text', limit = DEFAULT_LIMIT } = options;
  checkChoice('--collection', options.collection, ['comments', 'all']);
  checkChoice('--by', options.by, ['comment']);
  checkChoice('--mode', mode, ['text', 'semantic', 'hybrid']);
  if (mode !== 'text') {
    throw new PipelineError(
      'no-embedder',
      `--mode ${mode} needs an embedder, and this workspace has none.`,
      'Leave out --mode to search by words.',
    );
  }
  if (!Number.isInteger(limit) || limit < 0) {
    throw usageError(`--limit cannot be ${limit}.`, 'Give a whole number of hits, or 0 for all.');
  }
  return {
    query: parseQuery(options.query ?? ''),
    filters: filtersOf(options),
    limit: limit || Infinity,
    byComment: options.by === 'comment',
  };
}
