// What the log keeps about a node, so that the next build can tell what is stale and why.

import { hasStandIn, type Json, type Rule } from './rule.ts';

/**
 * One thing that a step's value depends on. A setting's name starts with a space, so it cannot clash with an
 * input's.
 */
export type Ingredient = readonly [name: string, leaf: string, digest: string];

export const VERSION_SETTING = ' version';
export const OUTPUT_SETTING = ' output';
/** Settings that a step's stored parts do not depend on. */
export const SETTINGS_OUTSIDE_PARTS = [' limits', OUTPUT_SETTING];

/** The reason for a step that is new, along with its node or its rule. */
export const FIRST_RUN = 'it has not run before';

export const isSetting = (name: string): boolean => name.startsWith(' ');

/**
 * A finished step.
 * - Saved only after its outputs and rows are in place. Otherwise a crash could leave them looking current.
 * - `ingredients` covers everything the rule was given. Anything left out can change without a rebuild.
 */
export interface StepRecord {
  readonly rule: string;
  /** Empty for a step on the node itself. */
  readonly leaf: string;
  readonly key: string;
  readonly ingredients: readonly Ingredient[];
  readonly digest: string;
  /**
   * - `kept`: the step ran, and the log holds its value.
   * - `dropped`: the step ran, and only a store holds its value.
   * - `skipped`: the rule had nothing to do.
   * - `waiting`: the rule is slow, and has not run yet.
   */
  readonly outcome: 'kept' | 'dropped' | 'skipped' | 'waiting';
  readonly reason: string;
  readonly ranAtMs: number;
  readonly changedAtMs: number;
  readonly outputs?: readonly (readonly [path: string, digest: string])[];
  /** The keys of the stored results that the step used. */
  readonly parts?: readonly string[];
  readonly brief?: Json;
}

/** Counts the stored parts that an earlier version of a costly rule made for a step, and that may be made again. */
export function partsOfEarlierVersion(rule: Rule, last: StepRecord | undefined): number {
  const version = last?.ingredients.find(([name]) => name === VERSION_SETTING)?.[2];
  return rule.costly && version !== String(rule.version) ? (last?.parts?.length ?? 0) : 0;
}

/** These take the place of a digest when a step has no value, because it was not run or because it threw. */
export const UNDONE = 'undone';
export const FAILED = 'failed';

/** The application's summary of a node. The tally holds counts by name, which the log adds up for each tree. */
export interface Summary {
  readonly tally: Readonly<Record<string, number>>;
  readonly notes: readonly Json[];
  /** Identifies the node's source inputs, and is the same on every machine. */
  readonly fingerprint?: string;
}

export interface NodeRecord {
  readonly sources: readonly Ingredient[];
  readonly leaves: readonly string[];
  readonly retired: boolean;
  readonly steps: readonly StepRecord[];
  /** The rules with a step on this node that was not run, although it may be stale. */
  readonly undone: readonly string[];
  /** The rules with a step on this node that threw, or that depends on a step that threw. */
  readonly failed: readonly string[];
  readonly summary: Summary;
  /** When a build last found that the node's source inputs had changed. Undefined if they never have. */
  readonly sourcesChangedAtMs?: number;
  /** For a root: the tree's revision when the digests in `sources` were computed from its branches. */
  readonly revision?: number;
}

/** What the log knows about a sealed tree. */
export interface Frozen {
  readonly seal: string;
  /** Each rule that has finished on the whole tree, with its key at the time. */
  readonly finished: readonly (readonly [rule: string, key: string])[];
  /** The digest of the inputs from outside the tree, as they were then. Undefined if there were none. */
  readonly outside?: string;
  /** True if a step may be undone or rows may be lost, so that the next build must enter the tree. */
  readonly unfinished: boolean;
}

export const findStep = (record: NodeRecord | undefined, rule: string, leaf = ''): StepRecord | undefined =>
  record?.steps.find((step) => step.rule === rule && step.leaf === leaf);

/** Returns the keys of the stored results that the node's steps use. */
export const partsOf = (record: NodeRecord | undefined): string[] =>
  record?.steps.flatMap((step) => step.parts ?? []) ?? [];

/** Returns whether the step produced a value of its own, and so has outputs and rows. */
export const hasOwnValue = ({ outcome }: StepRecord): boolean => outcome === 'kept' || outcome === 'dropped';

/** Returns whether the steps that depend on this step must wait, because it has not run and has no stand-in. */
export const holdsUpLaterSteps = (rule: Rule, { outcome }: StepRecord): boolean =>
  outcome === 'waiting' && !hasStandIn(rule);
