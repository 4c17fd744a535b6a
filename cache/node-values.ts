// The values of each node's steps. Text that one of the node's stored results holds is not stored again.

import { type NodeRecord, partsOf } from '../graph/records.ts';
import { TransientError } from '../graph/rule.ts';
import type { BranchRef } from '../graph/store.ts';
import type { CacheDatabase } from './database.ts';
import { packed } from './result-table.ts';
import { joinPieces, type Piece, piecesIn, SharedText } from './shared-text.ts';

interface ValueRow {
  readonly digest: string;
  readonly value: string;
}

const RESULTS_OF_NODE =
  'FROM uses JOIN results ON results.id = uses.result WHERE uses.tree = ? AND uses.branch = ?';
const VALUES_OF_NODE = 'FROM node_values WHERE tree = ? AND branch = ?';

/** A value refers only to results that its node's record names, because any other result may be erased. */
export class NodeValues {
  readonly #database: CacheDatabase;

  constructor(database: CacheDatabase) {
    this.#database = database;
  }

  get(ref: BranchRef, digest: string): string {
    const sql = `SELECT value ${VALUES_OF_NODE} AND digest = ?`;
    const stored = this.#database.get<ValueRow>(sql, ref.tree, ref.branch, digest)?.value;
    return this.#database.checked(stored ? this.#whole(ref, stored) : this.#result(ref, digest), digest);
  }

  /** Saves `values`, and deletes the values that `record` no longer refers to. */
  save(
    ref: BranchRef,
    record: NodeRecord | undefined,
    last: NodeRecord | undefined,
    values: ReadonlyMap<string, string>,
  ): void {
    const { tree, branch } = ref;
    const parts = new Set(partsOf(record));
    if (last) {
      const sql = `DELETE ${VALUES_OF_NODE} AND digest NOT IN (SELECT value FROM json_each(?))`;
      this.#database.run(sql, tree, branch, JSON.stringify(record?.steps.map((step) => step.digest) ?? []));
    }
    const givesUpResult = partsOf(last).some((key) => !parts.has(key));
    const toSave = givesUpResult ? new Map([...this.#shortened(ref), ...values]) : values;
    if (toSave.size === 0) return;

    const results = this.#resultsNamed(ref, parts);
    const shared = new SharedText(results);
    for (const [digest, value] of toSave) {
      if (results.some((result) => result.digest === digest) && !givesUpResult) continue;
      const sql = 'INSERT OR REPLACE INTO node_values VALUES (?, ?, ?, ?)';
      this.#database.run(sql, tree, branch, digest, shared.shorten(value));
    }
  }

  #result({ tree, branch }: BranchRef, digest: string): string {
    const row = this.#database.get<ValueRow>(
      `SELECT value ${RESULTS_OF_NODE} AND digest = ?`,
      tree,
      branch,
      digest,
    );
    if (!row) throw new TransientError('the cache no longer holds the value of an earlier step');
    return row.value;
  }

  #whole(ref: BranchRef, stored: string): string {
    const pieces = piecesIn(stored);
    return pieces
      ? joinPieces(this.#database.parse<Piece[]>(pieces), (digest) => this.#result(ref, digest))
      : stored;
  }

  /** Returns, in full, the node's values that refer to results. */
  #shortened(ref: BranchRef): [digest: string, value: string][] {
    return this.#database
      .all<ValueRow>(`SELECT digest, value ${VALUES_OF_NODE}`, ref.tree, ref.branch)
      .filter(({ value }) => piecesIn(value))
      .map(({ digest, value }) => [digest, this.#whole(ref, value)]);
  }

  #resultsNamed({ tree, branch }: BranchRef, parts: ReadonlySet<string>): ValueRow[] {
    if (parts.size === 0) return [];
    const keys = new Set(Array.from(parts, (key) => packed(key).toString('hex')));
    const sql = `SELECT lower(hex(key)) AS key, digest, value ${RESULTS_OF_NODE} AND in_use`;
    return this.#database
      .all<ValueRow & { key: string }>(sql, tree, branch)
      .filter(({ key }) => keys.has(key));
  }
}
