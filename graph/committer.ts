// Commits finished nodes in batches: their rows first, and the log last.

import { type NodeRecord, partsOf } from './records.ts';
import type { Runtime } from './runtime.ts';
import type { BranchRef, RowChange } from './store.ts';

export interface FinishedNode {
  readonly ref: BranchRef;
  /** Undefined if the node has been deleted. */
  readonly record: NodeRecord | undefined;
  readonly last: NodeRecord | undefined;
  /** New encoded values for the log, by digest. */
  readonly values: ReadonlyMap<string, string>;
  /** The change to the node's rows, by the store's name. */
  readonly rows: ReadonlyMap<string, RowChange<unknown>>;
  readonly bytes: number;
  /** True if the node was retired after its contents had been stored, so that they must be erased. */
  readonly mustScrub: boolean;
  /** Updates the stat cache. It is called in the same transaction that saves the record. */
  readonly remember: () => void;
}

// A transaction for each node would take longer than building the node. These limits bound how much work a crash
// can lose, and how much is held in memory.
const BATCH_NODES = 500;
const BATCH_BYTES = 16 << 20;
const BATCH_DELAY_MS = 500;

export class Committer {
  readonly #runtime: Runtime;
  #batch: FinishedNode[] = [];
  #bytes = 0;
  #cancelTimer: (() => void) | undefined;
  /** The latest commit. Once a commit has failed, every later commit fails with the same error. */
  #committed: Promise<void> = Promise.resolve();

  constructor(runtime: Runtime) {
    this.#runtime = runtime;
  }

  async add(finished: FinishedNode): Promise<void> {
    this.#batch.push(finished);
    this.#bytes += finished.bytes;
    if (this.#batch.length >= BATCH_NODES || this.#bytes >= BATCH_BYTES) return this.flush();
    // A failure here is thrown by the next add or flush.
    this.#cancelTimer ??= this.#runtime.after(BATCH_DELAY_MS, () => void this.flush().catch(() => {}));
    return this.#committed;
  }

  flush(): Promise<void> {
    const batch = this.#batch;
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    this.#batch = [];
    this.#bytes = 0;
    if (batch.length > 0) this.#committed = this.#committed.then(() => this.#commit(batch));
    return this.#committed;
  }

  async #commit(batch: readonly FinishedNode[]): Promise<void> {
    const { log, stores } = this.#runtime;
    // The scrub is recorded before the rows are removed, so that it still happens after a crash.
    const retired = batch.filter((finished) => finished.mustScrub);
    if (retired.length > 0)
      log.atomically(() => retired.forEach(({ ref }) => log.setScrubPending(ref.tree, true)));

    const stamps = new Map<string, string>();
    for (const [name, store] of stores) {
      const changes = batch.flatMap(({ rows }) => rows.get(name) ?? []);
      if (changes.length > 0) stamps.set(name, await store.apply(changes));
    }
    log.atomically(() => {
      for (const finished of batch) this.#log(finished);
      for (const [name, stamp] of stamps) log.saveStamp(name, stamp);
    });
  }

  #log({ ref, record, last, values, mustScrub, remember }: FinishedNode): void {
    const { log, results } = this.#runtime;
    log.save(ref, record, values);
    // A new branch uses only the results that it has just taken. A root may have results from before the log was lost.
    const isNewBranch = !last && ref.branch !== '' && record?.retired === false;
    if (!isNewBranch || mustScrub) results.setInUse(ref, partsOf(record));
    if (record?.retired || mustScrub) results.eraseHistory(ref);
    remember();
  }
}

/** Returns the commit that removes a deleted node from the log, the stores and the stat cache. */
export const goneNode = ({ log, stores, forest }: Runtime, ref: BranchRef): FinishedNode => ({
  ref,
  record: undefined,
  last: log.record(ref),
  values: new Map(),
  rows: new Map(ref.branch === '' ? [] : [...stores.keys()].map((store) => [store, ref])),
  bytes: 0,
  mustScrub: false,
  remember: () => forest.forget(ref),
});
