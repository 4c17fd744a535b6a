// Keeps what was derived from a workspace's stores between calls, for a program that stays open.
// Nothing is ever told of a change. Each call names the state that it reads, so another process's edit counts too.

import type { Layout } from './paths/layout.ts';

interface Entry<Value> {
  readonly revision: string;
  readonly value: Value;
}

/** Callers share a value, so they must not change what it says. It goes when its workspace does. */
export class Kept<Value> {
  readonly #workspaces = new WeakMap<Layout, Map<string, Entry<Value>>>();
  readonly #most: number;

  /** Beyond `most` names in one workspace, the name that was used longest ago is forgotten. */
  constructor(most: number) {
    this.#most = most;
  }

  /** `revision` must cover all that `derive` reads, and be read from the same snapshots. A failure is not kept. */
  of(layout: Layout, name: string, revision: string, derive: () => Value): Value {
    const entries = this.#workspaces.get(layout) ?? new Map<string, Entry<Value>>();
    this.#workspaces.set(layout, entries);
    const known = entries.get(name);
    entries.delete(name);
    const entry = known?.revision === revision ? known : { revision, value: derive() };
    entries.set(name, entry);
    if (entries.size > this.#most) entries.delete(entries.keys().next().value!);
    if (entry !== known && entry.value instanceof Promise)
      entry.value.catch(() => entries.get(name) === entry && entries.delete(name));
    return entry.value;
  }
}

/** People work on a few dockets at a time. */
export const MOST_DOCKETS_KEPT = 32;

/** This is 100 topics in each of those dockets. */
export const MOST_TOPICS_KEPT = 100 * MOST_DOCKETS_KEPT;
