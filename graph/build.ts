// Runs a build: the quick rules on every tree, then the slow rules, then any pending scrub.
// Non-goals: fetching source files, knowing what a branch stands for, and wording messages.

import { type BuildContext, TreeBuild } from './build-tree.ts';
import { Committer } from './committer.ts';
import { Slots, untilAborted } from './concurrency.ts';
import { adoptCostlyResults } from './costly.ts';
import { enterTree } from './enter-tree.ts';
import { changedStoreStamps } from './find.ts';
import { removeOrphans } from './outputs.ts';
import { type BuildRequest, treesToVisit } from './request.ts';
import { rootRef } from './runtime.ts';
import type { Engine } from './staleness.ts';
import type { BranchRef } from './store.ts';

export interface BuildOutcome {
  /** True if the request's `limit` or `leave` left work undone. */
  readonly cutShort: boolean;
  /** The trees that the build entered. A sealed tree with no pending work is not entered. */
  readonly entered: readonly string[];
}

function contextFor(engine: Engine, request: BuildRequest): BuildContext {
  const outdated = new Map<string, number>();
  const slots = new Map(engine.rules.ordered.map((rule) => [rule, new Slots(rule.concurrency ?? Infinity)]));
  const slowWork = new Map<string, { done: number; total: number }>();
  const transientFailures = new Set<string>();
  return {
    engine,
    request,
    signal: request.signal,
    committer: new Committer(engine.runtime),
    branchLimit: { left: request.limit ?? Infinity },
    partsInFlight: new Map(),
    slotsFor: (rule) => slots.get(rule)!,
    onStep: request.report,
    // The error is reported at once, because a full disk must end the build. The second pass may meet it again.
    onTransientFailure(event) {
      const step = JSON.stringify([event.ref, event.rule, event.leaf]);
      if (!transientFailures.has(step)) request.report(event);
      transientFailures.add(step);
    },
    postpones: request.postpones,
    onWaiting({ name }, weight) {
      slowWork.set(name, { done: 0, total: (slowWork.get(name)?.total ?? 0) + weight });
    },
    outdated,
    onOutdated({ name }, { tree }, parts) {
      if (engine.runtime.forest.sealOf(tree) === undefined)
        outdated.set(name, (outdated.get(name) ?? 0) + parts);
    },
    onParts({ name }, count) {
      const work = slowWork.get(name);
      if (!work) return;
      work.done += count;
      request.report({
        kind: 'deferred',
        rule: name,
        done: work.done,
        total: Math.max(work.done, work.total),
      });
    },
  };
}

async function suspectAllIfStoresChanged(engine: Engine): Promise<void> {
  const { log, forest, stores } = engine.runtime;
  const stamps = await changedStoreStamps(engine);
  if (stamps.size === 0) return;
  // A store may hold rows of branches that are not in the log. Those branches may be deleted, so they are checked too.
  const unloggedBranches: BranchRef[] = [];
  for (const name of stamps.keys()) {
    for await (const ref of stores.get(name)!.branches()) if (!log.record(ref)) unloggedBranches.push(ref);
  }
  log.atomically(() => {
    forest.suspectAll();
    for (const ref of unloggedBranches) forest.suspect(ref, 'unsettled');
    for (const [name, stamp] of stamps) log.saveStamp(name, stamp);
    for (const tree of log.trees()) {
      const frozen = log.frozen(tree);
      if (frozen) log.saveFrozen(tree, { ...frozen, unfinished: true });
    }
  });
}

async function settleStores({ runtime }: Engine): Promise<void> {
  for (const store of runtime.stores.values()) await store.settle?.();
}

/** Adds to `trees` as it goes, so that the caller has them even after an interruption. */
async function buildTrees(context: BuildContext, trees: TreeBuild[]): Promise<void> {
  const { engine, request, signal } = context;
  await adoptCostlyResults(engine, signal);
  await suspectAllIfStoresChanged(engine);
  for (const selection of treesToVisit(request, engine.runtime.log)) {
    signal.throwIfAborted();
    const entered = await enterTree(engine, request, selection).catch((error: unknown) => {
      signal.throwIfAborted();
      request.report({ kind: 'unreadable', ref: rootRef(selection.tree), error });
    });
    signal.throwIfAborted();
    if (!entered) continue;
    const tree = new TreeBuild(context, selection, entered);
    trees.push(tree);
    await tree.runQuickRules(entered.branches);
  }
  if (request.isEarly) return;
  await settleStores(engine);
  for (const [rule, parts] of context.outdated) request.report({ kind: 'outdated', rule, parts });
  for (const tree of trees) await tree.runSlowRules();
  await settleStores(engine);
}

/** Discards the steps of a root that this build did not bring up to date, as they may hold a retired branch's data. */
async function discardRootSteps({ runtime }: Engine, tree: string): Promise<void> {
  const ref = rootRef(tree);
  const last = runtime.log.record(ref);
  const root = await runtime.forest.open(ref).catch(() => undefined);
  const emptied = last && { ...last, steps: [], undone: last.steps.map(({ rule }) => rule) };
  if (root && emptied) removeOrphans(root.folder, emptied, last);
  runtime.log.atomically(() => {
    if (emptied) runtime.log.save(ref, emptied, new Map());
    runtime.results.setInUse(ref, []);
  });
}

/** Erases what retired branches used to hold from the stores, the stored results and the log. */
async function scrub({ engine, request }: BuildContext, trees: readonly TreeBuild[]): Promise<void> {
  const { log, results, stores } = engine.runtime;
  const pending = log.pendingScrubs();
  if (pending.length === 0) return;
  request.report({ kind: 'scrubbing' });
  const current = trees.filter(({ rootIsCurrent }) => rootIsCurrent).map(({ tree }) => tree);
  for (const tree of pending) if (!current.includes(tree)) await discardRootSteps(engine, tree);
  log.atomically(() => pending.forEach((tree) => results.eraseHistory(rootRef(tree))));
  for (const store of stores.values()) await store.scrub();
  results.scrub();
  log.scrub();
  log.atomically(() => pending.forEach((tree) => log.setScrubPending(tree, false)));
}

/** Runs a build. Progress and failures are reported through the request's `report`. */
export async function build(engine: Engine, request: BuildRequest): Promise<BuildOutcome> {
  const { signal } = request;
  const context = contextFor(engine, request);
  const trees: TreeBuild[] = [];
  try {
    await untilAborted(signal, buildTrees(context, trees));
  } catch (error) {
    if (!signal.aborted) throw error;
  } finally {
    await context.committer.flush();
  }
  if (!signal.aborted && !request.isEarly) await scrub(context, trees);
  return {
    cutShort: context.branchLimit.left < 0 || trees.some(({ excludedSome }) => excludedSome),
    entered: trees.map(({ tree }) => tree),
  };
}
