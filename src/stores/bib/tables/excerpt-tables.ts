// The tables of excerpts in version 6 of bib.sqlite, and the log of people's work.

export const EXCERPT_TABLES = [
  // The columns from `state` on are derived. `exact` is null for a whole comment, and after a withdrawal.
  `excerpts (
    id INTEGER PRIMARY KEY,
    key TEXT NOT NULL UNIQUE DEFAULT (lower(hex(randomblob(8)))),
    item_id INTEGER NOT NULL,
    topic TEXT NOT NULL,
    kind TEXT NOT NULL DEFAULT 'coded' CHECK (kind IN ('coded', 'rejected', 'suggested')),
    position TEXT CHECK (position IN ('support', 'oppose', 'change', 'none')),
    signed_by TEXT NOT NULL DEFAULT '',
    signed_at TEXT,
    suggested_by TEXT,
    note TEXT,
    exact TEXT,
    prefix TEXT NOT NULL DEFAULT '',
    suffix TEXT NOT NULL DEFAULT '',
    repeat_json TEXT,
    state TEXT NOT NULL DEFAULT 'lost',
    start_offset INTEGER,
    end_offset INTEGER,
    text_digest TEXT,
    group_id TEXT,
    shared_passage TEXT
  )`,
  // A passage that was coded in a form letter, and the members that hold it. The lists are JSON.
  `shared_passages (
    id TEXT PRIMARY KEY,
    docket TEXT NOT NULL,
    group_id TEXT NOT NULL,
    roster TEXT NOT NULL,
    size INTEGER NOT NULL,
    words TEXT NOT NULL,
    sentences TEXT NOT NULL,
    with_sentences TEXT,
    with_words TEXT NOT NULL
  )`,
  // A group's members as they were when a passage was looked for, so that only the changed ones are read again.
  'group_rosters (digest TEXT PRIMARY KEY, members TEXT NOT NULL)',
  // The state of the other stores for which the derived columns hold. Every edit raises `revision`.
  'excerpt_placing (stamp TEXT NOT NULL, revision INTEGER NOT NULL, needs_erasing INTEGER NOT NULL)',
  // Triggers give a topic a new stamp whenever one of its excerpts changes, so a reader knows what to read again.
  'topic_stamps (topic TEXT PRIMARY KEY, stamp BLOB) WITHOUT ROWID',
  // It never holds a comment's words.
  `work_log (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    signed_at TEXT,
    signed_by TEXT,
    action TEXT NOT NULL,
    docket TEXT,
    comment TEXT,
    topic TEXT,
    detail TEXT
  )`,
];

const UNPLACE = "UPDATE excerpt_placing SET stamp = '', revision = revision + 1";

/** A stamp is random, so that a restored copy of the file never passes for the present one. */
const restamp = (topics: string): string => `
  DELETE FROM topic_stamps WHERE topic IN (${topics});
  INSERT INTO topic_stamps SELECT *, randomblob(8) FROM (${topics});`;

export const EXCERPT_INDEXES = `
  CREATE INDEX excerpts_by_item ON excerpts (item_id);
  CREATE INDEX excerpts_by_topic ON excerpts (topic);
  CREATE INDEX excerpts_by_shared_passage ON excerpts (shared_passage) WHERE shared_passage IS NOT NULL;
  CREATE INDEX shared_passages_by_group ON shared_passages (docket, group_id);`;

/** The triggers have an excerpt placed again when it was added or moved in SQL. */
export const EXCERPT_SETUP = `
  ${EXCERPT_INDEXES}
  INSERT INTO excerpt_placing VALUES ('', 0, 0);

  -- REPLACE deletes a row without running the triggers on DELETE.
  CREATE TRIGGER topic_gains BEFORE INSERT ON excerpts
  BEGIN ${restamp('SELECT NEW.topic UNION SELECT topic FROM excerpts WHERE id = NEW.id OR key = NEW.key')} END;
  CREATE TRIGGER topic_changes AFTER UPDATE ON excerpts BEGIN ${restamp('SELECT OLD.topic UNION SELECT NEW.topic')} END;
  CREATE TRIGGER topic_loses AFTER DELETE ON excerpts BEGIN ${restamp('SELECT OLD.topic')} END;

  CREATE TRIGGER excerpt_item_deleted AFTER DELETE ON items BEGIN DELETE FROM excerpts WHERE item_id = OLD.id; END;
  CREATE TRIGGER excerpt_added AFTER INSERT ON excerpts WHEN NEW.text_digest IS NULL BEGIN ${UNPLACE}; END;
  CREATE TRIGGER excerpt_moved AFTER UPDATE OF item_id, exact ON excerpts
  WHEN NEW.text_digest IS OLD.text_digest AND (NEW.item_id <> OLD.item_id OR NEW.exact IS NOT OLD.exact)
  BEGIN UPDATE excerpts SET text_digest = NULL WHERE id = NEW.id; ${UNPLACE}; END;
  CREATE TRIGGER shared_passage_unused AFTER DELETE ON excerpts WHEN OLD.shared_passage IS NOT NULL BEGIN
    DELETE FROM shared_passages
    WHERE id = OLD.shared_passage AND NOT EXISTS (SELECT 1 FROM excerpts WHERE shared_passage = OLD.shared_passage);
  END;`;
