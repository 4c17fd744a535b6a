// Predicts a whole build from what is on disk, and changes nothing.

import { findRoot } from './across-branches.ts';
import { breaksSeal, type EnteredTree, enterTree } from './enter-tree.ts';
import { changedSources, findBranch, changedStoreStamps } from './find.ts';
import { UNKNOWN } from './ingredients.ts';
import { type NodePlan, planNode, type PlannedStep } from './plan-node.ts';
import { FAILED, type Summary, UNDONE } from './records.ts';
import { type Request, type TreeSelection, treesToVisit } from './request.ts';
import { type Node, rootRef } from './runtime.ts';
import type { Engine, FoundNode } from './staleness.ts';
import type { BranchRef } from './store.ts';

/** The plan for a node whose record may be out of date. Nodes that are known to be up to date get no plan. */
export type PlannedNode = { readonly ref: BranchRef; readonly logged: Summary | undefined } & (
  | ({ readonly kind: 'present' } & Pick<NodePlan, 'steps' | 'summary' | 'inputsOf'>)
  | { readonly kind: 'gone' }
  | { readonly kind: 'breaks-seal' }
  | { readonly kind: 'unreadable'; readonly error: unknown }
);

/** How the branches planned so far will change what the root's rules receive. */
class EffectOnRoot {
  /** True if a branch may hold up the root's steps. */
  mayWait = false;
  #membershipChanges = false;
  readonly #changedSources = new Set<string>();
  readonly #rulesThatMayChange = new Set<string>();

  noteGone(wasLive: boolean): void {
    this.#membershipChanges ||= wasLive;
  }

  note({ node, last }: FoundNode, { mayChange, mayWait }: NodePlan): void {
    this.mayWait ||= mayWait;
    this.#membershipChanges ||= node.retired !== (last?.retired ?? true);
    if (!last || node.retired) return;
    for (const name of changedSources(node, last)) this.#changedSources.add(name);
    for (const name of mayChange) this.#rulesThatMayChange.add(name);
    if (node.leaves.length !== last.leaves.length)
      for (const step of last.steps) this.#rulesThatMayChange.add(step.rule);
  }

  /**
   * Predicts the digest of one of the root's inputs. A change is certain only if the root was up to date, because
   * otherwise the change may be undoing an earlier one.
   */
  digestAfter(name: string, logged: string, rootWasCurrent: boolean): string {
    const changes = this.#membershipChanges || this.#changedSources.has(name);
    if (changes && rootWasCurrent) return 'different';
    return changes || this.#rulesThatMayChange.has(name) || logged === UNDONE || logged === FAILED
      ? UNKNOWN
      : logged;
  }
}

async function planBranch(
  engine: Engine,
  ref: BranchRef,
  { root, policy }: EnteredTree,
  effect: EffectOnRoot,
): Promise<PlannedNode> {
  const found = await findBranch(engine, ref, root).catch((error: unknown) => ({ error }));
  const last = found && 'last' in found ? found.last : engine.runtime.log.record(ref);
  const known = { ref, logged: last?.summary };
  if (found && 'error' in found) return { kind: 'unreadable', ...known, error: found.error };
  if (breaksSeal(policy, found?.node, last)) return { kind: 'breaks-seal', ...known };
  if (!found) {
    effect.noteGone(last?.retired === false);
    return { kind: 'gone', ...known };
  }
  const planned = planNode(engine, found, policy);
  effect.note(found, planned);
  const { steps, summary, inputsOf } = planned;
  return { kind: 'present', ...known, steps, summary, inputsOf };
}

function planRoot(engine: Engine, root: Node, { policy }: EnteredTree, effect: EffectOnRoot): PlannedNode {
  const { log } = engine.runtime;
  const last = log.record(root.ref);
  const wasCurrent = last?.revision === log.revision(root.ref.tree) && last.undone.length === 0;
  const found = findRoot(engine, root, (name, logged) => effect.digestAfter(name, logged, wasCurrent));
  const planned = planNode(engine, found, policy);
  const steps = planned.steps.map((step): PlannedStep =>
    effect.mayWait ? { ...step, certainty: 'may' } : step,
  );
  const { summary, inputsOf } = planned;
  return { kind: 'present', ref: root.ref, logged: last?.summary, steps, summary, inputsOf };
}

async function* planTree(
  engine: Engine,
  { tree, branches }: TreeSelection,
  entered: EnteredTree,
  branchLimit: { left: number },
): AsyncGenerator<PlannedNode> {
  const effect = new EffectOnRoot();
  let whole = !branches;
  for (const branch of entered.branches) {
    await engine.runtime.yieldToEventLoop();
    const planned = await planBranch(engine, { tree, branch }, entered, effect);
    if (planned.kind === 'present' && planned.steps.length > 0 && --branchLimit.left < 0) return;
    whole &&= planned.kind === 'present' || planned.kind === 'gone';
    yield planned;
  }
  if (entered.root && whole) yield planRoot(engine, entered.root, entered, effect);
}

export async function* plan(engine: Engine, request: Request): AsyncGenerator<PlannedNode> {
  const storesChanged = (await changedStoreStamps(engine)).size > 0;
  const branchLimit = { left: request.limit ?? Infinity };
  for (const selection of treesToVisit(request, engine.runtime.log)) {
    const entered = await enterTree(engine, request, selection, { storesChanged, listsWaiting: true }).catch(
      (error: unknown) => ({
        error,
      }),
    );
    if (entered && 'error' in entered)
      yield { kind: 'unreadable', ref: rootRef(selection.tree), logged: undefined, ...entered };
    else if (entered) yield* planTree(engine, selection, entered, branchLimit);
  }
}
