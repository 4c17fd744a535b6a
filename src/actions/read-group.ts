// One group: its form letter, and one page of its members with what each writer added.

import { checkCount } from '../option-checks.ts';
import { readingRank } from '../query/groups/difference.ts';
import type { Difference } from '../stores/groups/additions.ts';
import { judged, type JudgedGroup } from '../stores/groups/duplicates.ts';
import { isMostlyExact, MemberComparer, writtenText } from '../stores/groups/member.ts';
import { type GroupReader, type GroupSummary, withGroups } from '../stores/groups/read-groups.ts';
import type { Context } from '../workspace/context.ts';
import { DEFAULT_PAGE_SIZE, type PageOptions } from './docket-groups.ts';
import { search } from './search.ts';

export interface ReadGroupOptions extends PageOptions {
  /** Lists first the members who added something, then those who differ in another way, and then the plain copies. */
  readonly additionsFirst?: boolean;
}

export interface GroupMember extends Difference {
  readonly id: string;
  readonly submitter: string | null;
  readonly title: string | null;
  /** An Eastern day. */
  readonly received: string | null;
}

export interface GroupText extends JudgedGroup {
  /** The form letter, as the representative wrote it. */
  readonly text: string;
  /** The requested page, by default in the agency's order. A member that is not in the search index is left out. */
  readonly members: readonly GroupMember[];
  /** With `additionsFirst`: how many members added something, and how many were too many to sort. */
  readonly additions?: { readonly members: number; readonly unsorted: number };
}

/** Sorting reads each member's text, at about a millisecond each. The rest go before the plain copies, unsorted. */
const MOST_SORTED = 2000;

type Sorted = Pick<GroupText, 'additions'> & { readonly ids: readonly string[] };

/** A reader pages through one group, and only a build or a withdrawal changes its order. */
let latest: { readonly key: string; readonly sorted: Sorted } | undefined;

function withAdditionsFirst(reader: GroupReader, comparer: MemberComparer, group: GroupSummary): Sorted {
  const key = JSON.stringify([reader.revision(), group.docket, group.id]);
  if (latest?.key === key) return latest.sorted;
  const [adding, differing, unsorted, plain]: [string[], string[], string[], string[]] = [[], [], [], []];
  const inexact = isMostlyExact(group) ? reader.inexactMembersOf(group) : undefined;
  let room = MOST_SORTED;
  for (const id of reader.membersOf(group)) {
    if (inexact?.has(id) === false) plain.push(id);
    else if (room-- <= 0) unsorted.push(id);
    else [adding, differing, plain][readingRank(comparer.differenceOf(group, id))]!.push(id);
  }
  const sorted = {
    ids: [...adding, ...differing, ...unsorted, ...plain],
    additions: { members: adding.length, unsorted: unsorted.length },
  };
  latest = { key, sorted };
  return sorted;
}

export async function readGroup(
  context: Context,
  id: string,
  { offset = 0, limit = DEFAULT_PAGE_SIZE, additionsFirst = false }: ReadGroupOptions = {},
): Promise<GroupText> {
  checkCount('offset', offset, 0);
  checkCount('limit', limit, 0);
  const { layout } = context;
  const { differences, ...group } = withGroups(layout, (reader) => {
    const found = reader.require(id);
    const comparer = new MemberComparer(layout, reader);
    const sorted = additionsFirst ? withAdditionsFirst(reader, comparer, found) : undefined;
    const ids =
      sorted?.ids.slice(offset, limit ? offset + limit : undefined) ??
      reader.membersOf(found, { offset, limit: limit || undefined });
    return {
      ...judged(layout, reader, found),
      ...(sorted && { additions: sorted.additions }),
      differences: ids.map((member) => ({ id: member, ...comparer.differenceOf(found, member) })),
    };
  });
  const { docket, representative } = group;
  const ids = differences.map((member) => member.id);
  const hits = ids.length > 0 ? (await search(context, { docket: [docket], comments: ids, limit })).hits : [];
  const hitsById = new Map(hits.map((hit) => [hit.id, hit]));
  const members = differences.flatMap((member) => {
    const hit = hitsById.get(member.id);
    return hit ? { ...member, submitter: hit.submitter, title: hit.title, received: hit.received } : [];
  });
  return { ...group, text: writtenText(layout, docket, representative), members };
}
