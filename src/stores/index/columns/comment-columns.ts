// Reads whole columns for some comments. A shard that is not packed is read from its rows, with the same result.

import { setImmediate } from 'node:timers/promises';
import type { CommentSet } from '../tables/comment-set.ts';
import type { IndexBackend } from '../tables/index-backend.ts';
import type { ColumnName, ColumnValues } from './column-list.ts';
import { COLUMNS_VERSION, type PackedColumn, SHARD_SIZE, shardOf, unpack } from './shards.ts';
import { TextNumbers } from './text-numbers.ts';

const SHARDS_PER_READ = 32;

/** The positions from `start` up to `end` are those of one shard's comments. */
interface Run {
  readonly shard: number;
  readonly start: number;
  end: number;
}

/** The position of each comment of one docket. */
class DocketPositions {
  readonly #names = new TextNumbers();
  readonly #positions: number[] = [];

  set(comment: string, at: number): void {
    this.#positions[this.#names.add(comment)] = at;
  }

  get(comment: string): number | undefined {
    const number = this.#names.find(comment);
    return number === undefined ? undefined : this.#positions[number];
  }
}

export type Positions = ReadonlyMap<string, Pick<DocketPositions, 'get'>>;

function runsOf(ids: Uint32Array): Run[] {
  const runs: Run[] = [];
  let run: Run | undefined;
  for (let at = 0; at < ids.length; at++) {
    const shard = shardOf(ids[at]!);
    if (run?.shard !== shard) runs.push((run = { shard, start: at, end: at }));
    run.end++;
  }
  return runs;
}

/** A comment's position is its place in `ids`, and in every column. Each column is read at most once. */
export class CommentColumns {
  /** The index's ids of the comments, ascending. */
  readonly ids: Uint32Array;
  readonly #runs: readonly Run[];
  readonly #backend: IndexBackend;
  readonly #hidden: CommentSet | undefined;
  readonly #columns = new Map<ColumnName, Promise<unknown[]>>();
  #positions: Promise<Positions> | undefined;

  constructor(backend: IndexBackend, ids: Uint32Array, hidden: CommentSet | undefined) {
    this.#backend = backend;
    this.ids = ids;
    this.#runs = runsOf(ids);
    this.#hidden = hidden;
  }

  read<Name extends ColumnName>(name: Name): Promise<readonly ColumnValues[Name][]> {
    if (!this.#columns.has(name)) this.#columns.set(name, this.#read(name));
    return this.#columns.get(name) as Promise<ColumnValues[Name][]>;
  }

  /** The other stores know a comment only by its name, so their rows are joined through this. */
  positions(): Promise<Positions> {
    return (this.#positions ??= this.#readPositions());
  }

  async #readPositions(): Promise<Positions> {
    const [dockets, comments] = [await this.read('docket'), await this.read('comment')];
    const positions = new Map<string, DocketPositions>();
    for (let at = 0; at < dockets.length; at++) {
      let inDocket = positions.get(dockets[at]!);
      if (!inDocket) positions.set(dockets[at]!, (inDocket = new DocketPositions()));
      inDocket.set(comments[at]!, at);
    }
    return positions;
  }

  async #read(name: ColumnName): Promise<unknown[]> {
    const { columnsFromRows, isDetail } = await import('./column-list.ts');
    const [{ ids }, hidden] = [this, this.#hidden];
    // oxlint-disable-next-line unicorn/no-new-array -- Array.from takes several times as long.
    const column = new Array<unknown>(ids.length);
    for (const runs = [...this.#runs]; runs.length > 0;) {
      const some = runs.splice(0, SHARDS_PER_READ);
      const packed = await this.#packed(name, some);
      for (const { shard, start, end } of some) {
        if (packed.has(shard)) {
          const values = unpack(packed.get(shard)!);
          for (let at = start; at < end; at++) column[at] = values[ids[at]! % SHARD_SIZE];
        } else {
          const [values] = await columnsFromRows(this.#backend, [name], Array.from(ids.subarray(start, end)));
          for (let at = start; at < end; at++) column[at] = values![at - start];
        }
      }
      // Signals, timers and the page's other requests must get a turn.
      if (runs.length > 0) await setImmediate();
    }
    if (hidden && isDetail(name))
      for (let at = 0; at < ids.length; at++) if (hidden.has(ids[at]!)) column[at] = null;
    return column;
  }

  async #packed(name: ColumnName, runs: readonly Run[]): Promise<Map<number, string>> {
    const backend = this.#backend;
    if (!backend.hasColumns) return new Map();
    const rows = await backend.rows<Omit<PackedColumn, 'name'>>(
      `SELECT shard, json FROM columns WHERE ${backend.dialect.among('shard')} AND name = ? AND version = ?`,
      runs.map(({ shard }) => shard),
      name,
      COLUMNS_VERSION,
    );
    return new Map(rows.map(({ shard, json }) => [shard, json]));
  }
}
