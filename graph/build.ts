// Runs a build: every suspect branch, then each root, then the deferred rules, then any scrub that is owed.
// Non-goals: fetching sources, knowing what a branch is, and wording anything for a person.

import { findRoot } from './across-branches.ts';
import { NodeBuild, type Pass, type StepEvent } from './build-node.ts';
import { Committer, goneNode } from './committer.ts';
import { forEachConcurrently, Slots, untilAborted } from './concurrency.ts';
import { type BranchChange, changesTo, findBranch, rulesKeyOf, surprisingStamps } from './find.ts';
import { type Node, rootRef } from './host.ts';
import { planNode } from './plan-node.ts';
import { branchesToVisit, policyOf, type Request, type TreeSelection, treesToVisit } from './request.ts';
import type { Rule } from './rule.ts';
import type { Engine, Found, Policy } from './staleness.ts';
import type { BranchRef } from './store.ts';

export type BuildEvent =
  | StepEvent
  | { readonly kind: 'changed'; readonly ref: BranchRef; readonly change: BranchChange }
  | { readonly kind: 'unreadable'; readonly ref: BranchRef; readonly error: unknown }
  | { readonly kind: 'branches'; readonly tree: string; readonly done: number; readonly total: number }
  | { readonly kind: 'deferred'; readonly rule: string; readonly done: number; readonly total: number }
  | { readonly kind: 'scrubbing' };

export interface BuildRequest extends Request {
  /** How much the machine can do at once. */
  readonly jobs: number;
  /** On abort the build commits what has finished, and returns. */
  readonly signal: AbortSignal;
  readonly report: (event: BuildEvent) => void;
}

// Enough open branches that quick steps go on while slow ones wait for a process.
const BRANCHES_PER_JOB = 8;

interface TreeBuild {
  readonly tree: string;
  readonly root: Node | undefined;
  readonly rulesKey: string;
  /** Branches with deferred work left. */
  readonly waiting: string[];
  /** Every branch is accounted for, so the root's rules would see them all. */
  whole: boolean;
}

class Build {
  readonly #engine: Engine;
  readonly #request: BuildRequest;
  readonly #policy: Policy;
  readonly #committer: Committer;
  readonly #shared: Omit<Pass, keyof Policy>;
  readonly #deferredWork = new Map<Rule, { done: number; total: number }>();
  /** Trees whose root is now current, and so holds nothing from a retired branch. */
  readonly #currentRoots = new Set<string>();
  #allowance: number;
  cutShort = false;

  constructor(engine: Engine, request: BuildRequest) {
    const slots = new Map(
      engine.rules.ordered.map((rule) => [rule, new Slots(rule.concurrency ?? Infinity)]),
    );
    this.#engine = engine;
    this.#request = request;
    this.#policy = policyOf(request, engine.rules);
    this.#committer = new Committer(engine.host);
    this.#allowance = request.limit ?? Infinity;
    this.#shared = {
      engine,
      signal: request.signal,
      partsInFlight: new Map(),
      slotsFor: (rule) => slots.get(rule)!,
      onStep: request.report,
      onParts: (rule, count) => this.#advanceDeferred(rule, count),
    };
  }

  async run(): Promise<void> {
    const { signal } = this.#request;
    try {
      await untilAborted(signal, this.#buildAll());
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      await this.#committer.flush();
    }
    if (!signal.aborted) await this.#scrub();
  }

  async #buildAll(): Promise<void> {
    const { mayRun, forces } = this.#policy;
    await this.#suspectAllIfStoresChanged();

    const cheapFirst: Pass = { ...this.#shared, forces, mayRun: (rule) => !rule.deferred && mayRun(rule) };
    const trees: TreeBuild[] = [];
    for (const selection of treesToVisit(this.#request, this.#engine.host.log)) {
      const tree = await this.#buildTree(selection, cheapFirst);
      if (tree) trees.push(tree);
    }

    const theRest: Pass = {
      ...this.#shared,
      mayRun,
      forces: (rule) => rule.deferred === true && forces(rule),
    };
    for (const tree of trees.filter(({ waiting }) => waiting.length > 0)) {
      const branches = tree.waiting.splice(0).filter((branch) => branch !== '');
      await this.#forEachBranch(tree, branches, (found) => this.#buildNode(tree, found, theRest));
      await this.#buildRoot(tree, theRest);
    }
  }

  async #suspectAllIfStoresChanged(): Promise<void> {
    const { log, forest, stores } = this.#engine.host;
    const stamps = await surprisingStamps(this.#engine);
    if (stamps.size === 0) return;
    // Rows that the log has never heard of must be looked at too, in case their branch is gone.
    const strangers: BranchRef[] = [];
    for (const name of stamps.keys()) {
      for await (const ref of stores.get(name)!.branches()) if (!log.record(ref)) strangers.push(ref);
    }
    log.atomically(() => {
      forest.suspectAll();
      for (const ref of strangers) forest.suspect(ref, 'unsettled');
      for (const [name, stamp] of stamps) log.saveStamp(name, stamp);
    });
  }

  async #buildTree(selection: TreeSelection, pass: Pass): Promise<TreeBuild | undefined> {
    const { forest } = this.#engine.host;
    const { force, report, signal } = this.#request;
    let tree: TreeBuild;
    let branches: string[];
    signal.throwIfAborted();
    try {
      const root = await forest.open(rootRef(selection.tree));
      const rulesKey = rulesKeyOf(this.#engine, root);
      tree = { tree: selection.tree, root, rulesKey, waiting: [], whole: !selection.branches };
      branches = (await branchesToVisit(forest, selection, force ? null : rulesKey)).map(
        ({ branch }) => branch,
      );
    } catch (error) {
      report({ kind: 'unreadable', ref: rootRef(selection.tree), error });
      return undefined;
    }

    let done = 0;
    await this.#forEachBranch(tree, branches, async (found) => {
      if (!this.#takeOn(found)) {
        tree.whole = false;
        return 'stop';
      }
      await this.#buildNode(tree, found, pass);
      for (const change of changesTo(found)) report({ kind: 'changed', ref: found.node.ref, change });
      report({ kind: 'branches', tree: tree.tree, done: ++done, total: branches.length });
      return undefined;
    });
    await this.#buildRoot(tree, pass);
    return tree;
  }

  async #forEachBranch(
    tree: TreeBuild,
    branches: readonly string[],
    visit: (found: Found) => Promise<'stop' | void>,
  ): Promise<void> {
    const { host } = this.#engine;
    const { jobs, signal, report } = this.#request;
    let stopped = false;
    await forEachConcurrently(branches, jobs * BRANCHES_PER_JOB, async (branch) => {
      if (stopped) return;
      await host.breathe();
      signal.throwIfAborted();
      const ref = { tree: tree.tree, branch };
      const found = await findBranch(this.#engine, ref, tree.root).catch((error: unknown) => ({ error }));
      signal.throwIfAborted();
      if (!found) return this.#committer.add(goneNode(host, ref));
      if ('error' in found) {
        tree.whole = false;
        host.log.atomically(() => host.forest.suspect(ref, 'failed'));
        return report({ kind: 'unreadable', ref, error: found.error });
      }
      if ((await visit(found)) === 'stop') stopped = true;
    });
    await this.#committer.flush();
  }

  #takeOn(found: Found): boolean {
    if (this.#allowance === Infinity || planNode(this.#engine, found, this.#policy).steps.length === 0)
      return true;
    this.cutShort ||= this.#allowance-- <= 0;
    return !this.cutShort;
  }

  async #buildNode(tree: TreeBuild, found: Found, pass: Pass): Promise<void> {
    const { ref } = found.node;
    const build = new NodeBuild(pass, found);
    const finished = await build.run(tree.rulesKey);
    const waiting = [...build.waiting].filter(([rule]) => this.#policy.mayRun(rule));
    if (waiting.length > 0) tree.waiting.push(ref.branch);
    for (const [rule, weight] of waiting) {
      this.#deferredWork.set(rule, { done: 0, total: (this.#deferredWork.get(rule)?.total ?? 0) + weight });
    }
    if (ref.branch === '' && finished.record?.held.length === 0) this.#currentRoots.add(ref.tree);
    await this.#committer.add(finished);
  }

  async #buildRoot(tree: TreeBuild, pass: Pass): Promise<void> {
    if (!tree.whole) return;
    if (tree.root) await this.#buildNode(tree, findRoot(this.#engine, tree.root), pass);
    else await this.#committer.add(goneNode(this.#engine.host, rootRef(tree.tree)));
    await this.#committer.flush();
  }

  #advanceDeferred(rule: Rule, count: number): void {
    const work = this.#deferredWork.get(rule);
    if (!work) return;
    work.done += count;
    this.#request.report({
      kind: 'deferred',
      rule: rule.name,
      done: work.done,
      total: Math.max(work.done, work.total),
    });
  }

  async #scrub(): Promise<void> {
    const { log, results, stores } = this.#engine.host;
    const owed = log.scrubsOwed();
    if (owed.length === 0) return;
    this.#request.report({ kind: 'scrubbing' });
    log.atomically(() => owed.forEach((tree) => results.eraseHistory(rootRef(tree))));
    for (const store of stores.values()) await store.scrub();
    log.scrub();
    const mayHoldMore = (tree: string): boolean =>
      !this.#currentRoots.has(tree) && (log.record(rootRef(tree))?.steps.length ?? 0) > 0;
    log.atomically(() => owed.forEach((tree) => log.oweScrub(tree, mayHoldMore(tree))));
  }
}

/** `cutShort` says that the limit left work undone. Everything else is told through `report`. */
export async function build(engine: Engine, request: BuildRequest): Promise<{ cutShort: boolean }> {
  const running = new Build(engine, request);
  await running.run();
  return { cutShort: running.cutShort };
}
