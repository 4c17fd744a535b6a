// What a build or a plan is asked to do.

import type { Forest, Log, Suspect } from './host.ts';
import type { RuleSet } from './rule-set.ts';
import type { Policy } from './staleness.ts';

export interface TreeSelection {
  readonly tree: string;
  /** Only these branches, and not the root. Absent for the whole tree. */
  readonly branches?: readonly string[];
}

export interface Request {
  readonly trees: readonly TreeSelection[];
  /** `trees` is all there are, so any other that the log knows of is checked for being gone. */
  readonly isWholeForest?: boolean;
  /** Treats steps as stale and stored results as absent. With `only`, just for the rules named. */
  readonly force?: boolean;
  /** Runs just these rules and what they need. */
  readonly only?: readonly string[];
  /** Rules to leave for another build. */
  readonly skip?: readonly string[];
  /** Takes on at most this many branches that need work. */
  readonly limit?: number;
}

export function policyOf({ force = false, only, skip = [] }: Request, rules: RuleSet): Policy {
  const allowed = only && rules.withPrerequisites(only);
  const mayRun: Policy['mayRun'] = ({ name }) => (allowed?.has(name) ?? true) && !skip.includes(name);
  return { mayRun, forces: (rule) => force && mayRun(rule) && (only?.includes(rule.name) ?? true) };
}

export function treesToVisit({ trees, isWholeForest }: Request, log: Log): TreeSelection[] {
  const others = isWholeForest
    ? log.trees().filter((known) => !trees.some(({ tree }) => tree === known))
    : [];
  return [...trees, ...others.map((tree) => ({ tree }))];
}

/** Branches that failed before come last, or under a limit they would be all that ever ran. */
export async function branchesToVisit(
  forest: Forest,
  { tree, branches }: TreeSelection,
  rulesKey: string | null,
): Promise<readonly Suspect[]> {
  if (branches) return branches.map((branch) => ({ branch, failedBefore: false }));
  const suspects = await forest.suspects(tree, rulesKey);
  return suspects.toSorted((a, b) => Number(a.failedBefore) - Number(b.failedBefore));
}
