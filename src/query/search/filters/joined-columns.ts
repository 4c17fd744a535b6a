// Columns whose values are in the other stores: groups, tags and the day that a comment was added.
// They are read afresh by each query, so no edit and no regrouping can leave them stale.

import type { VisitValue } from '../../../stores/bib/filter-reader.ts';
import type { GroupSummary } from '../../../stores/groups/read-groups.ts';
import type { CommentColumns } from '../../../stores/index/columns/comment-columns.ts';
import type { Readers } from './filter.ts';

// Looking up one comment by name costs about as much as listing this many.
const LISTED_PER_LOOKUP = 20;

interface Source<Value> {
  /** Returns the value of one comment. */
  readonly lookUp: (docket: string, comment: string) => Value | undefined;
  /** Writes the same values, for every comment that has one and a position. */
  readonly fill: (column: (Value | undefined)[]) => Promise<void>;
}

/** Returns the function's value for each comment. */
export async function byName<Value>(
  columns: CommentColumns,
  valueOf: (docket: string, comment: string) => Value,
): Promise<Value[]> {
  const [dockets, comments] = [await columns.read('docket'), await columns.read('comment')];
  return comments.map((comment, at) => valueOf(dockets[at]!, comment));
}

async function joined<Value>(
  { index }: Pick<Readers, 'index'>,
  columns: CommentColumns,
  { lookUp, fill }: Source<Value>,
): Promise<(Value | undefined)[]> {
  if (columns.ids.length * LISTED_PER_LOOKUP <= index.highestCommentId) return byName(columns, lookUp);
  const column = (await columns.read('docket')).map((): Value | undefined => undefined);
  await fill(column);
  return column;
}

/** Returns a visitor that passes on only the values of these comments, each with its position. */
async function positioned(
  columns: CommentColumns,
  visit: (at: number, value: string) => void,
): Promise<VisitValue> {
  const positions = await columns.positions();
  return (docket, comment, value) => {
    const at = positions.get(docket)?.get(comment);
    if (at !== undefined) visit(at, value);
  };
}

export const tagColumn = (
  readers: Readers,
  columns: CommentColumns,
): Promise<(readonly string[] | undefined)[]> =>
  joined<readonly string[]>(readers, columns, {
    lookUp: (docket, comment) => readers.coding.of(docket, comment).tags,
    async fill(column) {
      readers.bib.eachOwnTag(
        await positioned(columns, (at, tag) => (column[at] = column[at]?.concat(tag) ?? [tag])),
      );
    },
  });

export const dayAddedColumn = (readers: Readers, columns: CommentColumns): Promise<(string | undefined)[]> =>
  joined<string>(readers, columns, {
    lookUp: (docket, comment) => readers.bib.dayAdded(docket, comment) ?? undefined,
    async fill(column) {
      readers.bib.eachDayAdded(await positioned(columns, (at, day) => (column[at] = day)));
    },
  });

/** The members of one group have the same object. */
export type GroupColumn = readonly (GroupSummary | undefined)[];

/** A distinct count by group needs the column three times. */
const groupColumns = new WeakMap<CommentColumns, Promise<GroupColumn>>();

function readGroupColumn(readers: Readers, columns: CommentColumns): Promise<GroupColumn> {
  const { groups } = readers;
  const known = new Map<string, GroupSummary>();
  return joined<GroupSummary>(readers, columns, {
    lookUp(docket, comment) {
      const id = groups.groupIdOf(docket, comment);
      if (id === undefined) return undefined;
      if (!known.has(id)) known.set(id, groups.groupOf(docket, comment)!);
      return known.get(id);
    },
    async fill(column) {
      for (const [docket, positions] of await columns.positions()) {
        groups.eachGroupIn(docket, (group, members) => {
          for (const member of members) {
            const at = positions.get(member);
            if (at !== undefined) column[at] = group;
          }
        });
      }
    },
  });
}

export function groupColumn(readers: Readers, columns: CommentColumns): Promise<GroupColumn> {
  if (!groupColumns.has(columns)) groupColumns.set(columns, readGroupColumn(readers, columns));
  return groupColumns.get(columns)!;
}
