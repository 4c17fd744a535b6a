// Lists the groups of some dockets, largest first. A group is the comments that are copies of one form letter.

import { openingOf } from '../../rules/groups/opening.ts';
import { checkCount } from '../option-checks.ts';
import type { Difference } from '../stores/groups/additions.ts';
import { duplicatesLast, judged, type JudgedGroup } from '../stores/groups/duplicates.ts';
import { isGroupId } from '../stores/groups/group-id.ts';
import { MemberComparer, writtenText } from '../stores/groups/member.ts';
import { type Group, type GroupReader, type GroupSummary, withGroups } from '../stores/groups/read-groups.ts';
import type { Context } from '../workspace/context.ts';
import { commentFoldersIn } from '../workspace/paths/listing.ts';
import type { SelectedDocket } from '../workspace/targets/selection.ts';
import { selectHeld } from '../workspace/targets/targets.ts';

export interface GroupsOptions {
  /** A docket selects all its groups. A comment, or a group's id, selects that one group. */
  readonly targets?: readonly string[];
  /** Lists only this many of the largest groups. The default is 0, which lists all. */
  readonly limit?: number;
}

export interface ListedGroup extends Group, JudgedGroup {
  /** The opening words of the representative. */
  readonly excerpt: string;
  /** How each member differs from the form letter. Present unless a whole docket was selected. */
  readonly differences?: readonly (Difference & { readonly id: string })[];
}

/** Withdrawn comments are left out of every count. */
export interface GroupedDocket {
  readonly id: string;
  readonly records: number;
  readonly groups: number;
  /** How many of the groups are one filer's repeated comment. */
  readonly duplicates: number;
  /** Records that are in a group. */
  readonly grouped: number;
  /** Counts each group once, plus each record that is in no group. */
  readonly distinct: number;
  readonly submissions: number;
  /** The agency gives no count for some record, so `submissions` is a lower bound. */
  readonly atLeast: boolean;
  /** Some comment here has not been grouped yet, so a build may change the answer. */
  readonly stale: boolean;
}

export interface Groups {
  readonly groups: readonly ListedGroup[];
  /** The totals of each docket that was selected whole. `limit` does not affect them. */
  readonly dockets: readonly GroupedDocket[];
}

const EXCERPT_CHARACTERS = 200;

function excerptOf(text: string): string {
  const characters = Array.from(openingOf(text));
  return (
    characters.slice(0, EXCERPT_CHARACTERS).join('') + (characters.length > EXCERPT_CHARACTERS ? '…' : '')
  );
}

function totalsOf({ layout }: Context, reader: GroupReader, id: string, duplicates: number): GroupedDocket {
  const { built, records, groups, grouped, submissions, atLeast } = reader.totalsOf(id);
  const stale = !reader.isSettled(id) || built !== commentFoldersIn(layout, id).length;
  return {
    id,
    records,
    groups,
    duplicates,
    grouped,
    distinct: records - grouped + groups,
    submissions,
    atLeast,
    stale,
  };
}

const groupsOf = (reader: GroupReader, { id, comments }: SelectedDocket): GroupSummary[] =>
  comments ? comments.flatMap((comment) => reader.groupOf(id, comment) ?? []) : reader.groupsIn(id);

export function groups(context: Context, { targets = [], limit = 0 }: GroupsOptions = {}): Groups {
  checkCount('--limit', limit, 0);
  const { layout } = context;
  const [groupIds, others] = [targets.filter(isGroupId), targets.filter((target) => !isGroupId(target))];
  const selection = groupIds.length > 0 && others.length === 0 ? [] : selectHeld(context, others);
  return withGroups(layout, (reader) => {
    const found = [
      ...selection.flatMap((docket) => groupsOf(reader, docket)),
      ...groupIds.map((id) => reader.require(id)),
    ];
    const all = [...new Map(found.map((group) => [group.id, group])).values()]
      .map((group) => judged(layout, reader, group))
      .toSorted((a, b) => duplicatesLast(a, b) || b.submissions - a.submissions || b.size - a.size);
    const dockets = selection.flatMap(({ id, comments }) => {
      const duplicates = all.filter(({ docket, duplicate }) => duplicate && docket === id);
      return comments ? [] : totalsOf(context, reader, id, duplicates.length);
    });
    const comparer = new MemberComparer(layout, reader);
    const listed = (group: JudgedGroup): ListedGroup => {
      const members = reader.membersOf(group);
      return {
        ...group,
        excerpt: excerptOf(writtenText(layout, group.docket, group.representative)),
        members,
        ...(dockets.length === 0 && {
          differences: members.map((id) => ({ id, ...comparer.differenceOf(group, id) })),
        }),
      };
    };
    return { groups: all.slice(0, limit || undefined).map(listed), dockets };
  });
}
