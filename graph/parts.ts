// Answers a step's parts from stored results, and computes and stores the rest.

import { forEachConcurrently } from './concurrency.ts';
import { SETTINGS_OUTSIDE_PARTS } from './records.ts';
import { type Parts, PassingFault, type Rule } from './rule.ts';
import type { Engine } from './staleness.ts';
import type { BranchRef } from './store.ts';
import { decodeValue, describeSetting, encodeValue } from './values.ts';

/** Parts that some step is computing now. Each promise settles when that step has stored it or given up. */
export type PartsInFlight = Map<string, Promise<void>>;

export interface PartsOwner {
  readonly engine: Engine;
  readonly ref: BranchRef;
  readonly rule: Rule;
  readonly forced: boolean;
  readonly signal: AbortSignal;
  readonly inFlight: PartsInFlight;
  readonly onDone: (count: number) => void;
}

/** Trouble with the cache is not the rule's fault, and must not look as if the rule threw. */
function usingCache<T>(access: () => T): T {
  try {
    return access();
  } catch (cause) {
    throw new PassingFault(`the cache could not be used: ${String(cause)}`, { cause });
  }
}

/** The parts of one step. */
export class StepParts {
  readonly keys = new Set<string>();
  #computed = 0;
  readonly #owner: PartsOwner;

  constructor(owner: PartsOwner) {
    this.#owner = owner;
  }

  /** True when the step had parts and did none of the work itself. */
  get allReused(): boolean {
    return this.keys.size > 0 && this.#computed === 0;
  }

  async resolve<Item, Value>(parts: Parts<Item, Value>): Promise<Value[]> {
    const { engine, rule, inFlight } = this.#owner;
    const settings = engine.rules.settings(rule).filter(([name]) => !SETTINGS_OUTSIDE_PARTS.includes(name));
    // Where code is part of a rule's identity, it also tells apart two kinds of part that share their keys.
    const code = rule.code === undefined ? '' : parts.compute.toString();
    const prefix = JSON.stringify([rule.name, settings, code]);
    const keys = parts.items.map((item) => engine.host.secureHash(prefix + describeSetting(parts.key(item))));
    const wanted = new Map(keys.map((key, index) => [key, parts.items[index]!]));
    const values = new Map<string, string>();
    for (const key of keys) this.keys.add(key);

    // A part that another step is computing is waited for, and taken over if that step fails.
    while (values.size < wanted.size) {
      const unanswered = [...wanted.keys()].filter(
        (key) => !values.has(key) && !this.#reuse(key, parts, values),
      );
      const others = unanswered.flatMap((key) => inFlight.get(key) ?? []);
      const mine = unanswered.filter((key) => !inFlight.has(key));
      await this.#compute(mine, wanted, parts, values);
      await Promise.all(others);
    }
    return keys.map((key) => decodeValue(values.get(key)!) as Value);
  }

  #reuse<Value>(key: string, parts: Parts<unknown, Value>, values: Map<string, string>): boolean {
    const { engine, ref, forced, onDone } = this.#owner;
    const stored = usingCache(() => engine.host.results.take(key, ref, forced));
    if (stored === undefined || parts.reusable?.(decodeValue(stored) as Value) === false) return false;
    values.set(key, stored);
    onDone(1);
    return true;
  }

  async #compute<Item, Value>(
    keys: readonly string[],
    items: ReadonlyMap<string, Item>,
    parts: Parts<Item, Value>,
    values: Map<string, string>,
  ): Promise<void> {
    const { engine, ref, signal, inFlight, onDone } = this.#owner;
    const size = Math.max(1, parts.batchSize ?? 1);
    const batches = Array.from({ length: Math.ceil(keys.length / size) }, (_, index) =>
      keys.slice(index * size, (index + 1) * size),
    );
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    for (const key of keys) inFlight.set(key, released);

    try {
      await forEachConcurrently(batches, Math.max(1, parts.concurrency ?? 1), async (batch) => {
        signal.throwIfAborted();
        const computed = await parts.compute(batch.map((key) => items.get(key)!));
        if (computed.length !== batch.length) {
          throw new Error(`compute gave ${computed.length} values for ${batch.length} parts`);
        }
        const results = batch.map((key, index) => {
          const value = encodeValue(computed[index]);
          return { key, value, digest: engine.host.hash(value) };
        });
        usingCache(() => engine.host.results.put(results, ref));
        for (const { key, value } of results) values.set(key, value);
        this.#computed += batch.length;
        onDone(batch.length);
      });
    } finally {
      for (const key of keys) inFlight.delete(key);
      release();
    }
  }
}
