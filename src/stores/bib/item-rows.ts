// Writes the rows of one derived item. Only what differs is written, and users' rows are left alone.

import type { BibFile, BibItem, BibRows } from '../../../rules/bib.ts';
import type { Connection } from '../base/connection.ts';
import { keyFrom } from './item-keys.ts';
import { markWithdrawn } from './own-work/excerpt-rows.ts';
import { dropUnclaimedTag, tagIdOf } from './own-work/tag-rows.ts';

const NOTE_TITLE = 'Combined text';

const itemColumns = (item: BibItem): string[] => [
  item.itemType,
  item.title,
  item.url,
  item.datePublished,
  item.abstract,
  item.institution,
  item.extraJson,
];

function addTags(db: Connection, itemId: number, names: readonly string[]): void {
  for (const name of names) {
    db.run(
      'INSERT INTO item_tags (item_id, tag_id, derived, own) VALUES (?, ?, 1, 0) ON CONFLICT DO UPDATE SET derived = 1',
      itemId,
      tagIdOf(db, name),
    );
  }
}

/** An existing row keeps its key, and any column that an import added. An imported file gets its old key back. */
function putFiles(db: Connection, itemId: number, files: readonly BibFile[], folder: string): void {
  for (const file of files) {
    const path = `${folder}/${file.filename}`;
    db.run(
      `INSERT INTO attachments (item_id, key, filename, content_type, storage_path, title, sha256, derived)
       VALUES (
         :itemId,
         ifnull((SELECT fields ->> 'key' FROM imported_fields WHERE item_id = :itemId AND filename = :filename), :key),
         :filename, :contentType, :path, :title, :sha256, 1
       )
       ON CONFLICT DO UPDATE SET (content_type, storage_path, title, sha256) = (:contentType, :path, :title, :sha256)
       WHERE derived`,
      { ...file, itemId, path, key: keyFrom(path) },
    );
  }
}

function addNote(db: Connection, itemId: number, note: string | null): void {
  if (note === null) return;
  db.run(
    'INSERT INTO notes (item_id, title, content, derived) VALUES (?, ?, ?, 1)',
    itemId,
    NOTE_TITLE,
    note,
  );
}

function updateColumns(db: Connection, itemId: number, item: BibItem): boolean {
  const { changes } = db.run(
    `UPDATE items SET (item_type, title, url, date_published, abstract, institution, extra_json) = (?, ?, ?, ?, ?, ?, ?)
     WHERE id = ? AND (item_type, title, url, date_published, abstract, institution, extra_json) <> (?, ?, ?, ?, ?, ?, ?)`,
    ...itemColumns(item),
    itemId,
    ...itemColumns(item),
  );
  return changes > 0;
}

function updateTags(db: Connection, itemId: number, names: readonly string[]): boolean {
  const held = db.rows<{ id: number; name: string }>(
    'SELECT id, name FROM item_tags JOIN tags ON id = tag_id WHERE item_id = ? AND derived',
    itemId,
  );
  const outdated = held.filter(({ name }) => !names.includes(name));
  const missing = names.filter((name) => !held.some((tag) => tag.name === name));
  for (const { id } of outdated) {
    db.run('UPDATE item_tags SET derived = 0 WHERE item_id = ? AND tag_id = ?', itemId, id);
    dropUnclaimedTag(db, itemId, id);
  }
  addTags(db, itemId, missing);
  return outdated.length + missing.length > 0;
}

function updateFiles(db: Connection, itemId: number, files: readonly BibFile[], folder: string): boolean {
  const held = db.rows<BibFile & { id: number; path: string; derived: number }>(
    `SELECT id, filename, content_type AS contentType, storage_path AS path, title, sha256, derived
     FROM attachments WHERE item_id = ?`,
    itemId,
  );
  const missing = new Map(files.map((file) => [file.filename, file]));
  let changed = false;
  for (const row of held) {
    const file = missing.get(row.filename);
    const isCurrent =
      row.sha256 === file?.sha256 &&
      row.title === file.title &&
      row.contentType === file.contentType &&
      row.path === `${folder}/${file.filename}`;
    if (isCurrent || !row.derived) missing.delete(row.filename);
    else if (!file) changed = db.run('DELETE FROM attachments WHERE id = ?', row.id).changes > 0;
  }
  putFiles(db, itemId, [...missing.values()], folder);
  return changed || missing.size > 0;
}

function updateNote(db: Connection, itemId: number, note: string | null): boolean {
  const held = db.row<{ title: string; content: string }>(
    'SELECT title, content FROM notes WHERE item_id = ? AND derived',
    itemId,
  );
  if (held ? held.title === NOTE_TITLE && held.content === note : note === null) return false;
  db.run('DELETE FROM notes WHERE item_id = ? AND derived', itemId);
  addNote(db, itemId, note);
  return true;
}

/** What an import kept of a comment may hold its text, so it does not outlast a withdrawal. */
function dropImportedText(db: Connection, itemId: number): void {
  db.run('DELETE FROM notes WHERE item_id = ? AND id IN imported_text_notes', itemId);
  db.run("DELETE FROM imported_fields WHERE item_id = ? AND filename <> ''", itemId);
  db.run("UPDATE imported_fields SET fields = '{}' WHERE item_id = ?", itemId);
}

/** Adds to a proposal's rows the imported fields that the Federal Register's search does not return. */
export function withImportedFields(db: Connection, itemId: number, rows: BibRows): BibRows {
  const kept = db.row<{ institution: string | null; extraJson: string }>(
    `SELECT fields ->> 'institution' AS institution,
       json_patch(iif(json_valid(fields ->> 'extra_json'), fields ->> 'extra_json', '{}'), ?) AS extraJson
     FROM imported_fields WHERE item_id = ? AND filename = ''`,
    rows.item.extraJson,
    itemId,
  );
  return kept ? { ...rows, item: { ...rows.item, ...kept, institution: kept.institution ?? '' } } : rows;
}

/** `folder` holds the item's files, and is relative to the workspace. Returns the item's id. */
export function insertItem(db: Connection, key: string, rows: BibRows, folder: string, now: string): number {
  const { lastInsertRowid } = db.run(
    `INSERT INTO items (item_type, title, url, date_published, abstract, institution, extra_json, key, access_date, updated_at)
     VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
    ...itemColumns(rows.item),
    key,
    now,
    now,
  );
  const itemId = Number(lastInsertRowid);
  addTags(db, itemId, rows.tags);
  putFiles(db, itemId, rows.files, folder);
  addNote(db, itemId, rows.note);
  return itemId;
}

export function updateItem(db: Connection, itemId: number, rows: BibRows, folder: string, now: string): void {
  if (rows.tags.includes('status:withdrawn')) {
    dropImportedText(db, itemId);
    markWithdrawn(db, itemId);
    // An accepted name was read from the comment's own letter.
    db.run('DELETE FROM notes WHERE item_id = ? AND id IN accepted_names', itemId);
  }
  const changes = [
    updateColumns(db, itemId, rows.item),
    updateTags(db, itemId, rows.tags),
    updateFiles(db, itemId, rows.files, folder),
    updateNote(db, itemId, rows.note),
  ];
  if (changes.includes(true)) {
    db.run('UPDATE items SET access_date = :now, updated_at = :now WHERE id = :itemId', { now, itemId });
  }
}

/** Whether a user has added anything to the item. */
export const hasOwnWork = (db: Connection, itemId: number | null): boolean =>
  db.value(
    `SELECT extra <> ''
       OR EXISTS (SELECT 1 FROM item_tags WHERE item_id = items.id AND own)
       OR EXISTS (SELECT 1 FROM notes WHERE item_id = items.id AND NOT derived)
       OR EXISTS (SELECT 1 FROM attachments WHERE item_id = items.id AND NOT derived)
       OR EXISTS (SELECT 1 FROM excerpts WHERE item_id = items.id)
       OR EXISTS (SELECT 1 FROM item_collections WHERE item_id = items.id)
     FROM items WHERE id = ?`,
    itemId,
  ) === 1;

/** Deletes the item. If it was imported or a user has added to it, it stays with only its name, link and the user's work. */
export function retireItem(db: Connection, itemId: number, name: string, now: string): void {
  const held = db.row<{ itemType: string; url: string; isImported: number }>(
    `SELECT item_type AS itemType, url, EXISTS (SELECT 1 FROM imported_fields WHERE item_id = items.id) AS isImported
     FROM items WHERE id = ?`,
    itemId,
  );
  if (held && (held.isImported || hasOwnWork(db, itemId))) {
    const { itemType, url } = held;
    const item = {
      itemType,
      url,
      title: name,
      datePublished: '',
      abstract: '',
      institution: '',
      extraJson: '{}',
    };
    updateItem(db, itemId, { item, tags: [], files: [], note: null }, '', now);
  } else {
    updateTags(db, itemId, []);
    db.run('DELETE FROM items WHERE id = ?', itemId);
  }
}
