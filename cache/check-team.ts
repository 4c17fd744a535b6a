// Shares the checking of a tree's shards between this thread and helpers.

import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type CheckOrder, checkShards, type ShardReport } from './check-shard.ts';
import type { ShardTable } from './shard-table.ts';

// A thread takes about as long to start as two shards take to check.
const SHARDS_PER_THREAD = 2;
// Past this many, threads mostly wait for each other in the kernel.
const MOST_THREADS = 6;

export interface TeamOptions {
  readonly databasePath: string;
  /** The compiled `check-thread.ts`. */
  readonly threadScript: string;
  readonly threads: number;
}

export class CheckTeam {
  readonly #table: ShardTable;
  readonly #options: TeamOptions;
  readonly #helpers = new Set<Worker>();
  #onReport: (report: ShardReport) => void = () => {};
  #onHelperLost: () => void = () => {};

  constructor(table: ShardTable, options: TeamOptions) {
    this.#table = table;
    this.#options = options;
  }

  #hire(shardCount: number): void {
    const { databasePath, threadScript, threads } = this.#options;
    const wanted = Math.min(threads, MOST_THREADS, Math.floor(shardCount / SHARDS_PER_THREAD)) - 1;
    while (this.#helpers.size < wanted) {
      const helper = new Worker(threadScript, { workerData: databasePath, execArgv: [] });
      helper.on('message', (report: ShardReport) => this.#onReport(report));
      // The shards of a helper that fails are checked here instead, which meets the error if it is real.
      helper.on('error', () => {});
      helper.on('exit', () => {
        this.#helpers.delete(helper);
        this.#onHelperLost();
      });
      this.#helpers.add(helper);
    }
  }

  /** Helpers see only what is committed. */
  async check(order: Omit<CheckOrder, 'claimed'>, onReport: (report: ShardReport) => void): Promise<void> {
    const unreported = new Set(order.shards);
    const orderFor = (shards: Iterable<number>): CheckOrder => ({
      ...order,
      shards: [...shards],
      claimed: new Int32Array(new SharedArrayBuffer(4)),
    });
    const reports: ShardReport[] = [];
    const helpersAreDone = new Promise<void>((resolve) => {
      this.#onHelperLost = resolve;
      this.#onReport = (report) => {
        if (unreported.delete(report.number)) reports.push(report);
        if (unreported.size === 0) resolve();
      };
    });
    const work = async (claimable: CheckOrder): Promise<void> => {
      for (const report of checkShards(this.#table, claimable)) {
        this.#onReport(report);
        await setImmediate();
        reports.splice(0).forEach(onReport);
      }
    };

    const shared = orderFor(order.shards);
    // Without the same rules there is nothing to stat.
    if (order.rulesKey !== null) this.#hire(order.shards.length);
    for (const helper of this.#helpers) helper.postMessage(shared);
    await work(shared);
    if (unreported.size > 0) await helpersAreDone;
    const helpersFailed = unreported.size > 0;
    if (helpersFailed) await this.close();
    await work(orderFor(unreported));
    reports.forEach(onReport);
  }

  async close(): Promise<void> {
    const exits = Array.from(this.#helpers, (helper) => {
      helper.postMessage('close');
      return once(helper, 'exit').catch(() => {});
    });
    await Promise.all(exits);
  }
}
