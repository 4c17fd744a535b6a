// Compares the packed columns with the rows that they came from, so that `verify` covers what counts read.

import type { BranchRef } from '../../../../graph/store.ts';
import type { IndexRows } from '../../../../rules/index.ts';
import type { IndexBackend } from '../tables/index-backend.ts';
import { indexRowsIn } from '../tables/read-back.ts';
import { COLUMNS_VERSION, idsIn, type PackedColumn, shardOf, unpack } from './shards.ts';

function unpackedOrEmpty(json: string): unknown[] {
  try {
    return unpack(json);
  } catch {
    return [];
  }
}

async function wronglyPackedIn(backend: IndexBackend, shard: number): Promise<Set<number>> {
  const sql = 'SELECT name, json FROM columns WHERE shard = ? AND version = ?';
  const packed = backend.hasColumns ? await backend.rows<PackedColumn>(sql, shard, COLUMNS_VERSION) : [];
  const wrong = new Set<number>();
  if (packed.length === 0) return wrong;
  const { COLUMN_NAMES, columnsFromRows } = await import('./column-list.ts');
  const ids = idsIn(shard);
  const expected = await columnsFromRows(backend, COLUMN_NAMES, ids);
  for (const [column, name] of COLUMN_NAMES.entries()) {
    const json = packed.find((row) => row.name === name)?.json;
    if (json === undefined) continue;
    const values = unpackedOrEmpty(json);
    for (const [at, id] of ids.entries()) if (values[at] !== expected[column]![at]) wrong.add(id);
  }
  return wrong;
}

/** Compares each shard once, and again after any change to the index. */
export class ColumnChecker {
  readonly #backend: IndexBackend;
  readonly #wrongByShard = new Map<number, ReadonlySet<number>>();
  #stamp: string | undefined;

  constructor(backend: IndexBackend) {
    this.#backend = backend;
  }

  /** Reads a comment's rows back. A wrong packed value adds a key, so that they differ from what was built. */
  async checkedRowsOf({ tree, branch }: BranchRef): Promise<IndexRows | undefined> {
    const rows = await indexRowsIn(this.#backend, tree, branch);
    return rows && (await this.#isWronglyPacked(tree, branch))
      ? Object.assign(rows, { isWronglyPacked: true })
      : rows;
  }

  async #isWronglyPacked(docket: string, comment: string): Promise<boolean> {
    const sql = 'SELECT id, stamp FROM comments, store WHERE docket = ? AND comment = ?';
    const [found] = await this.#backend.rows<{ id: number; stamp: string }>(sql, docket, comment);
    if (!found) return false;
    if (found.stamp !== this.#stamp) this.#wrongByShard.clear();
    this.#stamp = found.stamp;
    const shard = shardOf(found.id);
    if (!this.#wrongByShard.has(shard))
      this.#wrongByShard.set(shard, await wronglyPackedIn(this.#backend, shard));
    return this.#wrongByShard.get(shard)!.has(found.id);
  }
}
