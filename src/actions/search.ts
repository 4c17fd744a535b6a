// A search, with its dockets given in any of the ways that a target can be.

import { search as searchIndex, type SearchOptions, type SearchResult } from '../search/search.ts';
import { selectHeld } from '../sources/targets.ts';
import type { Context } from '../workspace/context.ts';

export function search(context: Context, options: SearchOptions = {}): SearchResult {
  const docket = options.docket?.length ? selectHeld(context, options.docket).map(({ id }) => id) : [];
  return searchIndex(context.layout, { ...options, docket });
}
