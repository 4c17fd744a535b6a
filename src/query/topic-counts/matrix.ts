// A table of organizations by topics. A cell has the positions that the organization took on the topic or its subtopics.

import { lineagesOf } from '../coded/selection.ts';
import type { CodedScope } from './coded-scope.ts';
import { byName, commentersAmong } from './commenters.ts';
import { describePositions, positionsTaken } from './positions-taken.ts';

const FIRST_COLUMNS = [
  { name: 'organization', type: 'text', width: 44 },
  { name: 'kind', type: 'text', width: 16 },
  { name: 'comments', type: 'count', width: 12 },
  { name: 'ids', type: 'list', width: 24 },
] as const;

const [NARROWEST, WIDEST] = [16, 36];

export interface Matrix {
  readonly columns: readonly {
    readonly name: string;
    readonly type: 'text' | 'count' | 'list';
    readonly width: number;
  }[];
  readonly rows: readonly object[];
  /** How many comments the rows cover. */
  readonly comments: number;
}

/** Every organization in scope has a row, so one that raised nothing can be seen to have raised nothing. */
export async function matrixOf(scope: CodedScope): Promise<Matrix> {
  const lineages = lineagesOf(scope.outline);
  const organizations = (await commentersAmong(scope.searching, scope.comments))
    .filter(({ kind }) => kind !== null)
    .sort(byName);
  // An id has no colon, so this name is no other topic's.
  const nameOf = (id: string): string =>
    FIRST_COLUMNS.some(({ name }) => name === id.toLowerCase()) ? `topic:${id}` : id;
  const rows = organizations.map(({ name, kind, comments }) => {
    const taken = positionsTaken(scope, comments, (id) => lineages.get(id)!);
    const cells = scope.topics.map(
      ({ id }) => [nameOf(id), taken.has(id) ? describePositions(taken.get(id)!) : null] as const,
    );
    const ids = comments.map(({ comment }) => comment).toSorted();
    return { organization: name, kind, comments: ids.length, ids, ...Object.fromEntries(cells) };
  });
  const topicColumns = scope.topics.map(({ id }) => ({
    name: nameOf(id),
    type: 'text' as const,
    width: Math.min(Math.max(id.length + 4, NARROWEST), WIDEST),
  }));
  return {
    columns: [...FIRST_COLUMNS, ...topicColumns],
    rows,
    comments: rows.reduce((sum, { comments }) => sum + comments, 0),
  };
}
