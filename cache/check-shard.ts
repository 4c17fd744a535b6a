// Compares shards with the disk. A build with nothing to do spends nearly all its time in this loop.

import { readdirSync, statSync } from 'node:fs';
import type { BuildState } from '../graph/runtime.ts';
import { addToChecksum, fastHash, listingHash } from './hashes.ts';
import { type QuickStat, quickStatIn } from './quick-stat.ts';
import type { ShardTable } from './shard-table.ts';
import { type PackedShard, STAT_FIELDS } from './shard.ts';
import { changedJustNow } from './stat-record.ts';

/** The shards to check. This is plain data, so that it can be sent to other threads. */
export interface CheckRequest {
  readonly tree: string;
  readonly folder: string;
  readonly shards: readonly number[];
  /** How many of `shards` some thread has claimed. */
  readonly claimed: Int32Array;
}

export interface ShardReport {
  readonly number: number;
  /** The checksum of the branches' names. */
  readonly names: number;
  /** The branches that have changed or are not settled. */
  readonly notable: (readonly [branch: string, buildState: BuildState, isUnchanged: boolean])[];
  /** Stands for the stats of all the shard's files. Undefined if any of them differs from the disk. */
  readonly digest: string | undefined;
  /**
   * The shard's new stats, if a folder was listed and found unchanged. Saving them spares the next build that
   * listing.
   */
  readonly refreshed: Float64Array | undefined;
}

// With fewer shards, the native stat call is not worth loading.
const MANY_SHARDS = 3;

/** Lists a folder whose stat has changed. If the listing is the same, the folder's new stat is written into `stats`. */
function relist(path: string, stats: Float64Array, at: number): 'changed' | 'same' | 'refreshed' {
  try {
    const now = statSync(path);
    const trusted = !changedJustNow(now);
    if (listingHash(readdirSync(path)) !== stats[at]) return 'changed';
    if (!trusted) return 'same';
    stats.set([now.mtimeMs, now.ctimeMs, now.ino], at + 1);
    return 'refreshed';
  } catch {
    // Opening the branch will meet the same error, and report it.
    return 'changed';
  }
}

function checkShard(
  { folder }: CheckRequest,
  shard: PackedShard,
  disk: QuickStat,
): Omit<ShardReport, 'number'> {
  const { entries, stats } = shard;
  const now = disk.last;
  let refreshed: Float64Array | undefined;

  const isUnchanged = (branch: string, path: string, at: number): boolean => {
    if (!disk.stat(branch + path)) return false;
    const same = now[1] === stats[at + 1] && now[2] === stats[at + 2] && now[3] === stats[at + 3];
    if (!path.endsWith('/')) return same && now[0] === stats[at];
    const listing = same ? 'same' : relist(`${folder}/${branch}${path}`, stats, at);
    if (listing === 'refreshed') refreshed = stats;
    return listing !== 'changed';
  };

  const notable: ShardReport['notable'] = [];
  let [at, names] = [0, 0];
  for (const entry of entries) {
    const [branch, buildState] = entry;
    names = addToChecksum(names, branch);
    let unchanged = entry.length > 2;
    for (let index = 2; index < entry.length; index++, at += STAT_FIELDS) {
      unchanged &&= isUnchanged(branch, entry[index]!, at);
    }
    if (!unchanged || buildState !== 'settled') notable.push([branch, buildState, unchanged]);
  }
  const isAllUnchanged = notable.every(([, , unchanged]) => unchanged);
  return {
    notable,
    refreshed,
    names,
    digest: isAllUnchanged ? fastHash(new Uint8Array(stats.buffer)) : undefined,
  };
}

/** Claims and checks shards until none is left. */
export function* checkShards(table: ShardTable, request: CheckRequest): Generator<ShardReport> {
  let disk: QuickStat | undefined;
  try {
    for (;;) {
      const number = request.shards[Atomics.add(request.claimed, 0, 1)];
      if (number === undefined) return;
      disk ??= quickStatIn(request.folder, request.shards.length >= MANY_SHARDS);
      yield { number, ...checkShard(request, table.read(request.tree, number), disk) };
    }
  } finally {
    disk?.close();
  }
}
