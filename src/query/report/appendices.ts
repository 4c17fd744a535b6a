// The closing parts of a report: the organizations, the form letters, and the index of commenters.

import { counted } from '../../figures.ts';
import type { RolledComment } from '../../stores/groups/roll.ts';
import type { CodedScope } from '../topic-counts/coded-scope.ts';
import { byName, type Commenter } from '../topic-counts/commenters.ts';
import { describePositions, positionsTaken } from '../topic-counts/positions-taken.ts';
import type { Campaign } from './campaigns.ts';
import { anchorOfTopic, type Block, type Cell } from './model.ts';
import { paragraph } from './wording.ts';

// People who sent a form letter with more copies than this are counted in the index, and not named one by one.
const MOST_COPIES_INDEXED = 25;
const MOST_IDS_IN_CELL = 25;

function topicsCell(scope: CodedScope, comments: readonly RolledComment[]): Cell {
  const taken = positionsTaken(scope, comments);
  if (taken.size === 0) return 'None in this report';
  return scope.topics.flatMap(({ id, title }) => {
    const positions = taken.has(id) && describePositions(taken.get(id)!);
    return positions
      ? { text: positions === 'raised' ? title : `${title} (${positions})`, anchor: anchorOfTopic(id) }
      : [];
  });
}

function idsCell(comments: readonly RolledComment[]): string {
  const ids = comments.map(({ comment }) => comment).toSorted();
  const more = ids.length - MOST_IDS_IN_CELL;
  return ids.slice(0, MOST_IDS_IN_CELL).join(', ') + (more > 0 ? `, and ${counted(more, 'other')}` : '');
}

function* mapped<Item>(items: Iterable<Item>, rowOf: (item: Item) => Cell[]): Generator<Cell[]> {
  for (const item of items) yield rowOf(item);
}

export function* organizationsOf(scope: CodedScope, commenters: readonly Commenter[]): Generator<Block> {
  const organizations = commenters
    .filter(({ kind }) => kind !== null)
    .toSorted((a, b) => b.comments.length - a.comments.length || byName(a, b));
  if (organizations.length === 0) return yield paragraph('No record names an organization.');
  yield paragraph(
    `The records name ${counted(organizations.length, 'organization')}. A kind is a guess from the name, unless someone has corrected it.`,
  );
  yield {
    kind: 'table',
    label: 'Organizations',
    columns: [
      { title: 'Organization', share: 4 },
      { title: 'Kind', share: 2 },
      { title: 'Comments', share: 1.4, isFigure: true },
      { title: 'Topics', share: 5 },
    ],
    rows: mapped(organizations, ({ name, kind, comments }) => [
      name!,
      kind!,
      comments.length,
      topicsCell(scope, comments),
    ]),
  };
}

export function* campaignsOf(scope: CodedScope, campaigns: readonly Campaign[]): Generator<Block> {
  if (campaigns.length === 0) return yield paragraph('No comment is a copy of a form letter.');
  yield paragraph(
    `The comments include ${counted(campaigns.length, 'form letter')}. A topic is listed if any copy raises it.`,
  );
  yield {
    kind: 'table',
    label: 'Form letters',
    columns: [
      { title: 'Form letter', share: 3.2 },
      { title: 'Comments', share: 1.5, isFigure: true },
      { title: 'Submissions', share: 1.7, isFigure: true },
      { title: 'Opening words', share: 4 },
      { title: 'Topics', share: 3 },
    ],
    rows: mapped(campaigns, ({ id, comments, submissions, opening }) => [
      id,
      comments.length,
      submissions,
      opening,
      topicsCell(scope, comments),
    ]),
  };
}

export function* indexOf(
  scope: CodedScope,
  commenters: readonly Commenter[],
  campaigns: readonly Campaign[],
): Generator<Block> {
  const folded = new Set(
    campaigns.flatMap(({ comments }) => (comments.length > MOST_COPIES_INDEXED ? comments : [])),
  );
  const isIndexed = ({ kind, comments }: Commenter): boolean =>
    kind !== null ||
    comments.some((comment) => !folded.has(comment) && scope.shownMarksOf(comment).some(scope.isSelected));
  const indexed = commenters.filter(isIndexed).toSorted(byName);
  if (indexed.length === 0) return yield paragraph('No commenter is under any topic.');
  const exception =
    folded.size > 0
      ? ` People who sent only a form letter with more than ${MOST_COPIES_INDEXED} copies are counted under that letter, and are not listed here.`
      : '';
  yield paragraph(
    `This index lists every organization, and then every other commenter who is under a topic.${exception}`,
  );
  yield {
    kind: 'table',
    label: 'Index of commenters',
    columns: [
      { title: 'Commenter', share: 4 },
      { title: 'Comments', share: 3.2 },
      { title: 'Topics', share: 5 },
    ],
    rows: mapped(indexed, ({ name, comments }) => [
      name ?? 'No name given',
      idsCell(comments),
      topicsCell(scope, comments),
    ]),
  };
}
