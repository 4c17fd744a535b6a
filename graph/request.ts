// What a build or a plan is asked to do.

import type { BuildEvent } from './events.ts';
import type { StepRecord } from './records.ts';
import type { RuleSet } from './rule-set.ts';
import type { Log } from './runtime.ts';
import type { Policy } from './staleness.ts';
import type { BranchRef } from './store.ts';

export interface TreeSelection {
  readonly tree: string;
  /** Limits the work to these branches, leaving out the root. Undefined selects the whole tree. */
  readonly branches?: readonly string[];
}

export interface Request {
  readonly trees: readonly TreeSelection[];
  /** True if `trees` lists every tree that exists. Any other tree in the log is then checked, as it may be deleted. */
  readonly isWholeForest?: boolean;
  /** Ignores seals, the log and stored results. With `only`, this applies just to the named rules. */
  readonly force?: boolean;
  /** Runs just these rules and the rules that they need. */
  readonly only?: readonly string[];
  /** Rules to leave for another build. */
  readonly skip?: readonly string[];
  /** Builds at most this many of the branches that need work. */
  readonly limit?: number;
}

export interface BuildRequest extends Request {
  /** How many jobs the machine can run at once. */
  readonly jobs: number;
  /** On abort the build commits what has finished, and returns. */
  readonly signal: AbortSignal;
  readonly report: (event: BuildEvent) => void;
  /** Runs only the quick rules. A later build must run the slow rules, settle the stores and scrub. */
  readonly isEarly?: boolean;
  /** Return true to leave a branch out of this build, for example while its files are still being written. */
  readonly leave?: (ref: BranchRef) => boolean;
  /** Return true to leave one step of a slow rule waiting, as `skip` does for a whole rule. */
  readonly postpones?: (ref: BranchRef, step: Pick<StepRecord, 'rule' | 'leaf' | 'key'>) => boolean;
}

export function policyOf({ force = false, only, skip = [] }: Request, rules: RuleSet): Policy {
  const allowed = only && rules.withPrerequisites(only);
  const mayRun: Policy['mayRun'] = ({ name }) => (allowed?.has(name) ?? true) && !skip.includes(name);
  return {
    mayRun,
    forces: (rule) => force && mayRun(rule) && (only?.includes(rule.name) ?? true),
    isPinned: () => false,
  };
}

export function treesToVisit({ trees, isWholeForest }: Request, log: Log): TreeSelection[] {
  const others = isWholeForest
    ? log.trees().filter((known) => !trees.some(({ tree }) => tree === known))
    : [];
  return [...trees, ...others.map((tree) => ({ tree }))];
}
