// The tools' parameters. Filters and search options come from the same lists as the flags, so a new one appears by itself.

import { z } from 'zod';
import { FILTER_LIST, type ListedFilter } from '../../../query/search/filters/filter-list.ts';
import { QUERY_OPTIONS, type SearchOption } from '../../search-options.ts';

const MOST_ITEMS = 100;
const LONGEST_QUERY = 2000;
const LONGEST_QUOTE = 10_000;

/** Assistants often give a list of one item as the item alone. */
const list = z.preprocess((value) => (typeof value === 'string' ? [value] : value), z.array(z.string()));

/** Help texts and errors name flags, such as `--not-tag`, which an assistant knows as `notTag`. */
export const withParameterNames = (text: string, parameters: readonly string[]): string =>
  text.replaceAll(/(?<!\S)--([a-z][a-z-]*)/g, (flag, name: string) => {
    const key = name.replaceAll(/-(.)/g, (_, letter: string) => letter.toUpperCase());
    return parameters.includes(key) ? `\`${key}\`` : flag;
  });

function typeOf({ takes, choices = {} }: ListedFilter): z.ZodType {
  if (takes === 'list' || takes === 'dockets') return list;
  if (takes === 'choice') return z.enum(Object.keys(choices));
  return takes === 'switch' ? z.boolean() : z.string();
}

const FILTER_KEYS = FILTER_LIST.map(({ key }) => key);

/** Their values are `FilterOptions`, which the search itself checks. */
const FILTER_PARAMETERS: z.ZodRawShape = Object.fromEntries(
  FILTER_LIST.flatMap((filter) => {
    const help = filter.flag?.help.replace('; may be repeated', '');
    return help
      ? [[filter.key, typeOf(filter).optional().describe(withParameterNames(help, FILTER_KEYS))]]
      : [];
  }),
);

export const parametersOf = (options: readonly SearchOption[]): z.ZodRawShape =>
  Object.fromEntries(
    options.map(({ name, argument, help }) => [
      name,
      (argument ? z.string() : z.boolean()).optional().describe(help),
    ]),
  );

const query = z
  .string()
  .max(LONGEST_QUERY)
  .optional()
  .describe(
    'Words, which must all be in the comment. Also "a phrase", AND, OR, NOT, parentheses, -word, prefix*, a w/5 b (within five words), a /s b (in one sentence) and a /p b (in one paragraph). Leave it out for every comment that passes the filters.',
  );

/** They choose comments, as the flags of `search`, `export` and `tag` do. */
export const MATCHING_PARAMETERS = { query, ...parametersOf(QUERY_OPTIONS), ...FILTER_PARAMETERS };

export const quote = z.string().trim().min(1).max(LONGEST_QUOTE);

export const dockets = list.optional().describe('only these dockets; the default is all');

export const commentId = z.string().describe("the comment's id, or its link on regulations.gov");

type Count = z.ZodDefault<z.ZodInt>;

export const paging = (items: string, usual: number): { limit: Count; offset: Count } => ({
  limit: z.int().min(1).max(MOST_ITEMS).default(usual).describe(`the most ${items} to return`),
  offset: z.int().min(0).default(0).describe(`${items} to pass over; give the last result's nextOffset`),
});
