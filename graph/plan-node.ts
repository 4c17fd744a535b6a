// Predicts which of a node's steps a build would run, without running any.

import { UNKNOWN } from './ingredients.ts';
import { holdsUpLaterSteps, partsOfEarlierVersion, type Summary } from './records.ts';
import { hasStandIn, type Inputs, isSlow, type Json } from './rule.ts';
import { type Engine, type FoundNode, checkStaleness, type Policy, type Staleness } from './staleness.ts';
import { loadInputs, firstInputOf, type Step, stepsBefore } from './steps.ts';
import type { BranchRef } from './store.ts';
import { decodeValue, encodeValue } from './values.ts';

export interface PlannedStep {
  readonly ref: BranchRef;
  readonly rule: string;
  readonly leaf: string;
  /** A step marked `may` runs only if an earlier step's value turns out to have changed. */
  readonly certainty: 'will' | 'may';
  readonly reason: string;
  /** How many stored parts an earlier version of the rule made for the step. Left out if there are none. */
  readonly outdatedParts?: number;
}

export interface NodePlan {
  readonly steps: readonly PlannedStep[];
  /** The rules whose value on this node may differ after the build, whether or not they run. */
  readonly mayChange: ReadonlySet<string>;
  /** True if a step may be left waiting with no stand-in, which would hold up the root's steps. */
  readonly mayWait: boolean;
  /** The node's summary now, counting only the steps that are up to date. */
  readonly summary: Summary;
  /** Returns what a branch's rule would receive, or undefined if some of that has yet to be made. */
  readonly inputsOf: (rule: string) => Inputs | undefined;
}

export function planNode(engine: Engine, found: FoundNode, policy: Policy): NodePlan {
  const { runtime } = engine;
  const { node } = found;
  const digests = new Map<Step, string>();
  const undone = new Set<Step>();
  /** Costly steps that may be left waiting with no stand-in, and the steps after them. */
  const mayWait = new Set<Step>();
  const briefs = new Map<string, Json | undefined>();
  const steps: PlannedStep[] = [];
  const mayChange = new Set<string>();
  const checked = new Map<string, readonly [Step, Staleness]>();
  const nullDigest = runtime.hash(encodeValue(null));

  /** The stand-ins that this plan has made, by digest. The log may not hold them yet. */
  const standIns = new Map([[nullDigest, encodeValue(null)]]);

  /** Returns undefined if some input has yet to be made. */
  const knownInputs = (step: Step, { ingredients }: Staleness): Inputs | undefined => {
    if (step.rule.level === 'root' || ingredients.some((ingredient) => ingredient[2] === UNKNOWN))
      return undefined;
    return loadInputs(step, (input) => {
      const digest = digests.get(input)!;
      return decodeValue(standIns.get(digest) ?? runtime.log.value(node.ref, digest));
    });
  };

  /** Returns undefined if the answer depends on a step that has yet to run. */
  const hasWork = (step: Step, staleness: Staleness): boolean | undefined => {
    if (!step.rule.when) return true;
    try {
      const inputs = knownInputs(step, staleness);
      return inputs && step.rule.when(inputs);
    } catch {
      // The build will meet the same error, and report it.
      return true;
    }
  };

  const standInDigest = (step: Step, staleness: Staleness): string => {
    if (step.rule.deferred) return digests.get(firstInputOf(step))!;
    if (!step.rule.standIn) return nullDigest;
    try {
      const inputs = knownInputs(step, staleness);
      if (!inputs) return UNKNOWN;
      const encoded = encodeValue(step.rule.standIn(inputs));
      standIns.set(runtime.hash(encoded), encoded);
      return runtime.hash(encoded);
    } catch {
      // The build will meet the same error, and report it.
      return UNKNOWN;
    }
  };

  /** Adds the step to the plan if it may run. Returns its digest after the build, or UNKNOWN. */
  const planStep = (step: Step, staleness: Staleness): string => {
    const { rule, leaf } = step;
    if (staleness.kind === 'fresh') {
      if (holdsUpLaterSteps(rule, staleness.last)) mayWait.add(step);
      return staleness.last.digest;
    }
    const mayRun = policy.mayRun(rule) || node.retired;
    const planned = { ref: node.ref, rule: rule.name, leaf, reason: staleness.reason };
    if (staleness.kind === 'damaged') {
      if (mayRun || isSlow(rule)) steps.push({ ...planned, certainty: mayWait.has(step) ? 'may' : 'will' });
      return staleness.last.digest;
    }
    if (!mayRun && !isSlow(rule)) {
      if (staleness.kind === 'stale') undone.add(step);
      return UNKNOWN;
    }
    if (!mayRun && !hasStandIn(rule)) {
      mayWait.add(step);
      return UNKNOWN;
    }
    const work = mayRun && hasWork(step, staleness);
    if (work === false) return standInDigest(step, staleness);
    const outdatedParts = partsOfEarlierVersion(rule, staleness.last);
    steps.push({
      ...planned,
      ...(outdatedParts > 0 && { outdatedParts }),
      certainty: work && staleness.kind === 'stale' && !mayWait.has(step) ? 'will' : 'may',
    });
    return UNKNOWN;
  };

  for (const step of found.steps) {
    if (stepsBefore(step).some((input) => undone.has(input))) {
      undone.add(step);
      mayChange.add(step.rule.name);
      continue;
    }
    if (stepsBefore(step).some((input) => mayWait.has(input))) mayWait.add(step);
    const staleness = checkStaleness(engine, found, step, (input) => digests.get(input)!, policy);
    if (!step.leaf) checked.set(step.rule.name, [step, staleness]);
    digests.set(step, planStep(step, staleness));
    if (digests.get(step) !== staleness.last?.digest) mayChange.add(step.rule.name);
    if (staleness.key === staleness.last?.key)
      briefs.set(`${step.rule.name}/${step.leaf}`, staleness.last.brief);
  }
  return {
    steps,
    mayChange,
    mayWait: mayWait.size > 0,
    summary: node.summarize((rule, leaf) => briefs.get(`${rule}/${leaf}`)),
    inputsOf: (rule) => (checked.has(rule) ? knownInputs(...checked.get(rule)!) : undefined),
  };
}
