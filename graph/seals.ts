// Decides whether a build may enter a sealed tree, and which rules it may run there. No other file decides this.

import type { Frozen } from './records.ts';
import { policyOf, type Request } from './request.ts';
import type { RuleSet } from './rule-set.ts';
import type { Rule } from './rule.ts';
import type { Engine, Policy } from './staleness.ts';

/** What a build may do in one tree. */
export interface TreePolicy extends Policy {
  /** The tree's seal, if it has one. */
  readonly seal: string | undefined;
  /** Which rules have finished under that seal. Undefined if the log has no build of the tree under it. */
  readonly frozen: Frozen | undefined;
  /** The digest of the inputs from outside a sealed tree. */
  readonly outside: Frozen['outside'];
  /** If true, a branch whose source inputs differ from the logged ones is reported, and is not built. */
  readonly rejectsChangedSources: boolean;
}

/**
 * Replaces the key of a changed rule that has run on only part of a tree, so that the rule stays held back even if
 * the change is undone.
 */
const MIXED = 'mixed';

const finishedKey = (frozen: Frozen | undefined, rule: Rule): string | undefined =>
  frozen?.finished.find(([name]) => name === rule.name)?.[1];

const isPinnedBy = (frozen: Frozen | undefined, rule: Rule): boolean =>
  !rule.ignoresSeals && finishedKey(frozen, rule) !== undefined;

function frozenUnder({ runtime }: Engine, tree: string, seal: string | undefined): Frozen | undefined {
  const frozen = seal === undefined ? undefined : runtime.log.frozen(tree);
  return frozen?.seal === seal ? frozen : undefined;
}

/** Returns the rules that have changed since they finished under the tree's seal. */
export function heldBack(engine: Engine, tree: string): Rule[] {
  const frozen = frozenUnder(engine, tree, engine.runtime.forest.sealOf(tree));
  return engine.rules.ordered.filter(
    (rule) => isPinnedBy(frozen, rule) && finishedKey(frozen, rule) !== engine.rules.keyOf(rule),
  );
}

async function outsideDigest({ runtime }: Engine, tree: string): Promise<Frozen['outside']> {
  const inputs = [...((await runtime.forest.outsideInputs?.(tree)) ?? [])];
  return inputs.length > 0
    ? runtime.hash(inputs.map(([name, { digest }]) => `${name} ${digest}`).join())
    : undefined;
}

function hasPendingWork({ finished, unfinished }: Frozen, rules: RuleSet): boolean {
  const mustRun = ([name, key]: Frozen['finished'][number]): boolean => {
    const rule = rules.get(name);
    return !rule || (rule.ignoresSeals === true && rules.keyOf(rule) !== key);
  };
  return unfinished || finished.length !== rules.ordered.length || finished.some(mustRun);
}

/** Returns undefined if the tree is sealed and has no pending work. The caller must then read nothing in the tree. */
export async function treePolicyFor(
  engine: Engine,
  request: Request,
  tree: string,
  storesChanged = false,
): Promise<TreePolicy | undefined> {
  const { runtime, rules } = engine;
  const { force = false, only } = request;
  const seal = runtime.forest.sealOf(tree);
  const frozen = frozenUnder(engine, tree, seal);
  const policy = policyOf(request, rules);
  const outside = seal === undefined ? undefined : await outsideDigest(engine, tree);
  if (!frozen) return { ...policy, seal, frozen, outside, rejectsChangedSources: false };
  if (!force && !storesChanged && outside === frozen.outside && !hasPendingWork(frozen, rules))
    return undefined;

  // No later build will enter the sealed tree, so this build also runs the rules that depend on the forced rules.
  const released = force && only ? policyOf({ ...request, only: rules.withDependents(only) }, rules) : policy;
  const becomesMixed = ([name, key]: Frozen['finished'][number]): boolean => {
    const rule = rules.get(name);
    return force && rule !== undefined && released.mayRun(rule) && rules.keyOf(rule) !== key;
  };
  const finished = frozen.finished.map((entry) =>
    becomesMixed(entry) ? ([entry[0], MIXED] as const) : entry,
  );
  return {
    mayRun: released.mayRun,
    forces: policy.forces,
    isPinned: (rule) => !policy.forces(rule) && isPinnedBy(frozen, rule),
    seal,
    outside,
    frozen: { ...frozen, finished },
    rejectsChangedSources: !force,
  };
}

/**
 * Returns the state of a sealed tree after every branch has been visited. If any rule is in `unfinishedRules`, the
 * next build enters the tree again to finish it.
 */
export function frozenAfter(
  engine: Engine,
  seal: string,
  policy: Pick<TreePolicy, 'frozen' | 'outside' | 'isPinned'>,
  unfinishedRules: ReadonlySet<string>,
): Frozen {
  const finished = engine.rules.ordered.flatMap((rule): [string, string][] => {
    const keepsKey = policy.isPinned(rule) || unfinishedRules.has(rule.name);
    const key = keepsKey ? finishedKey(policy.frozen, rule) : engine.rules.keyOf(rule);
    return key === undefined ? [] : [[rule.name, key]];
  });
  return { seal, finished, outside: policy.outside, unfinished: unfinishedRules.size > 0 };
}

/** Records that a settled tree now has this seal. Rules held back under `earlierSeal` stay held back. */
export async function freeze(
  engine: Engine,
  tree: string,
  seal: string,
  earlierSeal: string | undefined,
): Promise<void> {
  const { log } = engine.runtime;
  const frozen = frozenUnder(engine, tree, earlierSeal);
  const isPinned = (rule: Rule): boolean => isPinnedBy(frozen, rule);
  const outside = await outsideDigest(engine, tree);
  log.atomically(() =>
    log.saveFrozen(tree, frozenAfter(engine, seal, { frozen, outside, isPinned }, new Set())),
  );
}
