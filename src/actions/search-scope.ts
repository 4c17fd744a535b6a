// Says what a search can cover in this workspace, so that a front end offers only what will work.

import { countUnbuilt } from '../build/reports/last-build.ts';
import { ruleSetOf } from '../build/session/rule-list.ts';
import { reading } from '../build/session/session.ts';
import { withDocketIds } from '../query/search/filters/docket-ids.ts';
import { checkedFilters, type FilterOptions } from '../query/search/filters/filter-list.ts';
import { whileSearching } from '../query/search/matching/searching.ts';
import { withGroups } from '../stores/groups/read-groups.ts';
import type { Context } from '../workspace/context.ts';
import { type Collection, collectionOf, COLLECTIONS } from '../workspace/paths/trees.ts';
import { findDockets, trackedIds } from './dockets.ts';

export interface SearchScopeOptions {
  /** The ids of the dockets that `unbuilt` counts. The default is every tracked docket. */
  readonly dockets?: readonly string[];
  /** Also counts `withdrawn`, under these filters. */
  readonly filters?: FilterOptions;
}

export interface SearchScope {
  /** The collections that a build has put anything in. */
  readonly collections: readonly Collection[];
  /** Some docket has a form letter, so `distinct` can make a difference. */
  readonly hasGroups: boolean;
  /** The config names an embedding model, which a search by meaning needs. */
  readonly hasEmbedder: boolean;
  /** Comments that are held, but that search cannot see because no build has read them. */
  readonly unbuilt: number;
  /** With `filters`: the withdrawn comments, which no search finds, but which an export without a query lists. */
  readonly withdrawn?: number;
}

const countWithdrawn = async (context: Context, filters: FilterOptions): Promise<number> =>
  whileSearching(
    context,
    checkedFilters(await withDocketIds(context, filters)),
    async ({ scope }) => (await scope.withdrawn()).ascending().length,
  );

export function searchScope(
  context: Context,
  { dockets, filters }: SearchScopeOptions = {},
): Promise<SearchScope> {
  const { layout, config } = context;
  const tracked = trackedIds(context);
  const counted = dockets ? findDockets(context, dockets) : tracked;
  return reading(context, ruleSetOf(config), async (session) => {
    const { log } = session;
    const filled = log.trees().filter((tree) => Object.values(log.tally(tree)).some(Boolean));
    return {
      collections: COLLECTIONS.filter((name) => filled.some((tree) => collectionOf(tree) === name)),
      hasGroups: withGroups(layout, (reader) => tracked.some((id) => reader.hasGroupsIn(id))),
      hasEmbedder: config.embed !== undefined,
      unbuilt: counted.reduce((sum, id) => sum + countUnbuilt(layout, session, id), 0),
      ...(filters && { withdrawn: await countWithdrawn(context, filters) }),
    };
  });
}
