// Divides the checking of a tree's shards between this thread and a pool of worker threads.

import { once } from 'node:events';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { type CheckRequest, checkShards, type ShardReport } from './check-shard.ts';
import type { ShardTable } from './shard-table.ts';

// A thread takes about as long to start as two shards take to check.
const SHARDS_PER_THREAD = 2;
// Past this many, threads mostly wait for each other in the kernel.
const MAX_THREADS = 6;

export interface PoolOptions {
  readonly databasePath: string;
  /** The compiled `check-thread.ts`. */
  readonly threadScript: string;
  readonly threads: number;
}

export class CheckPool {
  readonly #table: ShardTable;
  readonly #options: PoolOptions;
  readonly #workers = new Set<Worker>();
  #onReport: (report: ShardReport) => void = () => {};
  #onWorkerExit: () => void = () => {};

  constructor(table: ShardTable, options: PoolOptions) {
    this.#table = table;
    this.#options = options;
  }

  #startWorkers(shardCount: number): void {
    const { databasePath, threadScript, threads } = this.#options;
    const wanted = Math.min(threads, MAX_THREADS, Math.floor(shardCount / SHARDS_PER_THREAD)) - 1;
    while (this.#workers.size < wanted) {
      const worker = new Worker(threadScript, { workerData: databasePath, execArgv: [] });
      worker.on('message', (report: ShardReport) => this.#onReport(report));
      // If a worker fails, this thread checks its shards, and meets the same error if the error is real.
      worker.on('error', () => {});
      worker.on('exit', () => {
        this.#workers.delete(worker);
        this.#onWorkerExit();
      });
      this.#workers.add(worker);
    }
  }

  /** Workers read the shards through their own connections, so the caller must commit first. */
  async check(
    request: Omit<CheckRequest, 'claimed'>,
    onReport: (report: ShardReport) => void,
  ): Promise<void> {
    const unreported = new Set(request.shards);
    const requestFor = (shards: Iterable<number>): CheckRequest => ({
      ...request,
      shards: [...shards],
      claimed: new Int32Array(new SharedArrayBuffer(4)),
    });
    const reports: ShardReport[] = [];
    const workersAreDone = new Promise<void>((resolve) => {
      this.#onWorkerExit = resolve;
      this.#onReport = (report) => {
        if (unreported.delete(report.number)) reports.push(report);
        if (unreported.size === 0) resolve();
      };
    });
    const work = async (claimable: CheckRequest): Promise<void> => {
      for (const report of checkShards(this.#table, claimable)) {
        this.#onReport(report);
        await setImmediate();
        reports.splice(0).forEach(onReport);
      }
    };

    const shared = requestFor(request.shards);
    this.#startWorkers(request.shards.length);
    for (const worker of this.#workers) worker.postMessage(shared);
    await work(shared);
    if (unreported.size > 0) await workersAreDone;
    const workersFailed = unreported.size > 0;
    if (workersFailed) await this.close();
    await work(requestFor(unreported));
    reports.forEach(onReport);
  }

  async close(): Promise<void> {
    const exits = Array.from(this.#workers, (worker) => {
      worker.postMessage('close');
      return once(worker, 'exit').catch(() => {});
    });
    await Promise.all(exits);
  }
}
