// One page of a docket's groups. Unlike `groups`, it lists no members, so it stays quick in a large docket.

import { openingOf } from '../../rules/groups/opening.ts';
import { checkCount } from '../option-checks.ts';
import { snippetOf } from '../query/search/hits/snippet.ts';
import { duplicatesLast, judged, type JudgedGroup } from '../stores/groups/duplicates.ts';
import { writtenText } from '../stores/groups/member.ts';
import { withGroups } from '../stores/groups/read-groups.ts';
import type { Context } from '../workspace/context.ts';
import { findDocket } from './dockets.ts';

export interface PageOptions {
  /** How many items to skip. */
  readonly offset?: number;
  /** The most items to return. The default is 20, and 0 returns all. */
  readonly limit?: number;
}

export interface GroupPreview extends JudgedGroup {
  /** The opening words of the form letter. Empty if none of its text has been read. */
  readonly excerpt: string;
}

export interface DocketGroups {
  /** The requested page, largest group first, and duplicates last. */
  readonly groups: readonly GroupPreview[];
  /** How many groups the docket has. */
  readonly total: number;
  /** How many of the groups are one filer's repeated comment. */
  readonly duplicates: number;
  /** How many of the docket's comments are in a group. */
  readonly comments: number;
  /** False while a build is under way, or after a build was stopped. The newest comments may then be missing. */
  readonly isSettled: boolean;
}

export const DEFAULT_PAGE_SIZE = 20;

export function docketGroups(
  context: Context,
  docket: string,
  { offset = 0, limit = DEFAULT_PAGE_SIZE }: PageOptions = {},
): DocketGroups {
  checkCount('offset', offset, 0);
  checkCount('limit', limit, 0);
  const { layout } = context;
  const id = findDocket(context, docket);
  return withGroups(layout, (reader) => {
    const all = reader
      .groupsIn(id)
      .map((group) => judged(layout, reader, group))
      .toSorted(duplicatesLast);
    return {
      groups: all.slice(offset, limit ? offset + limit : undefined).map((group) => ({
        ...group,
        excerpt: snippetOf(openingOf(writtenText(layout, id, group.representative)), []).text,
      })),
      total: all.length,
      duplicates: all.filter(({ duplicate }) => duplicate).length,
      comments: all.reduce((sum, { size }) => sum + size, 0),
      isSettled: reader.isSettled(id),
    };
  });
}
