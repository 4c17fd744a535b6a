// The tables of bib.sqlite. Users write to them too, with any SQLite client, so every column that
// they may leave out has a default, and triggers stand in for foreign keys, which clients leave off.

import type { Migrations } from '../../../cache/sqlite.ts';
import { RESTAMP } from '../base/connection.ts';
import { RANDOM_KEY } from './item-keys.ts';
import { ANCHOR_TABLES } from './tables/anchor-tables.ts';
import { INDEX_VIEW } from './tables/comments-index-view.ts';
import { IMPORT_TABLES } from './tables/import-tables.ts';
import { OWN_WORK_TABLES } from './tables/own-work-tables.ts';
import { addTopicTables } from './tables/topic-tables.ts';

const TEXT = "TEXT NOT NULL DEFAULT ''";
const KEY = `TEXT NOT NULL DEFAULT (${RANDOM_KEY})`;
const NOW = "TEXT NOT NULL DEFAULT (strftime('%Y-%m-%dT%H:%M:%SZ', 'now'))";
const DERIVED = 'derived INTEGER NOT NULL DEFAULT 0';

/** No real digest equals 'edited', so the next build restores the item's derived rows. */
const markEdited = (itemId: string): string => `
  ${RESTAMP} WHERE EXISTS (
    SELECT 1 FROM origins WHERE item_id = ${itemId} AND kind = 'comment' AND digest IS NOT NULL
  );
  UPDATE origins SET digest = 'edited' WHERE item_id = ${itemId} AND digest IS NOT NULL;`;

const watchDerivedRows = (table: string, columns: string): string => `
  CREATE TRIGGER ${table}_deleted AFTER DELETE ON ${table} WHEN OLD.derived
  BEGIN ${markEdited('OLD.item_id')} END;
  CREATE TRIGGER ${table}_edited AFTER UPDATE OF ${columns} ON ${table} WHEN OLD.derived
  BEGIN ${markEdited('OLD.item_id')} END;`;

export const BIB_MIGRATIONS: Migrations = [
  `
  CREATE TABLE items (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key ${KEY} UNIQUE,
    item_type TEXT NOT NULL DEFAULT 'source',
    title ${TEXT},
    url ${TEXT},
    date_published ${TEXT},
    abstract ${TEXT},
    institution ${TEXT},
    extra ${TEXT},
    extra_json TEXT NOT NULL DEFAULT '{}',
    access_date ${NOW},
    updated_at ${NOW}
  );
  CREATE INDEX idx_items_url ON items (url);

  CREATE TABLE tags (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE);

  -- A tag can be both derived and the user's own, and goes only when it is neither.
  CREATE TABLE item_tags (
    item_id INTEGER NOT NULL,
    tag_id INTEGER NOT NULL,
    ${DERIVED},
    own INTEGER NOT NULL DEFAULT 1,
    PRIMARY KEY (item_id, tag_id)
  ) WITHOUT ROWID;
  CREATE INDEX idx_item_tags_tag ON item_tags (tag_id);

  CREATE TABLE attachments (
    id INTEGER PRIMARY KEY,
    item_id INTEGER NOT NULL,
    key ${KEY},
    filename ${TEXT},
    content_type ${TEXT},
    storage_path ${TEXT},
    title ${TEXT},
    sha256 ${TEXT},
    ${DERIVED}
  );
  CREATE UNIQUE INDEX idx_attachments_item_filename ON attachments (item_id, filename);

  CREATE TABLE notes (id INTEGER PRIMARY KEY, item_id INTEGER NOT NULL, title ${TEXT}, content ${TEXT}, ${DERIVED});
  CREATE INDEX idx_notes_item ON notes (item_id);

  CREATE TABLE collections (id INTEGER PRIMARY KEY, key ${KEY}, name ${TEXT}, parent_id INTEGER);
  CREATE TABLE item_collections (
    item_id INTEGER NOT NULL,
    collection_id INTEGER NOT NULL,
    PRIMARY KEY (item_id, collection_id)
  ) WITHOUT ROWID;

  CREATE TABLE dockets (
    id TEXT PRIMARY KEY,
    rule_cms_id ${TEXT},
    fr_document_id ${TEXT},
    fr_object_id ${TEXT},
    comment_end_date ${TEXT},
    pull_watermark ${TEXT},
    last_pull_at ${TEXT},
    last_pull_new INTEGER,
    sealed_at ${TEXT},
    seal_reason ${TEXT},
    counts_json TEXT NOT NULL DEFAULT '{}'
  );

  -- The remaining tables are the pipeline's own.
  CREATE TABLE store (stamp TEXT NOT NULL);
  INSERT INTO store VALUES ('');
  ${RESTAMP};

  -- What each derived item was derived from. A row outlasts its item, to keep the key.
  CREATE TABLE origins (
    kind TEXT NOT NULL,
    name TEXT NOT NULL,
    docket TEXT NOT NULL,
    key TEXT NOT NULL,
    added TEXT NOT NULL,
    identity TEXT NOT NULL,
    item_id INTEGER,
    digest TEXT,
    PRIMARY KEY (kind, name, docket)
  ) WITHOUT ROWID;
  CREATE INDEX origins_by_item ON origins (item_id);
  CREATE INDEX origins_reserved_keys ON origins (key) WHERE item_id IS NULL;

  CREATE TABLE docket_digests (id TEXT PRIMARY KEY, digest TEXT NOT NULL) WITHOUT ROWID;

  CREATE TRIGGER items_deleted AFTER DELETE ON items BEGIN
    ${markEdited('OLD.id')}
    UPDATE origins SET item_id = NULL, digest = NULL, key = OLD.key WHERE item_id = OLD.id;
    DELETE FROM item_tags WHERE item_id = OLD.id;
    DELETE FROM attachments WHERE item_id = OLD.id;
    DELETE FROM notes WHERE item_id = OLD.id;
    DELETE FROM item_collections WHERE item_id = OLD.id;
  END;
  CREATE TRIGGER items_edited
  AFTER UPDATE OF item_type, title, url, date_published, abstract, institution, extra_json ON items
  BEGIN ${markEdited('OLD.id')} END;
  CREATE TRIGGER tags_deleted AFTER DELETE ON tags BEGIN DELETE FROM item_tags WHERE tag_id = OLD.id; END;
  CREATE TRIGGER tags_renamed AFTER UPDATE OF name ON tags
  BEGIN UPDATE item_tags SET tag_id = tag_id WHERE tag_id = OLD.id AND derived; END;
  ${watchDerivedRows('item_tags', 'item_id, tag_id')}
  ${watchDerivedRows('attachments', 'item_id, filename, content_type, storage_path, title, sha256')}
  ${watchDerivedRows('notes', 'item_id, title, content')}
  CREATE TRIGGER dockets_deleted AFTER DELETE ON dockets
  BEGIN UPDATE docket_digests SET digest = 'edited' WHERE id = OLD.id; END;
  CREATE TRIGGER dockets_edited AFTER UPDATE ON dockets
  BEGIN UPDATE docket_digests SET digest = 'edited' WHERE id = OLD.id; END;
  `,
  ANCHOR_TABLES,
  IMPORT_TABLES,
  INDEX_VIEW,
  OWN_WORK_TABLES,
  addTopicTables,
];
