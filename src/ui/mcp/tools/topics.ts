// The tools that read the coding, and the one that adds a suggestion to it.

import { z } from 'zod';
import { POSITIONS } from '../../../../rules/topics/position.ts';
import type { TopicsOptions, TopicTally } from '../../../actions/topics.ts';
import type { Excerpt } from '../../../query/topics/excerpt.ts';
import { CITE_OPTION } from '../../search-options.ts';
import { commentId, dockets, MATCHING_PARAMETERS, paging, parametersOf, quote } from '../calls/parameters.ts';
import { bounded, gapsIn, paged, pageOf } from '../calls/results.ts';
import { defineTool } from '../calls/tool.ts';

const LONGEST_NOTE = 2000;

/** Leaves out the positions that nobody took. */
const brieflyCounted = ({ positions, stances: _stances, ...tally }: TopicTally): object => ({
  ...tally,
  positions: Object.fromEntries(Object.entries(positions).filter(([, { records }]) => records > 0)),
});

function briefly(excerpt: Excerpt): object {
  const { key: _key, start: _start, end: _end, at: _at, ...rest } = excerpt;
  return Object.fromEntries(
    Object.entries(rest).filter(([key, value]) => value !== null || key === 'position'),
  );
}

export const topicsTool = defineTool({
  name: 'topics',
  description:
    "Lists the user's outline of topics, and how many comments raised each, by position. `confirmed` is coding that a person made. `suggested` is what a machine proposed, and nobody has checked. A topic's counts include its subtopics. A query or a filter narrows the comments that are counted.",
  parameters: { ...MATCHING_PARAMETERS, ...paging('topics', 50) },
  async run(workspace, { limit, offset, ...input }) {
    const options: TopicsOptions = input;
    const { byId } = await workspace.outline();
    const { topics, ...totals } = await workspace.topics(options);
    const rows = topics.map(({ confirmed, suggested, ...topic }) => ({
      ...topic,
      description: byId.get(topic.id)?.description,
      confirmed: brieflyCounted(confirmed),
      suggested: brieflyCounted(suggested),
    }));
    const gaps = await gapsIn(workspace, options.docket);
    return { ...bounded(totals), gaps, ...pageOf('topics', rows, { limit, offset }) };
  },
});

export const excerptsTool = defineTool({
  name: 'excerpts',
  description:
    "Lists the passages that are coded under topics, each with its position, its coder and its citation. One that is `suggested` has not been confirmed by a person. A form letter's passage is listed once, and `comments` says how many hold it. A topic's subtopics are listed under their own ids.",
  parameters: {
    docket: dockets,
    id: commentId.optional(),
    topic: z.string().optional().describe("only this topic's, by its id"),
    position: z.enum(POSITIONS).optional().describe('only those that take this position'),
    by: z.string().optional().describe('only those of this person, assistant or suggester'),
    suggested: z
      .enum(['include', 'exclude', 'only'])
      .optional()
      .describe('suggestions are included by default'),
    ...parametersOf([CITE_OPTION]),
    ...paging('excerpts', 20),
  },
  async run(workspace, { docket, id, ...options }) {
    const gaps = await gapsIn(workspace, id === undefined ? docket : [(await workspace.locate(id)).docket]);
    const { excerpts, total, unsettled } = await workspace.excerpts({
      ...options,
      targets: docket,
      comment: id,
    });
    return {
      ...bounded({ unsettled }),
      gaps,
      ...paged('excerpts', excerpts.map(briefly), { offset: options.offset, total }),
    };
  },
});

export const suggestTool = defineTool({
  name: 'suggest_excerpt',
  description:
    'Suggests that a passage of a comment belongs under a topic. It is signed with your name, and counts as coding only once a person confirms it. The quote must be in the comment word for word. Suggesting the same passage again changes its position and note.',
  writes: true,
  parameters: {
    id: commentId,
    topic: z.string().describe("a topic's id, as `topics` lists it"),
    quote: quote.describe('the passage, word for word'),
    position: z
      .enum(POSITIONS)
      .optional()
      .describe('`change` asks for something else, and `none` takes no side'),
    note: z.string().max(LONGEST_NOTE).optional().describe('for the person who will decide'),
  },
  async run(workspace, { id, topic, ...judgment }, as) {
    const { outcome, repeats, excerpts } = await workspace.code(id, topic, {
      ...judgment,
      as,
      suggest: true,
    });
    return bounded({ outcome, repeats, excerpt: excerpts.map(briefly)[0] });
  },
});
