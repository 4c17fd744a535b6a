// Builds one tree: the branches that may be stale, a few at a time, and then the root.

import { findRoot } from './across-branches.ts';
import { buildNode } from './build-node.ts';
import { type Committer, goneNode } from './committer.ts';
import { forEachConcurrently, Slots } from './concurrency.ts';
import { breaksSeal, type EnteredTree } from './enter-tree.ts';
import { changedSources, changesTo, findBranch } from './find.ts';
import { planNode } from './plan-node.ts';
import type { NodeRecord } from './records.ts';
import type { BuildRequest, TreeSelection } from './request.ts';
import { isSlow, type Rule } from './rule.ts';
import { rootRef } from './runtime.ts';
import { frozenAfter } from './seals.ts';
import type { FoundNode, Policy } from './staleness.ts';
import type { Pass } from './step-runner.ts';
import type { BranchRef } from './store.ts';

// This many open branches keep quick steps running while other steps wait for a process or a thread.
const BRANCHES_PER_JOB = 32;

/** What the trees of one build share. */
export interface BuildContext extends Omit<Pass, keyof Policy> {
  readonly request: BuildRequest;
  readonly committer: Committer;
  /** How many more of the branches that need work may be built. Negative once the limit has excluded a branch. */
  readonly branchLimit: { left: number };
  /** The parts that `onOutdated` has counted, by the rule's name. */
  readonly outdated: ReadonlyMap<string, number>;
  readonly onWaiting: (rule: Rule, weight: number) => void;
}

export class TreeBuild {
  readonly tree: string;
  /** True if the root's steps are up to date, and so hold nothing from a retired branch. */
  rootIsCurrent = false;
  /** True if the request's `leave` excluded a branch. */
  excludedSome = false;
  readonly #context: BuildContext;
  readonly #entered: Omit<EnteredTree, 'branches'>;
  /** The branches with slow steps for the second pass. An empty name stands for the root. */
  #waiting: string[] = [];
  /** The rules with a step that this build will leave unfinished. */
  readonly #unfinishedRules = new Set<string>();
  /** True while no branch has been left out. The root is built only then, because its rules must see every branch. */
  #hasEveryBranch: boolean;

  constructor(
    context: BuildContext,
    { tree, branches }: TreeSelection,
    { policy, root, rulesKey }: EnteredTree,
  ) {
    this.tree = tree;
    this.#context = context;
    // The list of branches is not kept: every tree stays in memory until the build ends, and the names would add up.
    this.#entered = { policy, root, rulesKey };
    this.#hasEveryBranch = !branches;
  }

  async runQuickRules(branches: readonly string[]): Promise<void> {
    const { engine, request } = this.#context;
    const { policy, root } = this.#entered;
    const { log } = engine.runtime;
    const { frozen } = policy;
    // This is saved first, so that the next build enters the sealed tree again if this build dies.
    if (frozen) log.atomically(() => log.saveFrozen(this.tree, { ...frozen, unfinished: true }));

    const lastRoot = log.record(rootRef(this.tree));
    const changed = root && lastRoot ? [...changedSources(root, lastRoot)] : [];
    if (changed.some((name) => root?.sources.has(name)))
      request.report({ kind: 'root-changed', tree: this.tree });

    const pass: Pass = {
      ...this.#context,
      ...policy,
      mayRun: (rule) => !isSlow(rule) && policy.mayRun(rule),
    };
    let done = 0;
    await this.#forEachBranch(branches, async (found) => {
      if (!this.#countTowardsLimit(found)) return;
      await this.#buildNode(found, pass);
      for (const change of changesTo(found)) request.report({ kind: 'changed', ref: found.node.ref, change });
      request.report({ kind: 'branches', tree: this.tree, done: ++done, total: branches.length });
    });
    await this.#buildRoot(pass);
  }

  async runSlowRules(): Promise<void> {
    const { policy } = this.#entered;
    const { engine } = this.#context;
    const passFor = (last: NodeRecord | undefined): Pass => ({
      ...this.#context,
      mayRun: policy.mayRun,
      // The first pass has forced every quick rule, except those that had to wait for a slow one.
      forces: (rule) => policy.forces(rule) && (isSlow(rule) || last?.undone.includes(rule.name) === true),
      // A seal still holds back a changed slow rule, unless the first pass left one of its steps waiting.
      isPinned: (rule) =>
        policy.isPinned(rule) &&
        !last?.steps.some((step) => step.rule === rule.name && step.outcome === 'waiting'),
    });
    if (this.#waiting.length > 0) {
      const branches = this.#waiting.filter((branch) => branch !== '');
      this.#waiting = [];
      // A rule that batches the work of many branches needs that many branches open at once.
      const minConcurrency = Math.max(
        0,
        ...engine.rules.ordered.map((rule) => (isSlow(rule) && rule.concurrency) || 0),
      );
      const visit = (found: FoundNode): Promise<void> => this.#buildNode(found, passFor(found.last));
      await this.#forEachBranch(branches, visit, { appliesLimit: false, minConcurrency });
      await this.#buildRoot(passFor(engine.runtime.log.record(rootRef(this.tree))));
    }
    if (policy.seal === undefined || !this.#hasEveryBranch) return;
    const frozen = frozenAfter(engine, policy.seal, policy, this.#unfinishedRules);
    engine.runtime.log.atomically(() => engine.runtime.log.saveFrozen(this.tree, frozen));
  }

  async #forEachBranch(
    branches: readonly string[],
    visit: (found: FoundNode) => Promise<void>,
    { appliesLimit = true, minConcurrency = 0 } = {},
  ): Promise<void> {
    const { engine, request, committer, branchLimit, signal } = this.#context;
    // Under a limit, branches are opened one at a time. Otherwise the quickest to open would use up the limit, and
    // not the first in order.
    const opening = new Slots(branchLimit.left === Infinity ? Infinity : 1);
    const concurrency = Math.max(minConcurrency, request.jobs * BRANCHES_PER_JOB);
    await forEachConcurrently(branches, concurrency, async (branch) => {
      const ref = { tree: this.tree, branch };
      const isExcluded = request.leave?.(ref) === true;
      this.excludedSome ||= isExcluded;
      if (isExcluded || (appliesLimit && branchLimit.left < 0)) {
        this.#hasEveryBranch = false;
        return;
      }
      const found = await opening.hold(async () => {
        await engine.runtime.yieldToEventLoop();
        signal.throwIfAborted();
        return findBranch(engine, ref, this.#entered.root).catch((error: unknown) => ({ error }));
      });
      signal.throwIfAborted();
      if (found && 'error' in found) return this.#reportUnreadable(ref, found.error);
      if (
        !breaksSeal(this.#entered.policy, found?.node, found ? found.last : engine.runtime.log.record(ref))
      ) {
        return found ? visit(found) : committer.add(goneNode(engine.runtime, ref));
      }
      this.#hasEveryBranch = false;
      request.report({ kind: 'breaks-seal', ref });
    });
    await committer.flush();
  }

  #reportUnreadable(ref: BranchRef, error: unknown): void {
    const { log, forest } = this.#context.engine.runtime;
    this.#hasEveryBranch = false;
    this.#context.request.report({ kind: 'unreadable', ref, error });
    if (ref.branch !== '') log.atomically(() => forest.suspect(ref, 'failed'));
  }

  /** Counts the branch against the limit if it needs work. Returns false if the limit excludes it. */
  #countTowardsLimit(found: FoundNode): boolean {
    const { engine, branchLimit } = this.#context;
    if (branchLimit.left === Infinity || planNode(engine, found, this.#entered.policy).steps.length === 0)
      return true;
    const isAllowed = --branchLimit.left >= 0;
    this.#hasEveryBranch &&= isAllowed;
    return isAllowed;
  }

  async #buildNode(found: FoundNode, pass: Pass): Promise<void> {
    const { committer, signal, onWaiting } = this.#context;
    const { policy, rulesKey } = this.#entered;
    const { ref } = found.node;
    const built = await buildNode(pass, found, rulesKey).catch((error: unknown) => {
      signal.throwIfAborted();
      this.#reportUnreadable(ref, error);
    });
    if (!built) return;

    const { undone, failed } = built.record;
    const forSecondPass = [...built.waiting].filter(([rule]) => !pass.mayRun(rule) && policy.mayRun(rule));
    for (const [rule, weight] of forSecondPass) onWaiting(rule, weight);
    if (forSecondPass.length > 0) this.#waiting.push(ref.branch);
    // The second pass runs a node's unfinished steps again, with real values in place of stand-ins, so only its
    // failures count. If the second pass builds any node, it also builds the root again.
    const isFinal = forSecondPass.length === 0 && (ref.branch !== '' || this.#waiting.length === 0);
    if (isFinal) {
      built.thrown.forEach(pass.onStep);
      for (const name of [...undone, ...failed]) this.#unfinishedRules.add(name);
      for (const { name } of built.waiting.keys()) this.#unfinishedRules.add(name);
    }
    if (ref.branch === '') this.rootIsCurrent = undone.length === 0;
    await committer.add(built);
  }

  async #buildRoot(pass: Pass): Promise<void> {
    const { engine, committer } = this.#context;
    const { root } = this.#entered;
    if (!this.#hasEveryBranch) return;
    if (root) await this.#buildNode(findRoot(engine, root), pass);
    else await committer.add(goneNode(engine.runtime, rootRef(this.tree)));
    await committer.flush();
  }
}
