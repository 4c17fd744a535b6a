// A shard is a packed record of a few thousand branches. It lets a build skip settled branches with stat calls alone.

import type { BuildState } from '../graph/runtime.ts';
import { fastHash } from './hashes.ts';
import type { StatRecord } from './stat-record.ts';

// A shard is small enough to rewrite for one change, and large enough that reading it costs far less than its stat
// calls.
const BRANCHES_PER_SHARD = 2048;
const NUMBERED_SHARDS = 1024;
const UNNUMBERED_SHARDS = 64;

export const STAT_FIELDS = 4;

/**
 * A branch and, if a build has finished with it, every path that it depends on.
 * Each path starts with a slash. A path that also ends with a slash is a folder, whose stat record has the hash of its
 * listing in place of a size.
 */
export type ShardEntry = [branch: string, buildState: BuildState, ...paths: string[]];

export interface PackedShard {
  /** The key of the rules under which the shard's branches were built. Null if none has been. */
  readonly rulesKey: string | null;
  readonly entries: readonly ShardEntry[];
  /** The stat record of each path of each entry, in order. */
  readonly stats: Float64Array;
}

export interface BranchState {
  readonly buildState: BuildState;
  readonly paths: readonly string[];
  readonly stats: ArrayLike<number>;
}

/**
 * Returns a branch's shard. Most names end in a serial number, and close numbers share a shard, as they share disk
 * blocks.
 */
export function shardOf(branch: string): number {
  let start = branch.length;
  while (branch.length - start < 9 && branch[start - 1]! >= '0' && branch[start - 1]! <= '9') start--;
  if (start < branch.length)
    return Math.floor(Number(branch.slice(start)) / BRANCHES_PER_SHARD) % NUMBERED_SHARDS;
  return NUMBERED_SHARDS + (Number.parseInt(fastHash(branch).slice(-4), 16) % UNNUMBERED_SHARDS);
}

export const unsettled = (buildState: BuildState): BranchState => ({ buildState, paths: [], stats: [] });

export const watching = (
  buildState: BuildState,
  watched: readonly (readonly [path: string, stat: StatRecord])[],
): BranchState => ({
  buildState,
  paths: watched.map(([path]) => path),
  stats: watched.flatMap(([, stat]) => stat),
});

export function unpack({ entries, stats }: PackedShard): Map<string, BranchState> {
  let end = 0;
  return new Map(
    entries.map(([branch, buildState, ...paths]) => {
      const start = end;
      end += paths.length * STAT_FIELDS;
      return [branch, { buildState, paths, stats: stats.subarray(start, end) }];
    }),
  );
}

export function pack(rulesKey: string | null, branches: ReadonlyMap<string, BranchState>): PackedShard {
  const states = [...branches.values()];
  const stats = new Float64Array(states.reduce((sum, state) => sum + state.stats.length, 0));
  let at = 0;
  for (const state of states) {
    stats.set(state.stats, at);
    at += state.stats.length;
  }
  const entries = Array.from(branches, ([branch, { buildState, paths }]): ShardEntry => [
    branch,
    buildState,
    ...paths,
  ]);
  return { rulesKey, entries, stats };
}
