// Searches by words, by meaning, or by both.

import { withDocketIds } from '../query/search/filters/docket-ids.ts';
import {
  type SearchOptions,
  type SearchResult,
  searchText,
  searchTextInParts,
} from '../query/search/search.ts';
import type { Context } from '../workspace/context.ts';

export async function search(context: Context, options: SearchOptions = {}): Promise<SearchResult> {
  const resolved = await withDocketIds(context, options);
  if ((options.mode ?? 'text') === 'text') return searchText(context, resolved);
  return (await import('../query/search/meaning.ts')).searchMeaning(context, resolved);
}

export async function* searchInParts(
  context: Context,
  options: SearchOptions = {},
): AsyncGenerator<SearchResult> {
  if ((options.mode ?? 'text') === 'text')
    yield* searchTextInParts(context, await withDocketIds(context, options));
  else yield await search(context, options);
}
