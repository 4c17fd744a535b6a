// Reads a comment's derived rows out of the databases again, as the values that the rules gave.

import type { BranchRef } from '../../graph/store.ts';
import type { BibFile, BibItem, BibRows } from '../../rules/bib.ts';
import type { IndexedComment, IndexRows, Passage } from '../../rules/index.ts';
import type { Layout } from '../workspace/layout.ts';
import { openForReading } from '../../cache/sqlite.ts';
import { openBibForReading } from './bib-file.ts';
import { Connection } from './connection.ts';
import { headingOf, INDEX_MIGRATIONS } from './index-schema.ts';
import { isDamage } from './index-store.ts';

function bibRowsOf(db: Connection, { tree, branch }: BranchRef): BibRows | undefined {
  const found = db.row<BibItem & { id: number }>(
    `SELECT id, item_type AS itemType, title, url, date_published AS datePublished, abstract, institution,
       extra_json AS extraJson
     FROM origins JOIN items ON id = item_id
     WHERE kind = 'comment' AND name = ? AND docket = ? AND digest IS NOT NULL`,
    branch,
    tree,
  );
  if (!found) return undefined;
  const { id, ...item } = found;
  const files = db.rows<BibFile>(
    'SELECT filename, content_type AS contentType, title, sha256 FROM attachments WHERE item_id = ? AND derived',
    id,
  );
  return {
    item,
    tags: db
      .column<string>('SELECT name FROM item_tags JOIN tags ON id = tag_id WHERE item_id = ? AND derived', id)
      .toSorted(),
    files: files.toSorted((a, b) => (a.filename < b.filename ? -1 : 1)),
    note: db.value<string>('SELECT content FROM notes WHERE item_id = ? AND derived', id) ?? null,
  };
}

function indexRowsOf(db: Connection, { tree, branch }: BranchRef): IndexRows | undefined {
  const sql = 'SELECT id, json FROM comments JOIN details USING (id) WHERE docket = ? AND comment = ?';
  const found = db.row<{ id: number; json: string }>(sql, tree, branch);
  if (!found) return undefined;
  // A passage that FTS5 does not know of cannot be found, so it counts as absent.
  const passages = db.rows<Omit<Passage, 'ocr'> & { ocr: number }>(
    `SELECT attachment, page, member, ocr, text FROM passages JOIN words_docsize USING (id)
     WHERE id > ? AND id < ? ORDER BY id`,
    headingOf(found.id),
    headingOf(found.id + 1),
  );
  return {
    comment: JSON.parse(found.json) as IndexedComment | null,
    passages: passages.map((passage) => ({ ...passage, ocr: passage.ocr !== 0 })),
  };
}

function openIndex(layout: Layout): Connection | undefined {
  try {
    const database = openForReading(layout.index, INDEX_MIGRATIONS);
    return database && new Connection(database);
  } catch (error) {
    if (isDamage(error)) return undefined;
    throw error;
  }
}

/** Leaves out row ids, keys, timestamps and all that users have added. */
export class StoredRows {
  readonly #bib: Connection | undefined;
  readonly #index: Connection | undefined;

  constructor(layout: Layout) {
    this.#bib = openBibForReading(layout);
    this.#index = openIndex(layout);
  }

  /** The comments of a docket that either database has rows for. */
  commentsIn(docket: string): Set<string> {
    const inBib = "SELECT name FROM origins WHERE kind = 'comment' AND docket = ? AND digest IS NOT NULL";
    return new Set([
      ...(this.#bib?.column<string>(inBib, docket) ?? []),
      ...(this.#index?.column<string>('SELECT comment FROM comments WHERE docket = ?', docket) ?? []),
    ]);
  }

  /** By the name of the store. */
  of(ref: BranchRef): { bib: BibRows | undefined; index: IndexRows | undefined } {
    return {
      bib: this.#bib && bibRowsOf(this.#bib, ref),
      index: this.#index && indexRowsOf(this.#index, ref),
    };
  }

  close(): void {
    this.#bib?.close();
    this.#index?.close();
  }
}
