// Counts the comments under each topic, and says who raised one topic in which words.

import type { OrganizationKind } from '../../rules/names/kinds.ts';
import type { CountedPosition } from '../../rules/topics/position.ts';
import type { ListedTopic } from '../../rules/topics/topic.ts';
import { checkCount } from '../option-checks.ts';
import { type ScopeOptions, withCodedScope } from '../query/topic-counts/coded-scope.ts';
import { commentersAmong, firstByName } from '../query/topic-counts/commenters.ts';
import {
  type CountedTopic,
  countedTopics,
  countTopics,
  type TopicCounts,
  type TopicTally,
} from '../query/topic-counts/count-topics.ts';
import { commentsOf, marksLookup, narrowedTo } from '../query/topic-counts/marked-comments.ts';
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
  /** How many commenters to return. The default is 0, which returns all. */
  readonly commenterLimit?: number;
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
  /** How many commenters there are, returned or not. */
  readonly totalCommenters: number;
  /** How many excerpts there are on all pages. Suggestions are among them only with `suggested`. */
  readonly total: number;
  readonly excerpts: readonly Excerpt[];
  readonly atLeast: boolean;
}

const DEFAULT_LIMIT = 20;

export const topics = (context: Context, options: TopicsOptions = {}): Promise<TopicCounts> =>
  withCodedScope(context, { ...options, suggested: true }, countTopics);

export function topic(context: Context, id: string, options: TopicOptions = {}): Promise<TopicDetails> {
  const { limit = DEFAULT_LIMIT, offset = 0, commenterLimit = 0, ...filters } = options;
  checkCount('limit', limit, 0);
  checkCount('offset', offset, 0);
  checkCount('commenterLimit', commenterLimit, 0);
  return withCodedScope(
    context,
    { ...filters, topic: id },
    async (scope) => {
      const { searching, reader, outline, sets, isSelected } = scope;
      const counted = countedTopics(scope, sets);
      const [own, ...subtopics] = counted as [CountedTopic, ...CountedTopic[]];
      const confirmed = sets.filter(({ mark }) => !mark.suggested && isSelected(mark));
      const raising = commentsOf(confirmed);
      const commenters = await commentersAmong(searching, raising);
      const codings = codingsUnder(
        scope,
        counted.map((one) => one.id),
      ).map(({ coding }) => coding);
      const excerpts: Excerpt[] = [];
      const page = codings.slice(offset, limit > 0 ? offset + limit : undefined);
      for await (const excerpt of excerptsOf(searching, reader, page, options.cite)) excerpts.push(excerpt);
      const { description, query, response } = outline.byId.get(own.id)!;
      const listed = firstByName(commenters, commenterLimit);
      // Looking up the marks of a whole campaign would be slow, and only a few are listed.
      const ofListed = {
        ...scope,
        shownMarksOf: marksLookup(
          narrowedTo(
            listed.flatMap(({ comments }) => comments),
            confirmed,
          ),
        ),
      };
      return {
        ...own,
        description,
        query,
        response,
        subtopics,
        commenters: listed.map(({ name, kind, comments }) => ({
          name,
          kind,
          comments: comments.map(({ docket, comment }) => ({ docket, id: comment })),
          positions: positionsTaken(ofListed, comments, () => [own.id]).get(own.id)!.confirmed,
        })),
        totalCommenters: commenters.length,
        total: codings.length,
        excerpts,
        atLeast: sets.some(({ comments }) => comments.some(({ isCounted }) => !isCounted)),
      };
    },
    { isNarrow: true },
  );
}
