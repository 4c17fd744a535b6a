// Prepares a tree for a build or a plan: decides its policy, opens its root, and lists the branches to check.

import { changedSources, rulesKeyOf } from './find.ts';
import type { NodeRecord } from './records.ts';
import type { Request, TreeSelection } from './request.ts';
import { type Node, rootRef } from './runtime.ts';
import { type TreePolicy, treePolicyFor } from './seals.ts';
import type { Engine } from './staleness.ts';

export interface EnteredTree {
  readonly policy: TreePolicy;
  /** Undefined if the tree has been deleted. */
  readonly root: Node | undefined;
  readonly rulesKey: string;
  readonly branches: readonly string[];
}

/**
 * In a forced build every branch needs work, so only this order lets a build with a limit continue from the last
 * one.
 */
function leastRecentlyRunFirst(
  { runtime, rules }: Engine,
  tree: string,
  { forces }: TreePolicy,
  branches: readonly string[],
): string[] {
  const forced = rules.ordered.filter(forces).map(({ name }) => name);
  const ranAtMs = new Map<string, number>();
  for (const [branch, { steps }] of runtime.log.records(tree)) {
    ranAtMs.set(
      branch,
      Math.max(0, ...steps.filter(({ rule }) => forced.includes(rule)).map((step) => step.ranAtMs)),
    );
  }
  return branches.toSorted((a, b) => (ranAtMs.get(a) ?? 0) - (ranAtMs.get(b) ?? 0));
}

/**
 * Returns undefined for a sealed tree with no pending work. A plan passes `storesChanged`, because a plan cannot
 * record in the log that a store has changed, and `listsWaiting`, because it shows the steps that a build would skip.
 */
export async function enterTree(
  engine: Engine,
  request: Request,
  { tree, branches }: TreeSelection,
  { storesChanged = false, listsWaiting = false } = {},
): Promise<EnteredTree | undefined> {
  const { forest } = engine.runtime;
  const policy = await treePolicyFor(engine, request, tree, storesChanged);
  if (!policy) return undefined;
  const root = await forest.open(rootRef(tree));
  const rulesKey = rulesKeyOf(engine, root, policy);
  if (branches) return { policy, root, rulesKey, branches };

  // A sealed tree must learn which rules are unfinished, so it opens the branches that wait.
  const skipped = listsWaiting || policy.seal !== undefined ? [] : request.skip;
  const suspects = await forest.suspects(tree, storesChanged || request.force ? null : rulesKey, skipped);
  // Branches that failed before come last. Otherwise they could use up the limit in every build.
  const ordered = suspects.toSorted((a, b) => Number(a.failedBefore) - Number(b.failedBefore));
  const names = ordered.map(({ branch }) => branch);
  const isLimitedForce = request.force && request.limit !== undefined;
  return {
    policy,
    root,
    rulesKey,
    branches: isLimitedForce ? leastRecentlyRunFirst(engine, tree, policy, names) : names,
  };
}

/**
 * Returns whether a branch of a sealed tree has been added, changed or removed. Retiring a branch is always
 * allowed.
 */
export function breaksSeal(
  { rejectsChangedSources }: TreePolicy,
  node: Node | undefined,
  last: NodeRecord | undefined,
): boolean {
  if (!rejectsChangedSources || node?.retired) return false;
  return node && last ? changedSources(node, last).size > 0 : node !== last;
}
