// Counts the comments under each topic, and says who raised one topic in which words.

import type { CountedPosition } from '../../rules/topics/position.ts';
import type { ListedTopic } from '../../rules/topics/topic.ts';
import { checkCount } from '../option-checks.ts';
import type { OrganizationKind } from '../query/submitters/kinds.ts';
import { type ScopeOptions, withCodedScope } from '../query/topic-counts/coded-scope.ts';
import { byName, commentersOf } from '../query/topic-counts/commenters.ts';
import {
  type CountedTopic,
  countComments,
  countTopics,
  type TopicCounts,
  type TopicTally,
} from '../query/topic-counts/count-topics.ts';
import { positionsTaken } from '../query/topic-counts/positions-taken.ts';
import { codingsUnder } from '../query/topic-counts/quoted-passages.ts';
import type { Tally } from '../query/topic-counts/tally.ts';
import type { Excerpt } from '../query/topics/excerpt.ts';
import { excerptsOf } from '../query/topics/quoter.ts';
import type { Context } from '../workspace/context.ts';

export type { CountedTopic, Tally, TopicCounts, TopicTally };

export interface TopicsOptions extends Omit<ScopeOptions, 'suggested' | 'cite'> {}

export interface TopicOptions extends Omit<ScopeOptions, 'topic'> {
  /** How many excerpts to return. The default is 20, and 0 returns all. */
  readonly limit?: number;
  readonly offset?: number;
}

export interface TopicCommenter {
  /** Null for a comment that names nobody. */
  readonly name: string | null;
  /** Null for a person. */
  readonly kind: OrganizationKind | null;
  readonly comments: readonly { readonly docket: string; readonly id: string }[];
  readonly positions: readonly CountedPosition[];
}

/** Everything here includes the subtopics. `position` narrows the commenters and the excerpts, but not the counts. */
export interface TopicDetails extends CountedTopic, Pick<ListedTopic, 'description' | 'query' | 'response'> {
  readonly subtopics: readonly CountedTopic[];
  /** Who has a confirmed excerpt here: organizations first, and then by name. */
  readonly commenters: readonly TopicCommenter[];
  /** How many excerpts there are on all pages. Suggestions are among them only with `suggested`. */
  readonly total: number;
  readonly excerpts: readonly Excerpt[];
  readonly atLeast: boolean;
}

const DEFAULT_LIMIT = 20;

export const topics = (context: Context, options: TopicsOptions = {}): Promise<TopicCounts> =>
  withCodedScope(context, { ...options, suggested: true }, countTopics);

export function topic(context: Context, id: string, options: TopicOptions = {}): Promise<TopicDetails> {
  const { limit = DEFAULT_LIMIT, offset = 0, ...filters } = options;
  checkCount('limit', limit, 0);
  checkCount('offset', offset, 0);
  return withCodedScope(
    context,
    { ...filters, topic: id },
    async (scope) => {
      const { searching, reader, outline, marks, isSelected } = scope;
      const coded = [...marks.keys()];
      const counts = countComments({ ...scope, comments: coded, isSelected: () => true });
      const [own, ...subtopics] = counts.topics as [CountedTopic, ...CountedTopic[]];
      const raising = coded.filter((comment) =>
        marks.get(comment)!.some((mark) => !mark.suggested && isSelected(mark)),
      );
      const commenters = [...new Set((await commentersOf(searching, raising)).values())].sort(byName);
      const codings = codingsUnder(
        scope,
        counts.topics.map((one) => one.id),
      ).map(({ coding }) => coding);
      const excerpts: Excerpt[] = [];
      const page = codings.slice(offset, limit > 0 ? offset + limit : undefined);
      for await (const excerpt of excerptsOf(searching, reader, page, options.cite)) excerpts.push(excerpt);
      const { description, query, response } = outline.byId.get(own.id)!;
      return {
        ...own,
        description,
        query,
        response,
        subtopics,
        commenters: commenters.map(({ name, kind, comments }) => ({
          name,
          kind,
          comments: comments.map(({ docket, comment }) => ({ docket, id: comment })),
          positions: positionsTaken(scope, comments, () => [own.id]).get(own.id)!.confirmed,
        })),
        total: codings.length,
        excerpts,
        atLeast: counts.atLeast,
      };
    },
    { isNarrow: true },
  );
}
