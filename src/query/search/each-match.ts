// Streams every comment that matches a query and filters, in bounded memory.

import type { IndexedComment } from '../../../rules/index.ts';
import type { CommentSummary } from '../../stores/index/index-reader.ts';
import { commentOf } from '../../stores/index/tables/schema.ts';
import type { Context } from '../../workspace/context.ts';
import { withDocketIds } from './filters/docket-ids.ts';
import { type FilterOptions, type QuoteOptions, requestOf } from './filters/options.ts';
import { type Hit, hitsAt } from './hits/hits.ts';
import type { QueryOptions } from './language/parse.ts';
import { type Fold, foldGroups, unfolded } from './matching/distinct.ts';
import type { LeftOut } from './matching/left-out.ts';
import { findMatches, hitsIn } from './matching/matching.ts';
import { type Searching, startSearching } from './matching/searching.ts';

const COMMENTS_PER_STEP = 100;

export interface MatchOptions extends FilterOptions, QueryOptions, QuoteOptions {
  readonly query?: string;
  /** Yields only one comment for each form-letter group. */
  readonly distinct?: boolean;
  /** With `distinct`, this is called with what was folded away. */
  readonly onLeftOut?: (leftOut: LeftOut) => void;
  /** Yields withdrawn comments too, if the query requires no word. The index knows only their dockets and ids. */
  readonly withdrawn?: boolean;
  /** Pass false to leave `hits` empty, which saves reading the pages. */
  readonly hits?: boolean;
  /**
   * With a query, this is called with the number of attachments that pass the filters but are not fully
   * read, and so may hide a match.
   */
  readonly onUnsearched?: (attachments: number) => void;
}

export interface Match {
  readonly docket: string;
  readonly id: string;
  /** Null when the comment is withdrawn. The submitter is the record's own, with no correction applied. */
  readonly comment: IndexedComment | null;
  /** With `distinct`: the matching members of its group that this comment stands for, itself included. */
  readonly folded?: Fold;
  /** In reading order. Empty when the query requires no word. */
  readonly hits: readonly Hit[];
}

async function* inOrder(
  { index, scope }: Searching,
  isWanted: (id: number) => boolean,
): AsyncGenerator<CommentSummary[]> {
  for (const docket of scope.dockets) {
    for await (const batch of index.summariesIn(docket)) {
      const wanted = batch.filter(({ id }) => isWanted(id));
      while (wanted.length > 0) yield wanted.splice(0, COMMENTS_PER_STEP);
    }
  }
}

/** Yields the matches in order of docket and id, all from one snapshot of the index. */
export async function* eachMatch(context: Context, options: MatchOptions = {}): AsyncGenerator<Match> {
  const { query, filters, distinct } = requestOf(await withDocketIds(context, options));
  const searching = await startSearching(context, filters);
  try {
    const { index, scope } = searching;
    const found = await findMatches(index, scope, query);
    if (options.query && options.onUnsearched) options.onUnsearched(await scope.unreadAttachments());
    const matches = distinct ? await foldGroups(searching, found, Infinity) : unfolded(found);
    if (matches.leftOut) options.onLeftOut?.(matches.leftOut());
    const terms = matches.terms.map(({ term }) => term);
    const live = index.setOf(matches.comments);
    const withdrawn = options.withdrawn && query.terms.length === 0 ? await scope.withdrawn() : index.setOf();
    const readsHits = terms.length > 0 && options.hits !== false;

    for await (const batch of inOrder(searching, (id) => live.has(id) || withdrawn.has(id))) {
      const ids = batch.map(({ id }) => id);
      const passages = readsHits ? ids.flatMap((id) => hitsIn(matches, id)) : [];
      const hits = await hitsAt(
        searching,
        passages.map((passage) => ({ passage })),
        terms,
        options,
      );
      const comments = await index.comments(ids);
      for (const summary of batch) {
        yield {
          docket: summary.docket,
          id: summary.comment,
          comment: comments.get(summary.id) ?? null,
          ...(matches.folds.has(summary.id) && { folded: matches.folds.get(summary.id) }),
          hits: hits.filter((_, at) => commentOf(passages[at]!) === summary.id),
        };
      }
    }
  } finally {
    await searching.close();
  }
}
