// Opens a node, and gathers what the log and the stores hold for it.

import type { BranchChange } from './events.ts';
import type { NodeRecord } from './records.ts';
import type { Node, SourceInputs } from './runtime.ts';
import type { Engine, FoundNode, Policy } from './staleness.ts';
import { sourceDigests, stepsOf } from './steps.ts';
import type { BranchRef } from './store.ts';

const inheritedFrom = (root: Node | undefined): SourceInputs =>
  new Map([...(root?.sources ?? []), ...(root?.outside ?? [])]);

export async function findBranch(
  { runtime, rules }: Engine,
  ref: BranchRef,
  root: Node | undefined,
): Promise<FoundNode | undefined> {
  const node = await runtime.forest.open(ref);
  if (!node) return undefined;
  const stored = new Map<string, string | undefined>();
  for (const [name, store] of runtime.stores) stored.set(name, await store.digestOf(ref));
  return { node, last: runtime.log.record(ref), steps: stepsOf(node, inheritedFrom(root), rules), stored };
}

/** The stores outlast the log, so they can still tell that a branch was built before. */
const wasBuiltBefore = ({ last, stored }: FoundNode): boolean =>
  last !== undefined || [...stored.values()].some((digest) => digest !== undefined);

/** Returns the names of the source inputs that differ from the logged ones. */
export function changedSources(node: Node, last: NodeRecord): Set<string> {
  const [now, before] = [sourceDigests(node), last.sources].map(
    (list) => new Set(list.map((source) => source.join('/'))),
  );
  const differing = [...now!, ...before!].filter((source) => now!.has(source) !== before!.has(source));
  return new Set(differing.map((source) => source.slice(0, source.indexOf('/'))));
}

export function changesTo(found: FoundNode): BranchChange[] {
  const { node, last } = found;
  if (!wasBuiltBefore(found)) return node.retired ? ['added', 'retired'] : ['added'];
  if (!last) return [];
  if (node.retired && !last.retired) return ['retired'];
  return changedSources(node, last).size > 0 ? ['changed'] : [];
}

/** Returns a hash of everything outside a branch's own folder that the branch's steps depend on. */
export function rulesKeyOf({ runtime, rules }: Engine, root: Node | undefined, { isPinned }: Policy): string {
  const inherited = inheritedFrom(root);
  const described = rules.ordered
    .filter((rule) => rule.level !== 'root')
    .map((rule) => [
      [rule.name, rule.level, rule.deferred, isPinned(rule), rules.keepsValue(rule), rules.settings(rule)],
      rule.inputs.map((name) => [name, inherited.get(name)?.digest]),
    ]);
  return runtime.hash(JSON.stringify(described));
}

/** Returns the current stamp of each store that has changed since the log last recorded its stamp. */
export async function changedStoreStamps({ runtime }: Engine): Promise<Map<string, string>> {
  const stamps = new Map<string, string>();
  for (const [name, store] of runtime.stores) {
    const stamp = await store.stamp();
    if (stamp !== runtime.log.stamp(name)) stamps.set(name, stamp);
  }
  return stamps;
}
