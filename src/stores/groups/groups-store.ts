// Keeps groups.sqlite: takes each comment's signature as it is built, and groups a docket once they are all in.

import type { BranchRef, RowChange } from '../../../graph/store.ts';
import type { GroupRows, Signature } from '../../../rules/groups.ts';
import type { TextFacts } from '../../../rules/groups/text-facts.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { Connection } from '../base/connection.ts';
import { SqliteStore } from '../base/sqlite-store.ts';
import { ChangeNotes, type ReplacedRow } from './clustering/change-notes.ts';
import { GroupReader, type GroupSummary } from './read-groups.ts';

const NAMED = 'docket = ? AND comment = ?';

type SignatureRow = Omit<Signature, 'counted' | 'sample' | 'sketch'> & {
  counted: number | null;
  sample: number;
  sketch: Buffer | null;
};

type FactsRow = Omit<TextFacts, 'hasGap'> & { hasGap: number };

const FACTS = 'SELECT words, body, length, has_gap AS hasGap FROM signatures WHERE words IS NOT NULL';

export class GroupsStore extends SqliteStore<GroupRows> {
  protected readonly digests = 'SELECT docket, comment, digest FROM signatures';
  readonly #layout: Layout;
  readonly #notes = new ChangeNotes();
  #reader: GroupReader | undefined;

  constructor(db: Connection, layout: Layout) {
    super(db);
    this.#layout = layout;
  }

  async rowsOf({ tree, branch }: BranchRef): Promise<GroupRows | undefined> {
    const sql = `SELECT submissions, counted, sample, wording, phrases, sketch FROM signatures WHERE ${NAMED}`;
    const row = this.using((db) => db.row<SignatureRow>(sql, tree, branch));
    if (!row || row.counted === null) return row && { signature: null };
    const sketch = row.sketch?.toString('base64') ?? null;
    const signature = { ...row, counted: row.counted === 1, sample: row.sample === 1, sketch };
    const facts = this.using((db) => db.row<FactsRow>(`${FACTS} AND ${NAMED}`, tree, branch));
    return { signature, ...(facts && { text: { ...facts, hasGap: facts.hasGap === 1 } }) };
  }

  settledRowsOf({ tree, branch }: BranchRef): GroupSummary | undefined {
    return (this.#reader ??= new GroupReader(this.#layout)).groupOf(tree, branch);
  }

  protected replace(changes: readonly RowChange<GroupRows>[]): void {
    for (const change of changes) this.#replace(change);
  }

  /** The file lists the dockets that need grouping, so the next build finishes the work of one that died. */
  async settle(): Promise<void> {
    for (const docket of this.using((db) => db.column<string>('SELECT docket FROM unsettled'))) {
      const { regroup } = await import('./regroup.ts');
      this.write((db) => {
        regroup(db, docket, this.#notes.take(docket));
        db.run('DELETE FROM unsettled WHERE docket = ?', docket);
      });
    }
  }

  override close(): void {
    this.#reader?.close();
    super.close();
  }

  #replace({ tree, branch, rows }: RowChange<GroupRows>): void {
    const db = this.db;
    const stored = db.row<ReplacedRow>(
      `SELECT id, campaign AS groupRowId, phrases, sketch FROM signatures WHERE ${NAMED}`,
      tree,
      branch,
    );
    if (!stored && !rows) return;
    if (db.run('INSERT OR IGNORE INTO unsettled VALUES (?)', tree).changes > 0) this.#notes.start(tree);
    if (stored) {
      db.run('DELETE FROM signatures WHERE id = ?', stored.id);
      db.run('UPDATE campaigns SET lost_member = 1 WHERE id = ?', stored.groupRowId);
      this.#notes.noteRemoved(tree, stored);
    }
    if (!rows) return;
    const { signature, text } = rows.value;
    const { lastInsertRowid } = db.run(
      `INSERT INTO signatures
         (docket, comment, digest, submissions, counted, sample, wording, phrases, sketch, words, body, length, has_gap)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      tree,
      branch,
      rows.digest,
      signature?.submissions,
      signature && Number(signature.counted),
      signature && Number(signature.sample),
      signature?.wording,
      signature?.phrases,
      signature?.sketch && Buffer.from(signature.sketch, 'base64'),
      text?.words,
      text?.body,
      text?.length,
      text && Number(text.hasGap),
    );
    this.#notes.noteAdded(tree, Number(lastInsertRowid), signature?.sample === true);
  }

  /** A failed transaction is rolled back, so the notes of its changes no longer hold. */
  protected override using<T>(work: (db: Connection) => T): T {
    try {
      return super.using(work);
    } catch (error) {
      this.#notes.forget();
      throw error;
    }
  }
}
