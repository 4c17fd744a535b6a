// Searches by words, by meaning, or by both.

import { withDocketIds } from '../query/search/filters/docket-ids.ts';
import {
  type SearchOptions,
  type SearchResult,
  searchText,
  searchTextInParts,
} from '../query/search/search.ts';
import type { Context } from '../workspace/context.ts';
import { noticeOfUnfinishedWork } from '../workspace/unfinished-work.ts';

const withNotice = (result: SearchResult, notice: string | undefined): SearchResult =>
  notice ? { ...result, notices: [...(result.notices ?? []), notice] } : result;

const isByWords = ({ mode = 'text' }: SearchOptions): boolean => mode === 'text';

export async function search(context: Context, options: SearchOptions = {}): Promise<SearchResult> {
  const resolved = await withDocketIds(context, options);
  const unfinished = noticeOfUnfinishedWork(context.layout, resolved.docket);
  const find = isByWords(options) ? searchText : (await import('../query/search/meaning.ts')).searchMeaning;
  return withNotice(await find(context, resolved), unfinished);
}

export async function* searchInParts(
  context: Context,
  options: SearchOptions = {},
): AsyncGenerator<SearchResult> {
  if (!isByWords(options)) return yield await search(context, options);
  const resolved = await withDocketIds(context, options);
  const unfinished = noticeOfUnfinishedWork(context.layout, resolved.docket);
  for await (const part of searchTextInParts(context, resolved)) yield withNotice(part, unfinished);
}
