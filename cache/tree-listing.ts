// Finds a tree's new and vanished branches, listing its folder only when the folder's own stat has changed.

import { type Dirent, opendirSync } from 'node:fs';
import type { CacheDatabase } from './database.ts';
import { addToChecksum } from './hashes.ts';
import type { ShardTable } from './shard-table.ts';
import { shardOf } from './shard.ts';
import { changedJustNow, recordOf, statIfPresent } from './stat-record.ts';

export interface TreeListing {
  /** The folders that are not yet in any shard. */
  readonly newBranches: readonly string[];
  /** The branches that are in a shard, and that the folder no longer lists. */
  readonly goneBranches: readonly string[];
  /** The files that are directly in the tree's folder, and so belong to no branch. */
  readonly looseFiles: readonly string[];
  /** Saves the listing, to be reused while the folder's stat is unchanged. Add the new branches to shards first. */
  save(): void;
}

type Difference = Pick<TreeListing, 'newBranches' | 'goneBranches'>;

const NO_DIFFERENCE: Difference = { newBranches: [], goneBranches: [] };

/** Yields the entries one at a time, because a tree can have a million. */
function* entriesOf(folder: string, isIgnored: (name: string) => boolean): Generator<Dirent> {
  const listing = opendirSync(folder, { bufferSize: 1024 });
  try {
    for (let entry; (entry = listing.readSync());) if (!isIgnored(entry.name)) yield entry;
  } finally {
    listing.closeSync();
  }
}

function compareWithShards(shards: ShardTable, tree: string, entries: Iterable<Dirent>): Difference {
  const byShard = new Map(shards.numbers(tree).map((number) => [number, new Set<string>()]));
  for (const entry of entries) {
    const number = shardOf(entry.name);
    if (!entry.isFile()) byShard.set(number, (byShard.get(number) ?? new Set<string>()).add(entry.name));
  }
  const goneBranches: string[] = [];
  const newBranches = [...byShard]
    .toSorted(([a], [b]) => a - b)
    .flatMap(([number, names]) => {
      for (const [branch] of shards.read(tree, number).entries)
        if (!names.delete(branch)) goneBranches.push(branch);
      return [...names].toSorted();
    });
  return { newBranches, goneBranches };
}

/** `knownNames` is the checksum of the names in the tree's shards, or undefined if the caller does not have it. */
export function listTree(
  { database, shards }: { database: CacheDatabase; shards: ShardTable },
  tree: string,
  folder: string,
  { isIgnored, knownNames }: { isIgnored: (name: string) => boolean; knownNames: number | undefined },
): TreeListing {
  const stats = statIfPresent(folder);
  if (!stats) return { ...NO_DIFFERENCE, looseFiles: [], save: () => {} };
  const stat = recordOf(stats).join();
  const last = database.get<{ stat: string | null; loose_files: string }>(
    'SELECT * FROM listings WHERE tree = ?',
    tree,
  );
  if (last?.stat === stat)
    return { ...NO_DIFFERENCE, looseFiles: database.parse<string[]>(last.loose_files), save: () => {} };

  const trustedStat = changedJustNow(stats) ? null : stat;
  const looseFiles: string[] = [];
  let names = 0;
  for (const entry of entriesOf(folder, isIgnored)) {
    if (entry.isFile()) looseFiles.push(entry.name);
    else names = addToChecksum(names, entry.name);
  }
  // Replacing one of the tree's own files also changes its stat, and the checksum shows cheaply that no branch came or went.
  const difference =
    names === knownNames ? NO_DIFFERENCE : compareWithShards(shards, tree, entriesOf(folder, isIgnored));
  const sql = 'INSERT OR REPLACE INTO listings VALUES (?, ?, ?)';
  return {
    ...difference,
    looseFiles,
    save: () => void database.run(sql, tree, trustedStat, JSON.stringify(looseFiles)),
  };
}
