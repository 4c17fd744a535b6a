// The filters of `search`, `export` and `tag`. The flags, the URL parameters, the page's form, the checks
// and the type `FilterOptions` all come from this list, so a new filter is one entry.
// The command line loads this file at every start, so an entry reaches the stores only through `Readers`.

import { wordsOf } from '../../../../rules/language/words.ts';
import { COUNTED_POSITIONS, type CountedPosition } from '../../../../rules/topics/position.ts';
import { usageError } from '../../../errors.ts';
import { checkChoice } from '../../../option-checks.ts';
import { addedSince, addedUntil, hasTag } from '../../../stores/bib/filter-conditions.ts';
import { type Collection, collectionOf, docketOfTree } from '../../../workspace/paths/trees.ts';
import type { ExcerptFilters } from '../../coded/selection.ts';
import { withExcerpt } from './coded-fields.ts';
import { rowNamedBy } from './counted-fields.ts';
import { checkDocketsExist } from './docket-ids.ts';
import { inRows } from './field-rows.ts';
import {
  choiceFilter,
  dayFilter,
  docketsFilter,
  type Filter,
  listFilter,
  switchFilter,
  textFilter,
} from './filter.ts';
import { condition, fromOrganization, inCategory, inState } from './index-conditions.ts';

type DateOptions = { readonly date?: 'posted' | 'received' | 'added'; readonly since?: string };

const needsWords =
  (example: string) =>
  (value: string, flag: string): void => {
    if (wordsOf(value).length > 0) return;
    throw usageError(
      `${flag} cannot be ${JSON.stringify(value)}.`,
      `Give at least one word: ${flag} ${example}.`,
    );
  };

// An entry's doc comment is what users' editors show for that field of `FilterOptions`.
// The order of the entries is the order of the flags in `--help`, and of the fields in each row of the form.
const FILTERS = {
  /** Only comments in any of these dockets. */
  docket: docketsFilter({
    flag: { argument: '<id>', help: 'only in this docket; may be repeated' },
    field: { label: 'Docket', row: 'main', isOffered: ({ dockets }) => dockets.length > 1 },
    async narrow(ids, readers) {
      if (ids.length === 0) return {};
      await checkDocketsExist(readers, ids);
      return { keepsDocket: (docket) => ids.includes(docketOfTree(docket) ?? '') };
    },
  }),

  /** Only the comments with these ids, spelled exactly. */
  comments: listFilter({
    narrow: (comments) => ({ among: { comments } }),
  }),

  /** Where to look. The default is `comments`. */
  collection: choiceFilter<Collection | 'all'>({
    choices: { comments: 'Comments', rules: 'Notices', corpus: 'Corpus', all: 'Everything' },
    defaultValue: 'comments',
    flag: { argument: '<name>', help: 'where to look: comments (default), rules, corpus or all' },
    field: {
      label: 'Collection',
      row: 'main',
      isOffered: ({ collections }) => collections.length > 0,
      offersChoice: (choice, { collections }) => ['comments', ...collections, 'all'].includes(choice),
    },
    narrow: (name) => ({ keepsDocket: (docket) => name === 'all' || name === collectionOf(docket) }),
  }),

  /** A query over the organization, the agency, the name in the title and a corrected submitter. */
  org: textFilter({
    flag: {
      argument: '<words>',
      help: 'only from this organization or agency, also where just the title names it',
    },
    field: { label: 'Organization', row: 'text' },
    check: needsWords('university'),
    narrow: async (query, readers) => ({ inIndex: await fromOrganization(readers, query) }),
  }),

  /** Exactly this person or organization, under any spelling. */
  submitter: textFilter({
    flag: { argument: '<name>', help: 'only from exactly this person or organization, under any spelling' },
    field: { label: 'Submitter', row: 'text' },
    narrow(name, readers) {
      // An empty name usually comes from an unset shell variable, and would select the row for blanks.
      if (name.trim() === '') throw usageError('--submitter is empty.', 'Give a name, or leave it out.');
      return inRows([`submitter=${name}`], readers, {});
    },
  }),

  /** The agency's name for a category of submitter, or part of that name. */
  category: textFilter({
    flag: { argument: '<name>', help: "only this category of submitter, by the agency's name for it" },
    field: { label: 'Category', row: 'text' },
    check: needsWords('individual'),
    narrow: (category, readers) => ({ inIndex: inCategory(readers, category) }),
  }),

  /** The submitter's state, by its name or its two-letter code. */
  state: textFilter({
    flag: { argument: '<state>', help: 'only from this state' },
    field: { label: 'State', row: 'text' },
    check: needsWords('CA'),
    narrow: (state, readers) => ({ inIndex: inState(readers, state) }),
  }),

  /** Only comments that have all of these tags. */
  tag: listFilter({
    flag: { argument: '<tag>', help: 'only comments with this tag; may be repeated' },
    field: { label: 'Tag', row: 'text' },
    narrow: (tags) => ({ inBib: tags.map(hasTag) }),
  }),

  /** Only comments that have none of these tags. */
  notTag: listFilter({
    flag: { argument: '<tag>', help: 'only comments without this tag; may be repeated' },
    field: { label: 'Without tag', row: 'text' },
    narrow: (tags) => ({ notInBib: tags.map(hasTag) }),
  }),

  /** Only comments with an excerpt under this topic of the outline, or under one of its subtopics. */
  topic: textFilter({
    flag: { argument: '<id>', help: 'only comments with an excerpt under this topic or its subtopics' },
    field: { label: 'Topic', row: 'text' },
    narrow: (_, readers, filters: ExcerptFilters) => withExcerpt(readers, filters),
  }),

  /** Only comments with an excerpt that takes this position. With `topic`, one excerpt must have both. */
  position: textFilter<CountedPosition>({
    flag: {
      argument: '<position>',
      help: `only comments with an excerpt that is: ${COUNTED_POSITIONS.join(', ')}`,
    },
    field: { label: 'Position', row: 'text' },
    check: (position, flag) => checkChoice(flag, position, COUNTED_POSITIONS),
    narrow: (_, readers, filters: ExcerptFilters) =>
      filters.topic === undefined ? withExcerpt(readers, filters) : {},
  }),

  /** Makes `topic`, `position`, their counts and a report take in the suggestions too. */
  suggested: switchFilter({
    flag: { help: 'take in suggestions too, for --topic, --position, their counts and a report' },
    field: { label: 'With suggestions', row: 'switches' },
  }),

  /** Only the comments in all of these rows of a count, such as `state=OH`. `state=` is the row for blanks. */
  where: listFilter({
    flag: {
      argument: '<field=value>',
      help: 'only the comments in this row of a count, as state=OH, or state= for blanks; may be repeated',
    },
    // People reach a row by its link.
    field: { label: 'Counted under', row: 'text', isOffered: () => false },
    check: (wheres) => wheres.forEach(rowNamedBy),
    narrow: (wheres, readers, options: DateOptions) => inRows(wheres, readers, options),
  }),

  /** The id of a form-letter group, or of any of its members. */
  group: textFilter({
    flag: { argument: '<id>', help: 'only the members of this form-letter group' },
    // People reach a group by a link, and do not type its id.
    field: { label: 'Group', row: 'text', isOffered: () => false },
    narrow(id, { groups }) {
      const group = groups.require(id);
      return { among: { docket: group.docket, comments: groups.membersOf(group) } };
    },
  }),

  /** The date that `since` and `until` apply to, and that is counted by day. The default is `posted`. */
  date: choiceFilter({
    choices: { posted: 'Posted', received: 'Received', added: 'Added here' },
    defaultValue: 'posted',
    flag: {
      argument: '<which>',
      help: 'the date that --since and --until use: posted (default), received or added',
    },
    field: { label: 'Date', row: 'dates' },
  }),

  /** The first Eastern day to include, as `YYYY-MM-DD`. */
  since: dayFilter({
    flag: { argument: '<day>', help: 'on or after this Eastern day, as 2026-08-01' },
    field: { label: 'From', row: 'dates' },
    narrow: (day, _, { date }: DateOptions) =>
      date === 'added' ? { inBib: [addedSince(day)] } : { inIndex: condition(`${date} >= ?`, day) },
  }),

  /** The last Eastern day to include, as `YYYY-MM-DD`. */
  until: dayFilter({
    flag: { argument: '<day>', help: 'on or before this Eastern day' },
    field: { label: 'Until', row: 'dates' },
    check(until, _, { since }: DateOptions) {
      if (since === undefined || since <= until) return;
      throw usageError(`--since ${since} is after --until ${until}.`, 'Give the earlier day to --since.');
    },
    narrow: (day, _, { date }: DateOptions) =>
      date === 'added' ? { inBib: [addedUntil(day)] } : { inIndex: condition(`${date} <= ?`, day) },
  }),

  /** True keeps only the comments that have attachments, and false only those that have none. */
  hasAttachments: switchFilter({
    flag: { help: 'only comments with attachments' },
    field: { label: 'Has attachments', row: 'switches' },
    narrow: (has) => ({ inIndex: condition(has ? 'attachments > 0' : 'attachments = 0') }),
  }),

  /** True keeps only the comments that nobody has read or covered by reading a copy, and false only the others. */
  unread: switchFilter({
    flag: { help: 'only comments that nobody has read' },
    field: { label: 'Unread', row: 'switches' },
    async narrow(isUnread, readers) {
      const { commentsByReading, progressInIndexed } = await import('../../review/shares.ts');
      return {
        named: commentsByReading(await progressInIndexed(readers, await readers.index.dockets()), isUnread),
      };
    },
  }),

  /** Only this person's share of the reading, with one comment for each distinct text. */
  for: textFilter({
    flag: { argument: '<person>', help: "only this person's share of the reading" },
    field: { label: 'Share of', row: 'text', isOffered: () => false },
    async narrow(person, readers) {
      const { commentsInShare, progressInIndexed } = await import('../../review/shares.ts');
      return {
        named: commentsInShare(await progressInIndexed(readers, await readers.index.dockets()), person),
      };
    },
  }),
};

type Filters = typeof FILTERS;

export type FilterOptions = {
  readonly [Key in keyof Filters]?: Filters[Key] extends Filter<infer Value> ? Value : never;
};

export interface ListedFilter extends Filter<unknown> {
  /** Its field in `FilterOptions`, such as `hasAttachments`. */
  readonly key: keyof FilterOptions;
  /** The name of its flag, its URL parameter and its form field, such as `has-attachments`. */
  readonly name: string;
}

export const FILTER_LIST: readonly ListedFilter[] = Object.entries(FILTERS).map(([key, filter]) => ({
  ...filter,
  key: key as keyof FilterOptions,
  name: key.replaceAll(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`),
}));

/** Returns whether the options ask for any filter. An option such as `date` narrows nothing by itself. */
export const hasFilter = (options: FilterOptions): boolean =>
  FILTER_LIST.some((filter) => filter.narrow !== undefined && options[filter.key] !== undefined);

/** Returns only the filters among the options, with their defaults filled in. Throws if a value is bad. */
export function checkedFilters(options: FilterOptions): FilterOptions {
  const filters: FilterOptions = Object.fromEntries(
    FILTER_LIST.map(({ key, defaultValue }) => [key, options[key] ?? defaultValue]),
  );
  for (const filter of FILTER_LIST) {
    const value = filters[filter.key];
    if (value !== undefined) filter.check?.(value, `--${filter.name}`, filters);
  }
  return filters;
}
