// Packs the shards that a change has left without columns.

import type { IndexBackend } from '../tables/index-backend.ts';
import { COLUMNS_VERSION, idsIn, pack, type PackedColumn, shardOf } from './shards.ts';

const SHARDS_PER_WRITE = 16;

async function unpackedShards(backend: IndexBackend): Promise<number[]> {
  const [highest] = await backend.rows<{ id: number | null }>('SELECT max(id) AS id FROM comments');
  if (!highest?.id) return [];
  const packed = new Set(
    await backend.ids(
      "(SELECT shard AS id FROM columns WHERE name = 'docket' AND version = ?) AS packed",
      COLUMNS_VERSION,
    ),
  );
  return Array.from({ length: shardOf(highest.id) + 1 }, (_, shard) => shard).filter(
    (shard) => !packed.has(shard),
  );
}

/**
 * `write` must replace all that those shards hold, in one transaction. It must write nothing unless the index
 * still has the given stamp, because the comments may have changed since they were read.
 */
export async function packShards(
  backend: IndexBackend,
  write: (columns: readonly PackedColumn[], stamp: string) => void | Promise<void>,
): Promise<void> {
  const shards = await unpackedShards(backend);
  while (shards.length > 0) {
    const { COLUMN_NAMES, columnsFromRows } = await import('./column-list.ts');
    const [store] = await backend.rows<{ seen: string }>('SELECT stamp AS seen FROM store');
    const packed: PackedColumn[] = [];
    for (const shard of shards.splice(0, SHARDS_PER_WRITE)) {
      const columns = await columnsFromRows(backend, COLUMN_NAMES, idsIn(shard));
      packed.push(...COLUMN_NAMES.map((name, at) => ({ shard, name, json: pack(columns[at]!) })));
    }
    await write(packed, store?.seen ?? '');
  }
}
