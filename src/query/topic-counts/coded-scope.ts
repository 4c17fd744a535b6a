// The comments that a count or a report covers, each with the topics and positions that it was coded under.

import type { ListedTopic, Outline } from '../../../rules/topics/topic.ts';
import { usageError } from '../../errors.ts';
import type { RolledComment } from '../../stores/groups/roll.ts';
import type { Context } from '../../workspace/context.ts';
import { readOutline } from '../../workspace/formats/topics-file.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { selectHeld } from '../../workspace/targets/targets.ts';
import { excerptTest, lineagesOf, type Mark, topicsWithin } from '../coded/selection.ts';
import { blindTestOf } from '../excerpts/blind.ts';
import { type CodingReader, withCodings } from '../excerpts/coding-reader.ts';
import type { Coding } from '../excerpts/coding.ts';
import type { MatchOptions } from '../search/each-match.ts';
import { withDocketIds } from '../search/filters/docket-ids.ts';
import { type FilterOptions, hasFilter } from '../search/filters/filter-list.ts';
import { requestOf, type SearchRequest } from '../search/filters/options.ts';
import { findMatches } from '../search/matching/matching.ts';
import { type Searching, whileSearching } from '../search/matching/searching.ts';
import { SubmissionAdder } from '../search/matching/submissions.ts';
import { commentsIn, type MarkedSet, marksLookup, withoutRepeats } from './marked-comments.ts';

/** `topic` and `position` pick excerpts. The other filters, the query and the targets pick comments. */
export interface ScopeOptions
  extends FilterOptions, Pick<MatchOptions, 'query' | 'forms' | 'syntax' | 'cite'> {
  /** Dockets or comments, written as for a build. The default is every docket. */
  readonly targets?: readonly string[];
}

/** These excerpts are in no other count. */
export interface LeftOutExcerpts {
  /** Topics that the outline no longer has. */
  readonly gone: readonly { readonly id: string; readonly excerpts: number }[];
  /** Excerpts whose words are no longer in their comment. */
  readonly lost: number;
  /** Excerpts of withdrawn comments. */
  readonly withdrawn: number;
}

export interface CodedScope {
  readonly searching: Searching;
  readonly reader: CodingReader;
  readonly outline: Outline;
  /** The topics to show, in the outline's order. */
  readonly topics: readonly ListedTopic[];
  /** The dockets in scope. Each lists its comments unless it is in scope whole. */
  readonly selection: readonly SelectedDocket[];
  /** Withdrawn comments are left out. */
  readonly comments: readonly RolledComment[];
  /** Returns undefined for a comment that is out of scope. */
  readonly find: (docket: string, comment: string) => RolledComment | undefined;
  /** The excerpts and suggestions under the topics of the outline, selected or not. */
  readonly sets: readonly MarkedSet[];
  /** The marks that may be shown beside a comment's name, which lack the suggestions that the blind sample hides. */
  readonly shownMarksOf: (comment: RolledComment) => readonly Mark[];
  /** Whether any suggestion is selected. */
  readonly withSuggestions: boolean;
  readonly isSelected: (mark: Mark) => boolean;
  readonly adder: SubmissionAdder;
  readonly leftOut: () => LeftOutExcerpts;
}

/** Returns the selection, narrowed to the comments that pass the query and the filters. */
async function matching(
  searching: Searching,
  { query }: SearchRequest,
  targeted: readonly SelectedDocket[],
): Promise<SelectedDocket[]> {
  const { index, scope } = searching;
  const found = new Map(targeted.map(({ id }) => [id, new Set<string>()]));
  for await (const batch of index.summaries((await findMatches(index, scope, query)).comments))
    for (const { docket, comment } of batch) found.get(docket)?.add(comment);
  return targeted.map(({ id, comments }) => ({
    id,
    comments: comments?.filter((comment) => found.get(id)!.has(comment)) ?? [...found.get(id)!],
  }));
}

function leftOutOf(
  reader: CodingReader,
  outline: Outline,
  selection: readonly SelectedDocket[],
): LeftOutExcerpts {
  const named = new Map(selection.map(({ id, comments }) => [id, comments && new Set(comments)]));
  const dockets = selection.map(({ id }) => ({ id }));
  const count = (state: Coding['state'], topic?: string): number =>
    reader
      .list({ selection: dockets, suggested: 'exclude', state, topic })
      .filter(({ docket, comment }) => named.get(docket)?.has(comment) !== false).length;
  const gone = reader.held.stored
    .topics()
    .filter((id) => !outline.byId.has(id))
    .map((id) => ({ id, excerpts: count('placed', id) }));
  return {
    gone: gone.filter(({ excerpts }) => excerpts > 0),
    lost: count('lost'),
    withdrawn: count('withdrawn'),
  };
}

/**
 * With `isNarrow`, only the excerpts under `options.topic` are read, so the comments under no topic are not known.
 * Without `countsSuggestions`, suggestions are read only if `options` selects them.
 */
export async function withCodedScope<T>(
  context: Context,
  options: ScopeOptions,
  work: (scope: CodedScope) => T | Promise<T>,
  { isNarrow = false, countsSuggestions = true } = {},
): Promise<T> {
  const { layout } = context;
  const {
    targets = [],
    topic,
    position: _position,
    docket,
    collection,
    ...others
  } = await withDocketIds(context, options);
  if ((collection ?? 'comments') !== 'comments')
    throw usageError('Only comments have topics.', 'Leave out --collection.');
  requestOf(options);
  const request = requestOf(others);
  const outline = await readOutline(layout);
  const isSelected = excerptTest(outline, options);
  const within = topicsWithin(outline, topic);
  const targeted = selectHeld(context, targets).filter(({ id }) => !docket?.length || docket.includes(id));

  return whileSearching(context, request.filters, async (searching) => {
    const isFiltered = hasFilter(others) || !!others.query?.trim();
    const selection = isFiltered ? await matching(searching, request, targeted) : targeted;
    const { comments, find, marked } = commentsIn(searching.groups, selection);

    return withCodings(searching, (reader) => {
      const dockets = selection.map(({ id }) => ({ id }));
      const suggested = countsSuggestions || options.suggested ? 'include' : 'exclude';
      const sets = withoutRepeats(
        (isNarrow ? [...within] : [undefined])
          .flatMap((one) => reader.sets({ selection: dockets, topic: one, suggested }))
          .filter((set) => outline.byId.has(set.topic))
          .map(marked),
      );
      const lineages = lineagesOf(outline);
      // A topic that is meant for other dockets is shown only if something here was coded under it all the same.
      const used = new Set([
        ...dockets.flatMap(({ id }) => outline.forDocket(id).list.map((one) => one.id)),
        ...sets.flatMap((set) => lineages.get(set.mark.topic)!),
      ]);
      const shown = outline.list.filter(({ id }) => within.has(id) && (used.has(id) || topic !== undefined));
      const [marksOf, isBlind] = [marksLookup(sets), blindTestOf(searching)];
      const shownMarksOf = (comment: RolledComment): readonly Mark[] =>
        marksOf(comment).filter(({ suggested }) => !suggested || !isBlind(comment.docket, comment.comment));
      return work({
        searching,
        reader,
        outline,
        topics: shown.map((one) => ({ ...one, depth: one.depth - shown[0]!.depth })),
        selection,
        comments,
        find,
        sets,
        shownMarksOf,
        withSuggestions: options.suggested === true,
        isSelected,
        adder: new SubmissionAdder(searching.groups),
        leftOut: () => leftOutOf(reader, outline, selection),
      });
    });
  });
}
