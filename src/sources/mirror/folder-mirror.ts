// A mirror on disk: a copy of the bucket, or the output of mirrulations-fetch.

import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fastHash } from '../../../cache/hashes.ts';
import { type QuickStat, quickStatIn } from '../../../cache/quick-stat.ts';
import { configError } from '../../errors.ts';
import { isFolder } from '../../workspace/targets/targets.ts';
import { yieldToEventLoop } from '../contract/in-parallel.ts';
import type { ListedObject } from '../save/listed-objects.ts';
import type { Chunks } from '../save/staging.ts';
import {
  folderKey,
  type ListingPage,
  type Mirror,
  type MirrorFolderName,
  onlyTombstones,
  strayTombstonesKey,
} from './mirror.ts';

const PAGE_OBJECTS = 1000;
const CHUNK_BYTES = 2 ** 20;

/** A file can be overwritten with no change to its folder, so each one is statted. */
function digestOf(names: readonly string[], disk: QuickStat): string {
  const stats = new Float64Array(names.length * disk.last.length);
  for (const [index, name] of names.entries())
    if (disk.stat(name)) stats.set(disk.last, index * disk.last.length);
  return fastHash(names.join('/')) + fastHash(new Uint8Array(stats.buffer));
}

function objectsIn(path: string, folder: MirrorFolderName, names: readonly string[]): ListedObject[] {
  return names.flatMap((name) => {
    const stat = statSync(`${path}/${name}`, { throwIfNoEntry: false });
    if (!stat?.isFile()) return [];
    return { folder, name, size: stat.size, version: `${stat.size}:${stat.mtimeMs}:${stat.ctimeMs}` };
  });
}

export class FolderMirror implements Mirror {
  readonly isRemote = false;
  /** Copying gains nothing from concurrency, but a file that the mirror lacks has to be downloaded. */
  readonly concurrency = 8;
  readonly #root: string;
  readonly #signal: AbortSignal;
  readonly #located = new Map<string, string | undefined>();

  constructor(root: string, signal: AbortSignal) {
    if (!isFolder(root)) {
      throw configError(
        `The mirror folder ${root} does not exist.`,
        'Set PIPELINE_MIRROR, or sources.mirror in the config, to a folder, a URL or "off".',
      );
    }
    this.#root = root;
    this.#signal = signal;
  }

  async *list(docket: string, folder: MirrorFolderName, prefix: string): AsyncGenerator<ListingPage> {
    const path = this.#locate(docket, folder);
    if (path) yield* this.#listIn(path, folderKey(docket, folder), folder, prefix);
    const key = strayTombstonesKey(docket, folder);
    const candidates = key ? [key, key.slice(key.indexOf('/'))] : [];
    const strays = candidates.map((candidate) => join(this.#root, candidate)).find(isFolder);
    if (key && strays) yield* onlyTombstones(this.#listIn(strays, key, folder, prefix));
  }

  async *#listIn(
    path: string,
    key: string,
    folder: MirrorFolderName,
    prefix: string,
  ): AsyncGenerator<ListingPage> {
    // The names are sorted, as a bucket lists them, because the ledger inserts sorted rows much faster.
    const all = readdirSync(path)
      .filter((name) => name.startsWith(prefix))
      .toSorted();
    const disk = quickStatIn(path, all.length > PAGE_OBJECTS);
    try {
      for (let start = 0; start < all.length; start += PAGE_OBJECTS) {
        const names = all.slice(start, start + PAGE_OBJECTS);
        yield {
          name: `${key}/${all[start - 1] ?? ''}`,
          digest: digestOf(names, disk),
          objects: () => objectsIn(path, folder, names),
        };
        await yieldToEventLoop(this.#signal);
      }
    } finally {
      disk.close();
    }
  }

  read<Result>(
    docket: string,
    object: ListedObject,
    consume: (chunks: Chunks) => Promise<Result>,
  ): Promise<Result> {
    return consume(
      this.#chunks(join(this.#locate(docket, object.folder) ?? this.#root, object.name), object.size),
    );
  }

  async *#chunks(path: string, expectedBytes: number): AsyncGenerator<Uint8Array> {
    const descriptor = openSync(path, 'r');
    try {
      for (let total = 0; ;) {
        // Read one byte more than expected, to detect a file that has grown.
        const buffer = Buffer.allocUnsafe(Math.min(Math.max(expectedBytes - total, 0) + 1, CHUNK_BYTES));
        const bytes = readSync(descriptor, buffer);
        if (bytes === 0) return;
        yield buffer.subarray(0, bytes);
        total += bytes;
        if (total > expectedBytes) return;
        await yieldToEventLoop(this.#signal);
      }
    } finally {
      closeSync(descriptor);
    }
  }

  /** Users may name any level of either layout as the mirror, down to the docket's own folder. */
  #locate(docket: string, folder: MirrorFolderName): string | undefined {
    const key = folderKey(docket, folder);
    if (!this.#located.has(key)) {
      const levels = key.split('/');
      const fetched = ['raw-data', ...levels.slice(folder === 'comments_attachments' ? -2 : -1)];
      const candidates = [
        ...[0, 1, 2, 3].map((skipped) => levels.slice(skipped)),
        [docket, ...fetched],
        ...(basename(this.#root) === docket ? [fetched] : []),
      ];
      this.#located.set(key, candidates.map((parts) => join(this.#root, ...parts)).find(isFolder));
    }
    return this.#located.get(key);
  }
}
