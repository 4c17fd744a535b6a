// The way into a tree, for builds and plans alike: its terms, its root, and the branches to look at.

import { changedSources, rulesKeyOf } from './find.ts';
import { type Node, rootRef } from './host.ts';
import type { NodeRecord } from './records.ts';
import type { Request, TreeSelection } from './request.ts';
import { type Terms, termsFor } from './seals.ts';
import type { Engine } from './staleness.ts';

export interface EnteredTree {
  readonly terms: Terms;
  /** Absent when the tree is gone. */
  readonly root: Node | undefined;
  readonly rulesKey: string;
  readonly branches: readonly string[];
}

/** Gives nothing for a frozen tree. `storesSurprise` is for a plan, which cannot note in the log that a store has changed. */
export async function enterTree(
  engine: Engine,
  request: Request,
  { tree, branches }: TreeSelection,
  storesSurprise = false,
): Promise<EnteredTree | undefined> {
  const { forest } = engine.host;
  const terms = termsFor(engine, request, tree, storesSurprise);
  if (!terms) return undefined;
  const root = await forest.open(rootRef(tree));
  const rulesKey = rulesKeyOf(engine, root, terms);
  if (branches) return { terms, root, rulesKey, branches };

  const suspects = await forest.suspects(tree, storesSurprise || request.force ? null : rulesKey);
  // Branches that failed before come last, or under a limit they would be all that ever ran.
  const ordered = suspects.toSorted((a, b) => Number(a.failedBefore) - Number(b.failedBefore));
  return { terms, root, rulesKey, branches: ordered.map(({ branch }) => branch) };
}

/** Whether a branch of a frozen tree has been added, changed or removed. A retirement is always let through. */
export function breaksSeal(
  { guardsSources }: Terms,
  node: Node | undefined,
  last: NodeRecord | undefined,
): boolean {
  if (!guardsSources || node?.retired) return false;
  return node && last ? changedSources(node, last).size > 0 : node !== last;
}
