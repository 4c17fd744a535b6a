// Reads and edits shards in the cache's database.

import type { BranchRef } from '../graph/store.ts';
import type { CacheDatabase } from './database.ts';
import {
  type BranchState,
  pack,
  type PackedShard,
  type ShardEntry,
  shardOf,
  unpack,
  unsettled,
} from './shard.ts';

// Bounds memory when one transaction touches a whole tree.
const MAX_OPEN_SHARDS = 16;

interface OpenShard {
  readonly tree: string;
  readonly number: number;
  rulesKey: string | null;
  readonly branches: Map<string, BranchState>;
}

const bytesOf = (stats: Float64Array): Buffer =>
  Buffer.from(stats.buffer, stats.byteOffset, stats.byteLength);

export class ShardTable {
  readonly #database: CacheDatabase;
  readonly #open = new Map<string, OpenShard>();

  constructor(database: CacheDatabase) {
    this.#database = database;
  }

  numbers(tree: string): number[] {
    const sql = 'SELECT number FROM shards WHERE tree = ? ORDER BY number';
    return this.#database.all<{ number: number }>(sql, tree).map(({ number }) => number);
  }

  /** Returns the key of the rules under which each shard's branches were built, by the shard's number. */
  rulesKeys(tree: string): Map<number, string | null> {
    const sql = 'SELECT number, rules_key FROM shards WHERE tree = ? ORDER BY number';
    const rows = this.#database.all<{ number: number; rules_key: string | null }>(sql, tree);
    return new Map(rows.map((row) => [row.number, row.rules_key]));
  }

  read(tree: string, number: number): PackedShard {
    const sql = 'SELECT rules_key, entries, stats FROM shards WHERE tree = ? AND number = ?';
    const row = this.#database.get<{ rules_key: string | null; entries: string; stats: Buffer }>(
      sql,
      tree,
      number,
    );
    if (!row) return { rulesKey: null, entries: [], stats: new Float64Array() };
    // The bytes are copied, because a Buffer may not be aligned for doubles.
    const stats = new Float64Array(new Uint8Array(row.stats).buffer);
    return { rulesKey: row.rules_key, entries: this.#database.parse<ShardEntry[]>(row.entries), stats };
  }

  /** Replaces a shard's stats with newer stats of the same paths. */
  refresh(tree: string, number: number, stats: Float64Array): void {
    this.#database.run(
      'UPDATE shards SET stats = ? WHERE tree = ? AND number = ?',
      bytesOf(stats),
      tree,
      number,
    );
  }

  #edit({ tree, branch }: BranchRef): OpenShard {
    const number = shardOf(branch);
    const id = `${number}/${tree}`;
    let shard = this.#open.get(id);
    if (!shard) {
      if (this.#open.size >= MAX_OPEN_SHARDS) this.saveEdits();
      const packed = this.read(tree, number);
      shard = { tree, number, rulesKey: packed.rulesKey, branches: unpack(packed) };
      this.#open.set(id, shard);
    }
    return shard;
  }

  set(ref: BranchRef, state: BranchState, rulesKey?: string): void {
    const shard = this.#edit(ref);
    if (rulesKey !== undefined && rulesKey !== shard.rulesKey) {
      for (const [branch, { buildState }] of shard.branches) {
        if (buildState !== 'failed') shard.branches.set(branch, unsettled('unsettled'));
      }
      shard.rulesKey = rulesKey;
    }
    shard.branches.set(ref.branch, state);
  }

  delete(ref: BranchRef): void {
    this.#edit(ref).branches.delete(ref.branch);
  }

  unsettleAll(): void {
    this.saveEdits();
    this.#database.run('UPDATE shards SET rules_key = NULL');
  }

  saveEdits(): void {
    for (const { tree, number, rulesKey, branches } of this.#open.values()) {
      if (branches.size === 0) {
        this.#database.run('DELETE FROM shards WHERE tree = ? AND number = ?', tree, number);
        continue;
      }
      const { entries, stats } = pack(rulesKey, branches);
      const sql = 'INSERT OR REPLACE INTO shards VALUES (?, ?, ?, ?, ?)';
      this.#database.run(sql, tree, number, rulesKey, JSON.stringify(entries), bytesOf(stats));
    }
    this.dropEdits();
  }

  dropEdits(): void {
    this.#open.clear();
  }
}
