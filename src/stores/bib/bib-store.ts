// Keeps the derived rows of bib.sqlite, side by side with the items, tags and notes that users add.

import { relative, sep } from 'node:path';
import type { BranchRef, RowChange } from '../../../graph/store.ts';
import type { BibRows } from '../../../rules/bib.ts';
import type { DocketRecord } from '../../../rules/record.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { Connection } from '../base/connection.ts';
import { SqliteStore } from '../base/sqlite-store.ts';
import type { Opening } from '../base/store-kind.ts';
import {
  type AnchorRows,
  areAnchorsCurrent,
  dropOrphanedAnchors,
  keyOfNotice,
  replaceAnchors,
} from './anchor-rows.ts';
import { type DocketState, proposalRows, publicationsOf, writeDocketRow } from './dockets.ts';
import { fingerprintOf } from './item-keys.ts';
import { openBibForReading, openBibForWriting, usingBib } from './open.ts';
import { type OriginName, Origins } from './origins.ts';
import { eraseWithdrawnWords, type Placing, placingOf, savePlacements } from './own-work/excerpt-placing.ts';
import type { Placements } from './own-work/stored-excerpt.ts';
import { bibRowsOf } from './read-back.ts';
import { RenamedFolders } from './renamed-folders.ts';

export type { DocketState };

const DERIVED_ORIGINS = 'SELECT kind, name, docket FROM origins WHERE digest IS NOT NULL';

export class BibStore extends SqliteStore<BibRows> {
  protected readonly digests = `SELECT docket, name AS comment, digest FROM origins
    WHERE kind = 'comment' AND digest IS NOT NULL`;
  protected override readonly order = 'comment, docket';
  readonly #layout: Layout;
  readonly #origins: Origins;
  readonly #renamed: RenamedFolders;
  /** Undefined if the store is open only for reading. */
  readonly #warn: Opening['warn'] | undefined;

  private constructor(layout: Layout, db: Connection, warn?: Opening['warn']) {
    super(db);
    this.#warn = warn;
    this.#renamed = new RenamedFolders(db, layout);
    this.#layout = layout;
    this.#origins = new Origins(db, relative(layout.root, layout.comments).replaceAll(sep, '/'));
  }

  static openForWriting(layout: Layout, warn: Opening['warn'] = () => {}): BibStore {
    return new BibStore(layout, openBibForWriting(layout), warn);
  }

  static openForReading(layout: Layout): BibStore | undefined {
    const db = openBibForReading(layout);
    return db && new BibStore(layout, db);
  }

  protected override using<T>(work: (db: Connection) => T): T {
    return usingBib(this.#layout, () => work(this.db));
  }

  protected replace(changes: readonly RowChange<BibRows>[]): void {
    for (const { tree, branch, rows } of changes) {
      const name: OriginName = { kind: 'comment', name: branch, docket: tree };
      this.#renamed.watch(name, () =>
        rows ? this.#origins.put(name, rows.digest, rows.value) : this.#origins.remove(name),
      );
    }
  }

  async finish(): Promise<void> {
    this.#followRenames();
  }

  async rowsOf({ tree, branch }: BranchRef): Promise<BibRows | undefined> {
    return this.using((db) => bibRowsOf(db, tree, branch));
  }

  /** Moves users' work on a comment whose id passes to a later one. Returns whether there was any. */
  handOver({ tree, branch }: BranchRef, newName: string, laterDay: string | null): boolean {
    const from: OriginName = { kind: 'comment', name: branch, docket: tree };
    return this.write(() => this.#origins.handOver(from, { ...from, name: newName }, laterDay));
  }

  /** Returns undefined if there are no excerpts. */
  placing(): Placing | undefined {
    return this.using(placingOf);
  }

  /** Returns false if someone made an edit since `placing` was read. */
  savePlacements(placements: Placements, placing: Placing): boolean {
    return this.write((db) => savePlacements(db, placements, placing));
  }

  eraseWithdrawnWords(): void {
    this.using(eraseWithdrawnWords);
  }

  /** Writes the docket's row and its notices' items, if they changed. The stamp covers only comments, so it does not change. */
  syncDocket(docket: DocketRecord, state: DocketState): void {
    const db = this.db;
    const digest = fingerprintOf([docket, state]);
    const held = this.using(() => db.value('SELECT digest FROM docket_digests WHERE id = ?', docket.id));
    if (held !== digest) {
      this.write(() => {
        writeDocketRow(db, docket, state);
        db.run('INSERT OR REPLACE INTO docket_digests VALUES (?, ?)', docket.id, digest);
      });
    }
    this.syncPublications(docket);
  }

  /** Makes an item for each of the docket's proposals, and for every other notice that is held. */
  syncPublications(docket: DocketRecord): void {
    const db = this.db;
    const items = publicationsOf(this.#layout, docket).map((publication) => {
      const rows = proposalRows(docket.id, publication);
      const name: OriginName = {
        kind: 'proposal',
        name: publication.federalRegisterNumber,
        docket: docket.id,
      };
      return { name, rows, digest: fingerprintOf(rows) };
    });
    const { changed, gone } = this.using(() => ({
      changed: items.filter(({ name, digest }) => this.#digestOf(name) !== digest),
      gone: db
        .rows<OriginName>(`${DERIVED_ORIGINS} AND kind = 'proposal' AND docket = ?`, docket.id)
        .filter((held) => !items.some(({ name }) => name.name === held.name)),
    }));
    if (changed.length + gone.length === 0) return;
    this.write(() => {
      // Record the docket now, so that `keepDockets` finds it even if the build stops before its row is written.
      db.run("INSERT OR IGNORE INTO docket_digests VALUES (?, '')", docket.id);
      for (const { name, digest, rows } of changed) this.#origins.put(name, digest, rows);
      for (const name of gone) this.#origins.remove(name);
      dropOrphanedAnchors(db);
    });
  }

  /** If `digest` is undefined, returns whether the notice has no derived paragraphs. */
  areAnchorsCurrent(docket: string, number: string, digest: string | undefined): boolean {
    return this.using(() => {
      const key = keyOfNotice(this.db, docket, number);
      return key === undefined || areAnchorsCurrent(this.db, key, digest);
    });
  }

  replaceAnchors(docket: string, number: string, rows: AnchorRows | undefined): void {
    this.write(() => replaceAnchors(this.db, keyOfNotice(this.db, docket, number)!, rows));
  }

  /** Drops the derived rows of every docket that is not in `ids`. */
  keepDockets(ids: readonly string[]): void {
    const db = this.db;
    const known = this.using(() => db.column<string>('SELECT id FROM docket_digests'));
    for (const docket of known.filter((id) => !ids.includes(id))) {
      this.write(() => {
        const names = db.rows<OriginName>(`${DERIVED_ORIGINS} AND docket = ?`, docket);
        for (const name of names) this.#origins.remove(name);
        db.run('DELETE FROM dockets WHERE id = ?', docket);
        db.run('DELETE FROM docket_digests WHERE id = ?', docket);
        dropOrphanedAnchors(db);
        if (names.some(({ kind }) => kind === 'comment')) db.restamp();
      });
    }
  }

  /** Removes all that is derived, down to the raw bytes. Keys and users' work stay. */
  clean(): void {
    const db = this.db;
    this.write(() => {
      for (const name of db.rows<OriginName>(DERIVED_ORIGINS)) this.#origins.retire(name);
      db.run('DELETE FROM dockets WHERE id IN (SELECT id FROM docket_digests)');
      db.run('DELETE FROM docket_digests');
      dropOrphanedAnchors(db);
      db.restamp();
    });
    this.using(() => db.eraseDeletedBytes());
  }

  override close(): void {
    try {
      if (!this.#warn || !this.db.database.open) return;
      // An interrupted build never calls `finish`, and the next build would not know what this one saw.
      this.#followRenames();
      // A plain copy of the file is then whole, even if another program has the file open.
      this.db.checkpoint();
    } finally {
      super.close();
    }
  }

  #followRenames(): void {
    if (!this.#renamed.hasNews) return;
    for (const message of this.write(() => this.#renamed.follow())) this.#warn?.(message);
  }

  #digestOf({ kind, name, docket }: OriginName): string | undefined {
    const sql = 'SELECT digest FROM origins WHERE kind = ? AND name = ? AND docket = ?';
    return this.db.value(sql, kind, name, docket);
  }
}
