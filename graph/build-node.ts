// Brings one node up to date, and works out what to commit for it: its record, its values and its rows.

import type { FinishedNode } from './committer.ts';
import type { StepEvent } from './events.ts';
import { changedSources } from './find.ts';
import { removeOrphans } from './outputs.ts';
import { FAILED, findStep, hasOwnValue, type NodeRecord, UNDONE } from './records.ts';
import type { Rule } from './rule.ts';
import { type BuildState, rootRef, type Runtime, waitingFor } from './runtime.ts';
import type { FoundNode } from './staleness.ts';
import { type Outcome, type Pass, StepRunner } from './step-runner.ts';
import { sourceDigests } from './steps.ts';
import type { RowChange } from './store.ts';
import { decodeValue } from './values.ts';

export interface BuiltNode extends FinishedNode {
  readonly record: NodeRecord;
  /** The slow rules that have steps waiting here, each with the total weight of those steps. */
  readonly waiting: ReadonlyMap<Rule, number>;
  /** The steps whose rules threw. The caller reports them, unless a later pass will run them again. */
  readonly thrown: readonly StepEvent[];
}

function nodeRecord(
  runtime: Runtime,
  { node, last, steps }: FoundNode,
  { outcomes }: StepRunner,
): NodeRecord {
  const rulesWith = (outcome: Outcome): string[] =>
    steps.filter((step) => outcomes.get(step) === outcome).map((step) => step.rule.name);
  const current = [...outcomes.values()].filter((outcome) => typeof outcome !== 'string');
  const hasChanged = last !== undefined && changedSources(node, last).size > 0;
  return {
    sources: sourceDigests(node),
    sourcesChangedAtMs: hasChanged ? runtime.nowMs() : last?.sourcesChangedAtMs,
    leaves: node.leaves.map((leaf) => leaf.id),
    retired: node.retired,
    steps: steps.flatMap((step) => {
      const outcome = outcomes.get(step)!;
      if (outcome === UNDONE) return findStep(last, step.rule.name, step.leaf) ?? [];
      return outcome === FAILED ? [] : outcome;
    }),
    undone: [...new Set(rulesWith(UNDONE))],
    failed: [...new Set(rulesWith(FAILED))],
    summary: node.summarize(
      (rule, leaf) => current.find((step) => step.rule === rule && step.leaf === leaf)?.brief,
    ),
    ...(node.ref.branch === '' && { revision: runtime.log.revision(node.ref.tree) }),
  };
}

/** Returns the change that each store needs for the node, by the store's name. */
function rowChanges(
  { engine, forces }: Pass,
  { node, stored }: FoundNode,
  runner: StepRunner,
  record: NodeRecord,
): Map<string, RowChange<unknown>> {
  const changes = new Map<string, RowChange<unknown>>();
  for (const [store, storedDigest] of stored) {
    const rule = engine.rules.ordered.find((candidate) => candidate.store === store);
    // A slow rule's rows may point into the rows of its first input, so they are removed when that input changes.
    const isOutdated = rule !== undefined && runner.outdated.has(rule);
    if (rule && record.undone.includes(rule.name) && !isOutdated) continue;
    const step = rule && !isOutdated ? findStep(record, rule.name) : undefined;
    const digest = step && hasOwnValue(step) ? step.digest : undefined;
    // A store's digest does not show a row that was edited by hand, so a forced step writes its rows again.
    const isForced = digest !== undefined && runner.values.has(digest) && forces(rule!);
    if (digest === storedDigest && !isForced) continue;
    // A waiting step may keep its old record, but the value is not available until the step runs again.
    if (digest !== undefined && runner.waiting.has(rule!)) continue;
    const rows =
      digest === undefined ? undefined : { digest, value: decodeValue(runner.encodedValue(digest)) };
    changes.set(store, { ...node.ref, rows });
  }
  return changes;
}

/** Returns whether what a retired node used to hold may still be in a store, the log or the stored results. */
function mayHaveLeftTraces(
  { log, results }: Runtime,
  { node, last, stored }: FoundNode,
  rows: ReadonlyMap<string, unknown>,
): boolean {
  // The rows being replaced may date from before the node retired, as in a database restored from a backup.
  if ([...rows.keys()].some((store) => stored.get(store) !== undefined)) return true;
  if (last) return node.retired && !last.retired;
  // A root's costly results outlast the log, and may hold text from any of its branches.
  const root = rootRef(node.ref.tree);
  if (!log.record(root) && results.hasHistory(root)) return true;
  return log.wasDeleted(node.ref) || results.hasHistory(node.ref);
}

function buildStateOf({ hasFailed, waiting }: StepRunner, { undone }: NodeRecord): BuildState {
  if (hasFailed) return 'failed';
  if (undone.length > 0) return 'unsettled';
  return waiting.size > 0 ? waitingFor(Array.from(waiting.keys(), ({ name }) => name)) : 'settled';
}

export async function buildNode(pass: Pass, found: FoundNode, rulesKey: string): Promise<BuiltNode> {
  const { runtime } = pass.engine;
  const { node, last } = found;
  const runner = new StepRunner(pass, found);
  await runner.run();

  const { values, waiting, thrown } = runner;
  const record = nodeRecord(runtime, found, runner);
  removeOrphans(node.folder, record, last);
  const rows = rowChanges(pass, found, runner, record);
  const buildState = buildStateOf(runner, record);
  const kept = record.steps.filter((step) => step.outcome !== 'dropped' && values.has(step.digest));
  return {
    ref: node.ref,
    record,
    last,
    values: new Map(kept.map(({ digest }) => [digest, values.get(digest)!])),
    rows,
    bytes: [...values.values()].reduce((sum, value) => sum + value.length, 0),
    mustScrub: (node.retired || node.succeedsRetired === true) && mayHaveLeftTraces(runtime, found, rows),
    remember: () => node.folder.remember(buildState, rulesKey),
    waiting,
    thrown,
  };
}
