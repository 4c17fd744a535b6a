// The part of the ledger that says which shards of comments were last found to be just as the ledger has them.
// A shard that the build's own scan finds unchanged since then need not be checked file by file.

import { shardOf } from '../../../cache/shard.ts';
import type { LedgerDatabase } from './ledger-database.ts';

export interface ShardAudit {
  /** The scan's digest of the shard when it agreed with the ledger. Null if it is not known to agree. */
  digest: string | null;
  /** The comments that have files still to be fetched. */
  readonly wanting: string[];
}

export class AuditedShards {
  readonly #database: LedgerDatabase;

  constructor(database: LedgerDatabase) {
    this.#database = database;
  }

  /** If there are any audits, and each has a digest, then their shards hold every supplied comment. */
  of(docket: string): Map<number, ShardAudit> {
    const query = this.#database.sql('SELECT shard, digest, wanting FROM audits WHERE docket = ?');
    const rows = query.raw().all(docket) as [number, string | null, string][];
    return new Map(
      rows.map(([shard, digest, wanting]) => [shard, { digest, wanting: JSON.parse(wanting) as string[] }]),
    );
  }

  replace(docket: string, audits: ReadonlyMap<number, ShardAudit>): void {
    this.forget(docket);
    const insert = this.#database.sql('INSERT INTO audits VALUES (?, ?, ?, ?)');
    for (const [shard, { digest, wanting }] of audits)
      insert.run(docket, shard, digest, JSON.stringify(wanting));
  }

  /** Call this when a comment is first supplied, and when its entry in the ledger changes. */
  doubt(docket: string, id: string): void {
    this.#database
      .sql(`INSERT INTO audits (docket, shard) VALUES (?, ?)
      ON CONFLICT DO UPDATE SET digest = NULL WHERE digest IS NOT NULL`)
      .run(docket, shardOf(id));
  }

  forget(docket: string): void {
    this.#database.sql('DELETE FROM audits WHERE docket = ?').run(docket);
  }
}
