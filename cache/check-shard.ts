// Compares shards with the disk. This loop is nearly all the time of a build with nothing to do.

import { readdirSync, statSync } from 'node:fs';
import type { Suspect } from '../graph/host.ts';
import { listingHash } from './hashes.ts';
import type { ShardTable } from './shard-table.ts';
import { type PackedShard, STAT_FIELDS } from './shard.ts';
import { changedJustNow } from './stat-record.ts';

/** Plain data, shared between threads. */
export interface CheckOrder {
  readonly tree: string;
  readonly folder: string;
  readonly rulesKey: string | null;
  readonly shards: readonly number[];
  /** How many of `shards` some thread has claimed. */
  readonly claimed: Int32Array;
}

export interface ShardReport {
  readonly number: number;
  readonly suspects: Suspect[];
  /** Set when a folder's listing was unchanged, and its stat can stand in for listing it from now on. */
  readonly refreshed: Float64Array | undefined;
}

const QUIETLY = { throwIfNoEntry: false } as const;

function checkShard(
  folder: string,
  shard: PackedShard,
  rulesKey: string | null,
): Omit<ShardReport, 'number'> {
  const { entries, stats } = shard;
  let refreshed: Float64Array | undefined;

  const isUnchanged = (path: string, isFolder: boolean, at: number): boolean => {
    const now = statSync(path, QUIETLY);
    if (!now) return false;
    const same = now.mtimeMs === stats[at + 1] && now.ctimeMs === stats[at + 2] && now.ino === stats[at + 3];
    if (!isFolder) return same && now.size === stats[at];
    if (same) return true;
    const trusted = !changedJustNow(now);
    if (listingHash(readdirSync(path)) !== stats[at]) return false;
    if (trusted) (refreshed = stats).set([now.mtimeMs, now.ctimeMs, now.ino], at + 1);
    return true;
  };

  const suspects: Suspect[] = [];
  const rulesAreSame = rulesKey !== null && rulesKey === shard.rulesKey;
  let at = 0;
  for (const entry of entries) {
    const [branch, standing] = entry;
    const base = `${folder}/${branch}`;
    let unchanged = rulesAreSame && standing === 'settled';
    try {
      for (let index = 2; unchanged && index < entry.length; index++) {
        const path = entry[index]!;
        unchanged = isUnchanged(base + path, path.endsWith('/'), at + (index - 2) * STAT_FIELDS);
      }
    } catch {
      // Opening the branch will meet the same error, and report it.
      unchanged = false;
    }
    if (!unchanged) suspects.push({ branch, failedBefore: standing === 'failed' });
    at += (entry.length - 2) * STAT_FIELDS;
  }
  return { suspects, refreshed };
}

/** Claims and checks shards until none is left. */
export function* checkShards(table: ShardTable, order: CheckOrder): Generator<ShardReport> {
  for (;;) {
    const number = order.shards[Atomics.add(order.claimed, 0, 1)];
    if (number === undefined) return;
    yield { number, ...checkShard(order.folder, table.read(order.tree, number), order.rulesKey) };
  }
}
