// Decides whether one step is stale, and says why. Plans and builds both use this, so they cannot disagree.

import { explain, explainUnknownInput, ingredientsOf, keyOf, UNKNOWN } from './ingredients.ts';
import {
  findStep,
  FIRST_RUN,
  hasOwnValue,
  type Ingredient,
  isSetting,
  type NodeRecord,
  type StepRecord,
} from './records.ts';
import type { RuleSet } from './rule-set.ts';
import { hasStandIn, type Rule } from './rule.ts';
import type { Runtime, Node } from './runtime.ts';
import { firstInputOf, type Step } from './steps.ts';
import { encodeValue } from './values.ts';

/** Which rules one pass over a node may run. */
export interface Policy {
  /** If this returns false, a stale step of the rule is left as it is, or waits if the rule is slow. */
  readonly mayRun: (rule: Rule) => boolean;
  readonly forces: (rule: Rule) => boolean;
  /**
   * A seal pins the rules that have finished. Their steps are stale if their inputs change, but not if the rule
   * does.
   */
  readonly isPinned: (rule: Rule) => boolean;
}

export interface Engine {
  readonly runtime: Runtime;
  readonly rules: RuleSet;
}

/** A node as it is now, with what the log and the stores hold for it. */
export interface FoundNode {
  readonly node: Node;
  readonly last: NodeRecord | undefined;
  readonly steps: readonly Step[];
  /** The digest that each store holds for the node. */
  readonly stored: ReadonlyMap<string, string | undefined>;
}

export type Staleness = { readonly ingredients: readonly Ingredient[]; readonly key: string } & (
  | { readonly kind: 'fresh'; readonly last: StepRecord }
  /** The logged value is still right, but its output files or rows are missing or edited. */
  | { readonly kind: 'damaged'; readonly last: StepRecord; readonly reason: string }
  /** A `maybe-stale` step is stale only if an input that has not run yet turns out to have changed. */
  | { readonly kind: 'stale' | 'maybe-stale'; readonly last: StepRecord | undefined; readonly reason: string }
);

function whyFirstRun(step: Step, last: NodeRecord | undefined): string {
  if (last?.failed.includes(step.rule.name)) return 'it did not finish last time';
  return step.leaf && last && !last.leaves.includes(step.leaf) ? `${step.leaf} was added` : FIRST_RUN;
}

function damageTo({ rule }: Step, last: StepRecord, { node, stored }: FoundNode): string | undefined {
  if (!hasOwnValue(last)) return undefined;
  for (const [path, digest] of last.outputs ?? []) {
    const found = node.folder.outputs.get(path);
    if (found !== digest) return `${path} was ${found === undefined ? 'deleted' : 'edited'}`;
  }
  if (rule.store && stored.get(rule.store) !== last.digest)
    return `the ${rule.store} store does not hold its rows`;
  return undefined;
}

/**
 * Returns the current and the logged ingredients to compare for a pinned step. They are the inputs that the rule
 * had before and still has, and the inputs from leaves that were added or removed.
 */
function inputsInCommon(now: readonly Ingredient[], last: StepRecord, found: FoundNode): Ingredient[][] {
  const namesIn = (list: readonly Ingredient[]): string[] => list.map(([name]) => name);
  const shared = namesIn(now).filter((name) => !isSetting(name) && namesIn(last.ingredients).includes(name));
  const wasAddedOrRemoved = (leaf: string): boolean =>
    found.last!.leaves.includes(leaf) !== found.node.leaves.some(({ id }) => id === leaf);
  return [now, last.ingredients].map((list) =>
    list
      .filter(([name, leaf]) => shared.includes(name) || wasAddedOrRemoved(leaf))
      .toSorted((a, b) => (a.join() < b.join() ? -1 : 1)),
  );
}

/** A skipped step's value is its first input if the rule is deferred, and otherwise null. Its key does not say which. */
function skippedWithOtherValue(
  step: Step,
  last: StepRecord,
  digestOf: (input: Step) => string,
  hash: Runtime['hash'],
): boolean {
  if (last.outcome !== 'skipped' || step.rule.standIn) return false;
  const expected = step.rule.deferred ? digestOf(firstInputOf(step)) : hash(encodeValue(null));
  return expected !== UNKNOWN && expected !== last.digest;
}

export function checkStaleness(
  { runtime, rules }: Engine,
  found: FoundNode,
  step: Step,
  digestOf: (input: Step) => string,
  policy: Policy,
): Staleness {
  const ingredients = ingredientsOf(step, rules, digestOf);
  const key = keyOf(step, ingredients, runtime.hash);
  const last = findStep(found.last, step.rule.name, step.leaf);
  const stale = (reason: string): Staleness => ({ kind: 'stale', ingredients, key, last, reason });
  if (!last) return stale(whyFirstRun(step, found.last));

  const pinned = policy.isPinned(step.rule);
  const [now, before] = pinned ? inputsInCommon(ingredients, last, found) : [ingredients, last.ingredients];
  const change = key === last.key ? undefined : explain(step, now!, before!);
  if (change) return stale(change);
  if (policy.forces(step.rule)) return stale('the build was forced');
  // A tree can be sealed over a step that waits with a stand-in. Any other waiting step has yet to be finished.
  if (last.outcome === 'waiting' && !(pinned && hasStandIn(step.rule))) return stale(last.reason);
  if (!pinned && skippedWithOtherValue(step, last, digestOf, runtime.hash))
    return stale(`the rule is ${step.rule.deferred ? 'now' : 'no longer'} deferred`);
  if (last.outcome === 'dropped' && rules.keepsValue(step.rule))
    return stale('another rule now needs its value');

  const damage = damageTo(step, last, found);
  const hasUnknownInput = now!.some((ingredient) => ingredient[2] === UNKNOWN);
  if (damage && (hasUnknownInput || last.outcome === 'dropped')) return stale(damage);
  if (hasUnknownInput)
    return { kind: 'maybe-stale', ingredients, key, last, reason: explainUnknownInput(step, now!) };
  const logged = { ingredients: last.ingredients, key: last.key, last };
  return damage ? { kind: 'damaged', ...logged, reason: damage } : { kind: 'fresh', ...logged };
}
