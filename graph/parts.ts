// Finds a step's parts among the local and shared results, and computes and stores the missing parts.

import { forEachConcurrently } from './concurrency.ts';
import type { SharedResults } from './executor.ts';
import { SETTINGS_OUTSIDE_PARTS, VERSION_SETTING } from './records.ts';
import { costOf, type Parts, TransientError, type Rule } from './rule.ts';
import type { ResultUser } from './runtime.ts';
import type { Engine } from './staleness.ts';
import type { BranchRef } from './store.ts';
import { decodeValue, describeSetting, encodeValue } from './values.ts';

/** The parts being computed now, by key. Each promise resolves when its step has stored the part or given up. */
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

/** Turns an error from the cache into a TransientError, so that it does not look as if the rule threw. */
function usingCache<T>(access: () => T): T {
  try {
    return access();
  } catch (cause) {
    throw new TransientError(`the cache could not be used: ${String(cause)}`, { cause });
  }
}

export function inBatches<Item>(items: readonly Item[], batchSize: number): Item[][] {
  const size = Math.max(1, batchSize);
  return Array.from({ length: Math.ceil(items.length / size) }, (_, index) =>
    items.slice(index * size, (index + 1) * size),
  );
}

/** Returns the key under which each item's value is stored. */
export function keysOfParts<Item>(engine: Engine, rule: Rule, parts: Parts<Item, unknown>): string[] {
  const settings = engine.rules
    .settings(rule)
    .filter(([name]) => !SETTINGS_OUTSIDE_PARTS.includes(name))
    .map(([name, leaf, digest]) => [
      name,
      leaf,
      name === VERSION_SETTING ? String(rule.partsVersion ?? digest) : digest,
    ]);
  // A rule may ask for two kinds of part with the same keys. If its code is tracked, `compute` tells them apart.
  const code = rule.code === undefined ? '' : parts.compute.toString();
  const prefix = JSON.stringify([rule.name, settings, code]);
  return parts.items.map((item) => engine.runtime.secureHash(prefix + describeSetting(parts.key(item))));
}

/** The parts of one step. */
export class StepParts {
  readonly keys = new Set<string>();
  #computed = 0;
  readonly #owner: PartsOwner;
  readonly #user: ResultUser;

  constructor(owner: PartsOwner) {
    this.#owner = owner;
    this.#user = { ...owner.ref, cost: costOf(owner.rule) };
  }

  /** True when the step had parts and did none of the work itself. */
  get allReused(): boolean {
    return this.keys.size > 0 && this.#computed === 0;
  }

  /** Returns a costly step's encoded value. If `run` asks for no parts, the whole value is stored under `key`. */
  async resolveWhole(key: string, run: () => Promise<string>): Promise<string> {
    const { engine, forced } = this.#owner;
    let encoded = usingCache(() => engine.runtime.results.take(key, this.#user, forced));
    if (encoded === undefined) {
      encoded = await run();
      if (this.keys.size > 0) return encoded;
      this.#store([{ key, value: encoded }], new Map());
      this.#computed++;
    }
    this.keys.add(key);
    return encoded;
  }

  async resolve<Item, Value>(parts: Parts<Item, Value>): Promise<Value[]> {
    const { engine, ref, rule, inFlight } = this.#owner;
    const keys = keysOfParts(engine, rule, parts);
    const wanted = new Map(keys.map((key, index) => [key, parts.items[index]!]));
    const values = new Map<string, string>();
    for (const key of keys) this.keys.add(key);

    // If another step is computing a part, this step waits for it, and takes over if that step fails.
    while (values.size < wanted.size) {
      const open = [...wanted.keys()].filter((key) => !values.has(key));
      const unanswered = open.filter((key) => !this.#reuse(key, parts, values));
      const reused = open.filter((key) => values.has(key)).map((key) => ({ key }));
      const computedByOthers = unanswered.flatMap((key) => inFlight.get(key) ?? []);
      const unclaimed = unanswered.filter((key) => !inFlight.has(key));
      await this.#compute(unclaimed, wanted, parts, values);
      await this.#sharedFor(parts)?.put(reused, ref);
      await Promise.all(computedByOthers);
    }
    return keys.map((key) => decodeValue(values.get(key)!) as Value);
  }

  #reuse<Value>(key: string, parts: Parts<unknown, Value>, values: Map<string, string>): boolean {
    const { engine, forced, onDone } = this.#owner;
    const stored = usingCache(() => engine.runtime.results.take(key, this.#user, forced));
    if (stored === undefined || !this.#isReusable(stored, parts)) return false;
    values.set(key, stored);
    onDone(1);
    return true;
  }

  #isReusable<Value>(encoded: string, parts: Parts<unknown, Value>): boolean {
    if (!parts.reusable && !parts.outdated) return true;
    const { engine, ref } = this.#owner;
    const value = decodeValue(encoded) as Value;
    if (parts.reusable?.(value) === false) return false;
    return !parts.outdated?.(value) || engine.runtime.forest.sealOf(ref.tree) !== undefined;
  }

  #sharedFor({ shareable }: Pick<Parts<unknown, never>, 'shareable'>): SharedResults | undefined {
    return shareable && this.#owner.engine.runtime.executor.shared;
  }

  #store(encoded: readonly { key: string; value: string }[], values: Map<string, string>): void {
    const { engine, onDone } = this.#owner;
    const results = encoded.map(({ key, value }) => ({ key, value, digest: engine.runtime.hash(value) }));
    usingCache(() => engine.runtime.results.put(results, this.#user));
    for (const { key, value } of results) values.set(key, value);
    onDone(results.length);
  }

  /** Stores the values that other machines have shared. Returns the keys that are still missing. */
  async #takeShared<Value>(
    keys: readonly string[],
    parts: Parts<unknown, Value>,
    values: Map<string, string>,
  ): Promise<readonly string[]> {
    const { ref, forced, signal } = this.#owner;
    const shared = this.#sharedFor(parts);
    if (!shared || forced) return keys;
    const found = [...(await shared.take(keys, ref))]
      .map(([key, value]) => ({ key, value }))
      .filter(({ value }) => this.#isReusable(value, parts));
    signal.throwIfAborted();
    if (found.length > 0) this.#store(found, values);
    return keys.filter((key) => !values.has(key));
  }

  async #compute<Item, Value>(
    keys: readonly string[],
    items: ReadonlyMap<string, Item>,
    parts: Parts<Item, Value>,
    values: Map<string, string>,
  ): Promise<void> {
    if (keys.length === 0) return;
    const { ref, signal, inFlight } = this.#owner;
    let release!: () => void;
    const released = new Promise<void>((resolve) => (release = resolve));
    for (const key of keys) inFlight.set(key, released);

    try {
      const batches = inBatches(await this.#takeShared(keys, parts, values), parts.batchSize ?? 1);
      const concurrency = Math.min(batches.length, Math.max(1, parts.concurrency ?? 1));
      await forEachConcurrently(batches, concurrency, async (batch) => {
        signal.throwIfAborted();
        const computed = await parts.compute(batch.map((key) => items.get(key)!));
        if (computed.length !== batch.length) {
          throw new Error(`compute returned ${computed.length} values for ${batch.length} parts`);
        }
        const results = batch.map((key, index) => ({ key, value: encodeValue(computed[index]) }));
        this.#store(results, values);
        this.#computed += batch.length;
        await this.#sharedFor(parts)?.put(
          results.filter((_, index) => parts.shareable?.(computed[index]!)),
          ref,
        );
      });
    } finally {
      for (const key of keys) inFlight.delete(key);
      release();
    }
  }
}
