// The build log: each node's finished steps and their values, and running totals for each tree.

import type { Frozen, NodeRecord } from '../graph/records.ts';
import type { Log } from '../graph/runtime.ts';
import type { BranchRef } from '../graph/store.ts';
import type { CacheDatabase } from './database.ts';
import { sha256OfLines } from './hashes.ts';
import { NodeValues } from './node-values.ts';
import { RecordCodec } from './record-codec.ts';
import type { ShardTable } from './shard-table.ts';

type Tally = Record<string, number>;

const RECORDS_PER_PAGE = 500;

export function addTally(sum: Tally, tally: Readonly<Tally> = {}, sign: 1 | -1 = 1): void {
  for (const [name, count] of Object.entries(tally)) sum[name] = (sum[name] ?? 0) + sign * count;
}

export class BuildLog implements Log {
  readonly #database: CacheDatabase;
  readonly #shards: ShardTable;
  readonly #codec: RecordCodec;
  readonly #values: NodeValues;
  /** The new totals of the trees that the open transaction has changed. */
  readonly #tallies = new Map<string, Tally>();

  constructor(database: CacheDatabase, shards: ShardTable) {
    this.#database = database;
    this.#shards = shards;
    this.#codec = new RecordCodec(database);
    this.#values = new NodeValues(database);
  }

  record({ tree, branch }: BranchRef): NodeRecord | undefined {
    const sql = 'SELECT record FROM nodes WHERE tree = ? AND branch = ?';
    const row = this.#database.get<{ record: string }>(sql, tree, branch);
    return row && this.#codec.decode(row.record);
  }

  wasDeleted({ tree, branch }: BranchRef): boolean {
    return (
      this.#database.get('SELECT 1 FROM departed WHERE tree = ? AND branch = ?', tree, branch) !== undefined
    );
  }

  // The records are read in pages, because an open statement would block every write until the caller had finished.
  *records(tree: string, { withNotes = false } = {}): Generator<[branch: string, record: NodeRecord]> {
    const sql = `SELECT branch, record FROM nodes WHERE tree = ? AND branch > ? ${withNotes ? 'AND has_notes' : ''}
      ORDER BY branch LIMIT ${RECORDS_PER_PAGE}`;
    for (let after: string | undefined = ''; after !== undefined;) {
      const page: { branch: string; record: string }[] = this.#database.all(sql, tree, after);
      for (const { branch, record } of page) yield [branch, this.#codec.decode(record)];
      after = page.at(-1)?.branch;
    }
  }

  value(ref: BranchRef, digest: string): string {
    return this.#values.get(ref, digest);
  }

  trees(): string[] {
    const sql = 'SELECT tree FROM trees UNION SELECT tree FROM listings UNION SELECT tree FROM shards';
    return this.#database.all<{ tree: string }>(sql).map(({ tree }) => tree);
  }

  revision(tree: string): number {
    return (
      this.#database.get<{ revision: number }>('SELECT revision FROM trees WHERE tree = ?', tree)?.revision ??
      0
    );
  }

  tally(tree: string): Tally {
    const row = this.#database.get<{ tally: string }>('SELECT tally FROM trees WHERE tree = ?', tree);
    return this.#database.parse<Tally>(row?.tally ?? '{}');
  }

  /** Returns the hash of the fingerprints of the tree's branches, in the byte order of the branches' names. */
  fingerprint(tree: string): string {
    const database = this.#database;
    const known = database.get<{ fingerprint: string | null }>(
      'SELECT fingerprint FROM trees WHERE tree = ?',
      tree,
    );
    if (known?.fingerprint) return known.fingerprint;
    const sql = "SELECT fingerprint FROM nodes WHERE tree = ? AND branch > '' ORDER BY branch";
    const fingerprint = sha256OfLines(database.column<string>(sql, tree));
    if (known && database.writable)
      database.run('UPDATE trees SET fingerprint = ? WHERE tree = ?', fingerprint, tree);
    return fingerprint;
  }

  frozen(tree: string): Frozen | undefined {
    const row = this.#database.get<{ record: string }>('SELECT record FROM frozen WHERE tree = ?', tree);
    return row && this.#database.parse<Frozen>(row.record);
  }

  stamp(store: string): string | undefined {
    return this.#database.get<{ stamp: string }>('SELECT stamp FROM stamps WHERE store = ?', store)?.stamp;
  }

  pendingScrubs(): string[] {
    return this.#database.all<{ tree: string }>('SELECT tree FROM scrubs_owed').map(({ tree }) => tree);
  }

  atomically(writes: () => void): void {
    try {
      writes();
      for (const [tree, tally] of this.#tallies) {
        const sql = `INSERT INTO trees VALUES (?, 1, ?, NULL)
          ON CONFLICT DO UPDATE SET revision = revision + 1, tally = excluded.tally, fingerprint = NULL`;
        this.#database.run(sql, tree, JSON.stringify(tally));
      }
      this.#shards.saveEdits();
      this.#database.commit();
    } catch (error) {
      this.#shards.dropEdits();
      this.#codec.forgetForms();
      this.#database.rollBack();
      throw error;
    } finally {
      this.#tallies.clear();
    }
  }

  save(ref: BranchRef, record: NodeRecord | undefined, values: ReadonlyMap<string, string>): void {
    const { tree, branch } = ref;
    const last = this.record(ref);
    const text = record && this.#codec.encode(record);
    if (!record && branch === '') {
      this.#database.run('DELETE FROM trees WHERE tree = ?', tree);
      this.saveFrozen(tree, undefined);
    }
    if (text === (last && this.#codec.encode(last))) return;

    if (record) {
      const { fingerprint = null, notes } = record.summary;
      const sql = 'INSERT OR REPLACE INTO nodes VALUES (?, ?, ?, ?, ?)';
      this.#database.run(sql, tree, branch, fingerprint, Number(notes.length > 0), text);
    } else {
      this.#database.run('DELETE FROM nodes WHERE tree = ? AND branch = ?', tree, branch);
      this.#database.run('INSERT OR IGNORE INTO departed VALUES (?, ?)', tree, branch);
    }
    this.#values.save(ref, record, last, values);

    if (branch === '') return;
    const tally = this.#tallies.get(tree) ?? this.tally(tree);
    addTally(tally, last?.summary.tally, -1);
    addTally(tally, record?.summary.tally);
    this.#tallies.set(tree, tally);
  }

  saveStamp(store: string, stamp: string): void {
    this.#database.run('INSERT OR REPLACE INTO stamps VALUES (?, ?)', store, stamp);
  }

  saveFrozen(tree: string, frozen: Frozen | undefined): void {
    if (frozen)
      this.#database.run('INSERT OR REPLACE INTO frozen VALUES (?, ?)', tree, JSON.stringify(frozen));
    else this.#database.run('DELETE FROM frozen WHERE tree = ?', tree);
  }

  setScrubPending(tree: string, pending: boolean): void {
    this.#database.run(
      pending ? 'INSERT OR IGNORE INTO scrubs_owed VALUES (?)' : 'DELETE FROM scrubs_owed WHERE tree = ?',
      tree,
    );
  }

  scrub(): void {
    this.#database.scrub();
  }
}
