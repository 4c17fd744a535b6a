// The tools that search and count.

import { z } from 'zod';
import { COUNTED_FIELDS } from '../../../query/search/filters/counted-fields.ts';
import type { Hit, SearchOptions } from '../../../query/search/search.ts';
import { QUOTE_OPTIONS } from '../../search-options.ts';
import { MATCHING_PARAMETERS, paging, parametersOf } from '../calls/parameters.ts';
import { bounded, gapsIn, paged, pageOf } from '../calls/results.ts';
import { defineTool } from '../calls/tool.ts';

/** What only a screen needs, and what the citation repeats. */
const LEFT_OUT: readonly (keyof Hit)[] = [
  'highlights',
  'struck',
  'attachmentNumber',
  'attachmentTitle',
  'url',
];
/** Only `read_document` takes these. */
const FOR_DOCUMENTS: readonly (keyof Hit)[] = ['collection', 'tree', 'branch'];

function briefly({ text, ...hit }: Hit): object {
  const leftOut: string[] = [...LEFT_OUT, ...(hit.collection === 'comments' ? FOR_DOCUMENTS : [])];
  const kept = Object.entries(hit).filter(([key, value]) => value !== null && !leftOut.includes(key));
  return { ...Object.fromEntries(kept), ...(!hit.quote && { snippet: text }) };
}

export const searchTool = defineTool({
  name: 'search',
  description:
    'Finds the pages of comments that match a query, best first, each with a snippet and a citation. `total` and `comments` count every match. `unsearched` counts the attachments in scope that are not fully read. To quote a hit, set `context`, because a snippet is cut.',
  parameters: {
    ...MATCHING_PARAMETERS,
    ...parametersOf(QUOTE_OPTIONS),
    by: z.enum(['comment']).optional().describe('one hit for each comment, with all its pages'),
    distinct: z.boolean().optional().describe('one hit for each group of form letters'),
    mode: z
      .enum(['text', 'semantic', 'hybrid'])
      .optional()
      .describe('by words (default), by meaning, or both'),
    ...paging('hits', 10),
  },
  async run(workspace, input) {
    const options: SearchOptions = input;
    const { hits, total, ...facts } = await workspace.search(options);
    return {
      ...bounded(facts),
      gaps: await gapsIn(workspace, options.docket),
      ...paged('hits', hits.map(briefly), { offset: input.offset, total }),
    };
  },
});

export const countTool = defineTool({
  name: 'count',
  description:
    'Counts the comments that match a query and the filters, in all or by a field. `comments` counts records. `submissions` is a lower bound on how many submissions they stand for.',
  parameters: {
    ...MATCHING_PARAMETERS,
    countBy: z
      .string()
      .default('docket')
      .describe(`one of ${COUNTED_FIELDS.join(', ')}; two, as "state,category", give a cross-table`),
    distinct: z.boolean().optional().describe('count each group of form letters once'),
    ...paging('rows', 50),
  },
  async run(workspace, { limit, offset, ...input }) {
    const options = input as SearchOptions;
    const { counts = [], hits: _hits, total: _total, ...facts } = await workspace.search(options);
    return {
      ...bounded(facts),
      gaps: await gapsIn(workspace, options.docket),
      ...pageOf('counts', counts, { limit, offset }),
    };
  },
});
