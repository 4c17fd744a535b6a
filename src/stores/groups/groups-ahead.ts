// The groups as a build will leave them. Pending changes are applied to a copy in memory, so a dry run writes nothing.

import Database from 'better-sqlite3';
import type { BranchRef, RowChange } from '../../../graph/store.ts';
import type { GroupRows } from '../../../rules/groups.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { Connection } from '../base/connection.ts';
import { usingDerived } from '../base/derived-file.ts';
import { POSTING_ORDER } from './group-id.ts';
import { GroupsStore } from './groups-store.ts';
import { GROUPS_MIGRATIONS, openGroupsForReading } from './schema.ts';

/** These bytes of a database's header say that it has a -wal file, which a database in memory cannot have. */
const JOURNAL_BYTES = [18, 20] as const;

const DIFFERING_MEMBERS = `SELECT comment FROM (
    SELECT comment, row_number() OVER (PARTITION BY ifnull(wording, sketch) ORDER BY ${POSTING_ORDER}) AS copy
    FROM signatures WHERE campaign = ?)
  WHERE copy = 1 ORDER BY ${POSTING_ORDER} LIMIT ?`;

function copyInMemory(layout: Layout): Connection {
  const stored = openGroupsForReading(layout);
  try {
    const copy = new Database(stored?.database.serialize().fill(1, ...JOURNAL_BYTES) ?? ':memory:');
    for (const migration of GROUPS_MIGRATIONS.slice(
      copy.pragma('user_version', { simple: true }) as number,
    )) {
      if (typeof migration === 'string') copy.exec(migration);
      else migration(copy);
    }
    return new Connection(copy);
  } finally {
    stored?.close();
  }
}

export class GroupsAhead {
  readonly #db: Connection | undefined;

  private constructor(db: Connection | undefined) {
    this.#db = db;
  }

  /** Close it when done. */
  static async after(layout: Layout, changes: AsyncIterable<RowChange<GroupRows>>): Promise<GroupsAhead> {
    let db: Connection | undefined;
    let store: GroupsStore | undefined;
    for await (const change of changes) {
      store ??= new GroupsStore((db = copyInMemory(layout)), layout);
      await store.apply([change]);
    }
    await store?.settle();
    return new GroupsAhead(db ?? openGroupsForReading(layout));
  }

  /** Returns a number that tells the groups apart. It is not the group id that users see. */
  groupOf({ tree, branch }: BranchRef): number | undefined {
    const sql = 'SELECT campaign FROM signatures WHERE docket = ? AND comment = ?';
    return this.#read((db) => db.value<number>(sql, tree, branch));
  }

  /** Returns the first member with each of the group's first `limit` different texts. */
  differingMembersOf(group: number, limit: number): string[] {
    return this.#read((db) => db.column<string>(DIFFERING_MEMBERS, group, limit)) ?? [];
  }

  close(): void {
    this.#db?.close();
  }

  #read<T>(work: (db: Connection) => T): T | undefined {
    const db = this.#db;
    return db && usingDerived(db.database.name, () => work(db));
  }
}
