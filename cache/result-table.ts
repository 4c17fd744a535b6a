// The results in one file. Each records the nodes that have used it, so that it can be erased when the last
// retires.

import type { Result } from '../graph/runtime.ts';
import type { BranchRef } from '../graph/store.ts';
import type { CacheDatabase } from './database.ts';

/** Shortens a key to 128 bits, which is still too long to forge and keeps the index small. */
export const packed = (key: string): Buffer => Buffer.from(key.slice(0, 32), 'hex');

interface ResultRow {
  readonly id: number;
  /** The start time of the build that last stored the result. */
  readonly run: number;
  readonly digest: string;
  readonly value: string;
}

/**
 * A key that is computed again with a different value gets a second row, because other nodes' records may still
 * refer to the first value. A lookup returns the latest row.
 */
export class ResultTable {
  readonly database: CacheDatabase;
  readonly #run: number;

  constructor(database: CacheDatabase, run: number) {
    this.database = database;
    this.#run = run;
  }

  #use(result: number | bigint, { tree, branch }: BranchRef, inUse = 1): void {
    this.database.run('INSERT OR REPLACE INTO uses VALUES (?, ?, ?, ?)', tree, branch, result, inUse);
  }

  /** Returns the id of the result's row. */
  #save({ key, digest, value }: Result, run: number): number | bigint {
    const { database } = this;
    const find = 'SELECT id FROM results WHERE key = ? AND digest = ?';
    const same = database.get<{ id: number }>(find, packed(key), digest);
    if (same) database.run('UPDATE results SET run = ? WHERE id = ?', run, same.id);
    const insert = 'INSERT INTO results (key, digest, run, value) VALUES (?, ?, ?, ?)';
    return same?.id ?? database.run(insert, packed(key), digest, run, value).lastInsertRowid;
  }

  #latest(key: string): ResultRow | undefined {
    const sql =
      'SELECT id, run, digest, value FROM results WHERE key = ? ORDER BY run = ? DESC, run DESC, id DESC LIMIT 1';
    return this.database.get<ResultRow>(sql, packed(key), this.#run);
  }

  peek(key: string): string | undefined {
    const row = this.#latest(key);
    return row && this.database.checked(row.value, row.digest);
  }

  take(key: string, user: BranchRef, thisRunOnly: boolean): string | undefined {
    const row = this.#latest(key);
    if (!row || (thisRunOnly && row.run !== this.#run)) return undefined;
    this.#use(row.id, user);
    return this.database.checked(row.value, row.digest);
  }

  put(results: readonly Result[], user: BranchRef, run = this.#run): void {
    for (const result of results) this.#use(this.#save(result, run), user);
    this.database.commitSoon();
  }

  /** Copies a key's results and their uses to the table that `target` opens. Returns whether there were any. */
  copyTo(key: string, target: () => ResultTable): boolean {
    const rows = this.database.all<ResultRow>('SELECT * FROM results WHERE key = ? ORDER BY id', packed(key));
    for (const { id, run, digest, value } of rows) {
      const copy = target().#save({ key, digest, value: this.database.checked(value, digest) }, run);
      const uses = this.database.all<BranchRef & { in_use: number }>(
        'SELECT * FROM uses WHERE result = ?',
        id,
      );
      for (const use of uses) target().#use(copy, use, use.in_use);
    }
    return rows.length > 0;
  }

  /** Returns the result that the node got for the key, if any. Changes nothing. */
  usedBy({ tree, branch }: BranchRef, key: string): Result | undefined {
    const sql = `SELECT digest, value FROM results JOIN uses ON result = id
      WHERE key = ? AND tree = ? AND branch = ? ORDER BY run DESC LIMIT 1`;
    const row = this.database.get<Omit<Result, 'key'>>(sql, packed(key), tree, branch);
    return row && { key, ...row };
  }

  setInUse({ tree, branch }: BranchRef, keys: readonly string[]): void {
    const used = this.database.all<{ id: number; key: Buffer; in_use: number }>(
      'SELECT id, key, in_use FROM uses JOIN results ON id = result WHERE tree = ? AND branch = ?',
      tree,
      branch,
    );
    if (used.length === 0) return;
    const current = new Set(keys.map((key) => packed(key).toString('hex')));
    for (const { id, key, in_use: wasInUse } of used) {
      const inUse = Number(current.has(key.toString('hex')));
      if (inUse !== wasInUse) this.#use(id, { tree, branch }, inUse);
    }
  }

  /** Returns the nodes that use the key now. */
  usersOf(key: string): BranchRef[] {
    const sql = 'SELECT DISTINCT tree, branch FROM results JOIN uses ON result = id WHERE key = ? AND in_use';
    return this.database.all(sql, packed(key));
  }

  hasHistory({ tree, branch }: BranchRef): boolean {
    return this.database.get('SELECT 1 FROM uses WHERE tree = ? AND branch = ?', tree, branch) !== undefined;
  }

  eraseHistory({ tree, branch }: BranchRef): void {
    const idle = this.database.all<{ result: number }>(
      `SELECT result FROM uses AS mine WHERE tree = ? AND branch = ?
       AND NOT EXISTS (SELECT 1 FROM uses WHERE result = mine.result AND in_use)`,
      tree,
      branch,
    );
    for (const { result } of idle) this.delete(result);
  }

  delete(id: number): void {
    this.database.run('DELETE FROM uses WHERE result = ?', id);
    this.database.run('DELETE FROM results WHERE id = ?', id);
  }
}
