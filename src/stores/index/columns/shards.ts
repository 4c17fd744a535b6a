// The table `columns` has a row for each column of each shard, which is a run of comment ids.
// A change to a comment deletes its shard's rows in the same transaction, so they are never stale, and
// never outlast a withdrawn name. The end of a build's pass packs the shard again.

/** Packing a shard takes some milliseconds. A changed comment gets a new id, so two shards are packed again. */
export const SHARD_SIZE = 512;

/** Raise this when a column is added, or any value would differ, as after a change in `rules/names/`. */
export const COLUMNS_VERSION = 1;

export const shardOf = (id: number): number => Math.floor(id / SHARD_SIZE);

export const idsIn = (shard: number): number[] =>
  Array.from({ length: SHARD_SIZE }, (_, at) => shard * SHARD_SIZE + at);

export interface PackedColumn {
  readonly shard: number;
  readonly name: string;
  readonly json: string;
}

/** Stores each distinct value once, and then each comment's code. Values that are all alike or all different need no codes. */
export function pack(values: readonly unknown[]): string {
  const codes = new Map<unknown, number>();
  for (const value of values) if (!codes.has(value)) codes.set(value, codes.size);
  const isPlain = codes.size === 1 || codes.size === SHARD_SIZE;
  return JSON.stringify([[...codes.keys()], isPlain ? null : values.map((value) => codes.get(value))]);
}

/** Returns a value for each id of the shard. */
export function unpack(json: string): unknown[] {
  const [values, codes] = JSON.parse(json) as [unknown[], number[] | null];
  if (codes) return codes.map((code) => values[code]);
  return values.length === 1 ? Array<unknown>(SHARD_SIZE).fill(values[0]) : values;
}
