// All the results that builds have stored. Most are in the cache, and those of costly rules are in files of their own.

import { existsSync } from 'node:fs';
import type { Costly } from '../graph/rule.ts';
import type { Result, Results, ResultUser } from '../graph/runtime.ts';
import type { BranchRef } from '../graph/store.ts';
import { CacheDatabase } from './database.ts';
import { packed, ResultTable } from './result-table.ts';
import { COSTLY_MIGRATIONS } from './schema.ts';

/** The file for each kind of costly result. A file is created when its first result is stored. */
export type CostlyFiles = Readonly<Record<Costly, string>>;

export class StoredResults implements Results {
  readonly #run = Date.now();
  readonly #cache: ResultTable;
  readonly #files: CostlyFiles;
  /** The costly files that are open. */
  readonly #costly = new Map<Costly, ResultTable>();
  #hasLookedForFiles = false;

  constructor(cache: CacheDatabase, files: CostlyFiles) {
    this.#cache = new ResultTable(cache, this.#run);
    this.#files = files;
    // The costly files commit first. Otherwise a crash could leave the log referring to results that were never
    // stored, or recording an erasure that never happened.
    cache.beforeCommit = () => this.#costly.forEach(({ database }) => database.commit());
  }

  #tableFor(cost: Costly | undefined): ResultTable {
    if (!cost) return this.#cache;
    let table = this.#costly.get(cost);
    if (!table) {
      const database = this.#cache.database.writable
        ? CacheDatabase.openForWriting(this.#files[cost], COSTLY_MIGRATIONS)
        : CacheDatabase.openForReading(this.#files[cost], COSTLY_MIGRATIONS);
      this.#costly.set(cost, (table = new ResultTable(database, this.#run)));
    }
    return table;
  }

  /** Opens the costly files that exist. A writer calls this at once, so that a later format is refused before any work. */
  openCostlyFiles(): void {
    if (this.#hasLookedForFiles) return;
    for (const [cost, path] of Object.entries(this.#files))
      if (existsSync(path)) this.#tableFor(cost as Costly);
    this.#hasLookedForFiles = true;
  }

  #tables(): ResultTable[] {
    this.openCostlyFiles();
    return [...this.#costly.values(), this.#cache];
  }

  take(key: string, user: ResultUser, thisRunOnly: boolean): string | undefined {
    const { cost } = user;
    if (!cost) return this.#cache.take(key, user, thisRunOnly);
    this.openCostlyFiles();
    const takeOwn = (): string | undefined => this.#costly.get(cost)?.take(key, user, thisRunOnly);
    return takeOwn() ?? (this.#adopt(key, cost) ? takeOwn() : undefined);
  }

  /** Returns a stored value, and records no use of it. */
  peek(key: string): string | undefined {
    return this.#tables().reduce<string | undefined>((found, table) => found ?? table.peek(key), undefined);
  }

  /** Moves a result that was stored before its rule had this cost. Returns whether there was such a result. */
  #adopt(key: string, cost: Costly): boolean {
    const others = this.#tables().filter((table) => table !== this.#costly.get(cost));
    if (!others.some((table) => table.copyTo(key, () => this.#tableFor(cost)))) return false;
    // The log does not keep its own copy of text that is also in a result in the cache. So a result whose digest is
    // in a node's record or values has to stay in the cache too.
    const unneeded = `SELECT id FROM results WHERE key = ? AND NOT EXISTS (
      SELECT 1 FROM uses JOIN nodes USING (tree, branch) LEFT JOIN node_values USING (tree, branch)
      WHERE result = results.id AND (instr(record, results.digest) OR instr(node_values.value, results.digest)))`;
    for (const { id } of this.#cache.database.all<{ id: number }>(unneeded, packed(key)))
      this.#cache.delete(id);
    this.#cache.database.commitSoon();
    return true;
  }

  put(results: readonly Result[], user: ResultUser): void {
    if (results.length > 0) this.#tableFor(user.cost).put(results, user);
  }

  putEarlier(result: Result, user: ResultUser): void {
    this.#tableFor(user.cost).put([result], user, this.#run - 1);
  }

  /** Returns the results that the node got for these keys, leaving out any that are gone. Changes nothing. */
  usedBy(node: BranchRef, keys: readonly string[]): Result[] {
    const tables = this.#tables();
    return keys.flatMap((key) => tables.flatMap((table) => table.usedBy(node, key) ?? []).slice(0, 1));
  }

  setInUse(node: BranchRef, keys: readonly string[]): void {
    for (const table of this.#tables()) table.setInUse(node, keys);
  }

  /** Returns the nodes that use the key now. */
  usersOf(key: string): BranchRef[] {
    return this.#tables().flatMap((table) => table.usersOf(key));
  }

  hasHistory(node: BranchRef): boolean {
    return this.#tables().some((table) => table.hasHistory(node));
  }

  eraseHistory(node: BranchRef): void {
    const { tree, branch } = node;
    if (branch !== '')
      this.#cache.database.run('INSERT OR REPLACE INTO retired VALUES (?, ?, NULL)', tree, branch);
    for (const table of this.#tables()) table.eraseHistory(node);
  }

  /** Returns the branches whose history was erased here, and may still be in that shared store. */
  notErasedFrom(store: string): BranchRef[] {
    return this.#cache.database.all('SELECT tree, branch FROM retired WHERE erased_from IS NOT ?', store);
  }

  noteErasedFrom(store: string, { tree, branch }: BranchRef): void {
    const sql = 'UPDATE retired SET erased_from = ? WHERE tree = ? AND branch = ?';
    this.#cache.database.run(sql, store, tree, branch);
  }

  scrub(): void {
    this.openCostlyFiles();
    for (const { database } of this.#costly.values()) database.scrub();
  }

  /** Closes the costly files, and leaves the cache open. */
  close(): void {
    const open = [...this.#costly.values()];
    try {
      for (const { database } of open) database.commit();
    } finally {
      for (const { database } of open) database.sqlite.close();
    }
    // After a failed commit this line is not reached, so the cache cannot commit without the costly files.
    this.#costly.clear();
  }
}
