// Flushes written files to disk in batches, beside the pull rather than in its way.

import { open } from 'node:fs/promises';

const BATCH_PATHS = 2000;
/** The size of Node's thread pool. */
const LANES = 4;

async function flushPath(path: string): Promise<void> {
  try {
    // Windows flushes only a handle that may write, and no folder at all.
    const handle = await open(path, process.platform === 'win32' ? 'r+' : 'r');
    await handle.sync().finally(() => handle.close());
  } catch (error) {
    // A file may have been set aside since, and some file systems cannot flush a folder.
    if (['EIO', 'ENOSPC', 'EDQUOT'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
  }
}

export class Flusher {
  private readonly signal: AbortSignal;
  private waiting = new Set<string>();
  private flushing: Promise<unknown> = Promise.resolve();

  constructor(signal: AbortSignal) {
    this.signal = signal;
  }

  add(path: string): void {
    this.waiting.add(path);
  }

  /** Waits only when the disk is a whole batch behind. */
  async keepUp(): Promise<void> {
    if (this.waiting.size < BATCH_PATHS) return;
    const earlier = this.flushing;
    this.startBatch();
    await earlier;
  }

  /** Throws when interrupted, so that the caller records nothing that counts on the flush. */
  async finish(): Promise<void> {
    this.startBatch();
    await this.flushing;
    this.signal.throwIfAborted();
  }

  private startBatch(): void {
    const paths = this.waiting.values();
    this.waiting = new Set();
    const lane = async (): Promise<void> => {
      for (const path of paths) if (!this.signal.aborted) await flushPath(path);
    };
    this.flushing = this.flushing.then(() => Promise.all(Array.from({ length: LANES }, lane)));
    // The failure is thrown by whoever waits next.
    this.flushing.catch(() => {});
  }
}
