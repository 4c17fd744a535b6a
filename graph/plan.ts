// Foresees a whole build from what is on disk, and changes nothing.

import { FAILED, findRoot, HELD } from './across-branches.ts';
import { changedSources, findBranch, rulesKeyOf, surprisingStamps } from './find.ts';
import { type Node, rootRef, type Suspect } from './host.ts';
import { UNKNOWN } from './ingredients.ts';
import { type NodePlan, planNode, type PlannedStep } from './plan-node.ts';
import type { Summary } from './records.ts';
import { branchesToVisit, policyOf, type Request, type TreeSelection, treesToVisit } from './request.ts';
import type { Engine, Found, Policy } from './staleness.ts';
import type { BranchRef } from './store.ts';

/** One node that the log may be wrong about. Nodes that are known to be current are not mentioned. */
export type Foresight = { readonly ref: BranchRef; readonly logged: Summary | undefined } & (
  | { readonly kind: 'present'; readonly steps: readonly PlannedStep[]; readonly summary: Summary }
  | { readonly kind: 'gone' }
  | { readonly kind: 'unreadable'; readonly error: unknown }
);

/** How the branches planned so far will change what the root's rules receive. */
class EffectOnRoot {
  #membershipChanges = false;
  readonly #changedSources = new Set<string>();
  readonly #unsureRules = new Set<string>();

  noteGone(wasLive: boolean): void {
    this.#membershipChanges ||= wasLive;
  }

  note({ node, last }: Found, { unsure }: NodePlan): void {
    this.#membershipChanges ||= node.retired !== (last?.retired ?? true);
    if (!last || node.retired) return;
    for (const name of changedSources(node, last)) this.#changedSources.add(name);
    for (const name of unsure) this.#unsureRules.add(name);
    if (node.leaves.length !== last.leaves.length)
      for (const step of last.steps) this.#unsureRules.add(step.rule);
  }

  /** A change is certain only if the root was current: otherwise it may be undoing an earlier one. */
  digestAfter(name: string, logged: string, rootWasCurrent: boolean): string {
    const changes = this.#membershipChanges || this.#changedSources.has(name);
    if (changes && rootWasCurrent) return 'different';
    return changes || this.#unsureRules.has(name) || logged === HELD || logged === FAILED ? UNKNOWN : logged;
  }
}

class Planner {
  readonly #engine: Engine;
  readonly #policy: Policy;
  readonly #suspectsAll: boolean;
  #allowance: number;

  constructor(engine: Engine, request: Request, storesSurprise: boolean) {
    this.#engine = engine;
    this.#policy = policyOf(request, engine.rules);
    this.#suspectsAll = storesSurprise || request.force === true;
    this.#allowance = request.limit ?? Infinity;
  }

  async *tree(selection: TreeSelection): AsyncGenerator<Foresight> {
    const { host } = this.#engine;
    const { tree } = selection;
    let root: Node | undefined;
    let suspects: readonly Suspect[];
    try {
      root = await host.forest.open(rootRef(tree));
      suspects = await branchesToVisit(
        host.forest,
        selection,
        this.#suspectsAll ? null : rulesKeyOf(this.#engine, root),
      );
    } catch (error) {
      return yield { kind: 'unreadable', ref: rootRef(tree), logged: undefined, error };
    }
    const effect = new EffectOnRoot();
    let allReadable = true;

    for (const { branch } of suspects) {
      await host.breathe();
      const foresight = await this.#branch({ tree, branch }, root, effect);
      if (foresight.kind === 'present' && foresight.steps.length > 0 && this.#allowance-- <= 0) return;
      allReadable &&= foresight.kind !== 'unreadable';
      yield foresight;
    }
    if (root && allReadable && !selection.branches) yield this.#root(root, effect);
  }

  async #branch(ref: BranchRef, root: Node | undefined, effect: EffectOnRoot): Promise<Foresight> {
    const { log } = this.#engine.host;
    let found: Found | undefined;
    try {
      found = await findBranch(this.#engine, ref, root);
    } catch (error) {
      return { kind: 'unreadable', ref, logged: log.record(ref)?.summary, error };
    }
    if (!found) {
      const last = log.record(ref);
      effect.noteGone(last?.retired === false);
      return { kind: 'gone', ref, logged: last?.summary };
    }
    const planned = planNode(this.#engine, found, this.#policy);
    effect.note(found, planned);
    return {
      kind: 'present',
      ref,
      logged: found.last?.summary,
      steps: planned.steps,
      summary: planned.summary,
    };
  }

  #root(root: Node, effect: EffectOnRoot): Foresight {
    const { log } = this.#engine.host;
    const last = log.record(root.ref);
    const wasCurrent = last?.revision === log.revision(root.ref.tree) && last.held.length === 0;
    const found = findRoot(this.#engine, root, (name, logged) =>
      effect.digestAfter(name, logged, wasCurrent),
    );
    const { steps, summary } = planNode(this.#engine, found, this.#policy);
    return { kind: 'present', ref: root.ref, logged: last?.summary, steps, summary };
  }
}

export async function* plan(engine: Engine, request: Request): AsyncGenerator<Foresight> {
  const planner = new Planner(engine, request, (await surprisingStamps(engine)).size > 0);
  for (const selection of treesToVisit(request, engine.host.log)) yield* planner.tree(selection);
}
