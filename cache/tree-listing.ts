// Finds a tree's new branches, listing its folder only when the folder's own stat has changed.

import { type Dirent, opendirSync } from 'node:fs';
import type { CacheDatabase } from './database.ts';
import type { ShardTable } from './shard-table.ts';
import { shardOf } from './shard.ts';
import { changedJustNow, recordOf, statIfPresent } from './stat-record.ts';

export interface TreeListing {
  /** The folders that are not yet in any shard. */
  readonly newBranches: readonly string[];
  /** The files that are directly in the tree's folder, and so belong to no branch. */
  readonly looseFiles: readonly string[];
  /** Saves the listing, to be reused while the folder's stat is unchanged. Add the new branches to shards first. */
  save(): void;
}

/** Yields the entries one at a time, because a tree can have a million. */
function* entriesOf(folder: string, isIgnored: (name: string) => boolean): Generator<Dirent> {
  const listing = opendirSync(folder, { bufferSize: 1024 });
  try {
    for (let entry; (entry = listing.readSync());) if (!isIgnored(entry.name)) yield entry;
  } finally {
    listing.closeSync();
  }
}

function findNewBranches(shards: ShardTable, tree: string, entries: Iterable<Dirent>): string[] {
  const byShard = new Map<number, Set<string>>();
  for (const entry of entries) {
    const number = shardOf(entry.name);
    if (!entry.isFile()) byShard.set(number, (byShard.get(number) ?? new Set<string>()).add(entry.name));
  }
  return [...byShard]
    .toSorted(([a], [b]) => a - b)
    .flatMap(([number, names]) => {
      for (const [branch] of shards.read(tree, number).entries) names.delete(branch);
      return [...names].toSorted();
    });
}

/** `present` is how many known branches have just been found to be there. */
export function listTree(
  { database, shards }: { database: CacheDatabase; shards: ShardTable },
  tree: string,
  folder: string,
  { isIgnored, present }: { isIgnored: (name: string) => boolean; present: number },
): TreeListing {
  const stats = statIfPresent(folder);
  if (!stats) return { newBranches: [], looseFiles: [], save: () => {} };
  const stat = recordOf(stats).join();
  const last = database.get<{ stat: string | null; loose_files: string }>(
    'SELECT * FROM listings WHERE tree = ?',
    tree,
  );
  if (last?.stat === stat)
    return { newBranches: [], looseFiles: database.parse<string[]>(last.loose_files), save: () => {} };

  const trustedStat = changedJustNow(stats) ? null : stat;
  const looseFiles: string[] = [];
  let folders = 0;
  for (const entry of entriesOf(folder, isIgnored)) {
    if (entry.isFile()) looseFiles.push(entry.name);
    else folders += 1;
  }
  // Replacing one of the tree's own files also changes its stat, and counting shows cheaply that nothing is new.
  const newBranches = folders === present ? [] : findNewBranches(shards, tree, entriesOf(folder, isIgnored));
  const sql = 'INSERT OR REPLACE INTO listings VALUES (?, ?, ?)';
  return {
    newBranches,
    looseFiles,
    save: () => void database.run(sql, tree, trustedStat, JSON.stringify(looseFiles)),
  };
}
