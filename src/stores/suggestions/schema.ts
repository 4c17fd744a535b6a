// The tables of suggestions.sqlite. The passages' words lie apart from the suggestions, so counting reads none of them.

import type { Migrations } from '../../../cache/sqlite.ts';
import { STAMP_TABLE } from '../base/connection.ts';

export const SUGGESTIONS_STORE = 'suggestions';

export const SUGGESTIONS_MIGRATIONS: Migrations = [
  `${STAMP_TABLE}
  CREATE TABLE comments (
    id INTEGER PRIMARY KEY,
    docket TEXT NOT NULL,
    comment TEXT NOT NULL,
    digest TEXT NOT NULL,
    UNIQUE (docket, comment)
  );
  -- Each comment's suggested passages, as a JSON list of their anchors and places.
  CREATE TABLE passages (comment_id INTEGER PRIMARY KEY, list TEXT NOT NULL);
  CREATE TABLE suggestions (
    comment_id INTEGER NOT NULL,
    number INTEGER NOT NULL,
    topic TEXT NOT NULL,
    position TEXT,
    suggester TEXT NOT NULL,
    score REAL,
    passage INTEGER NOT NULL,
    start INTEGER NOT NULL,
    end INTEGER NOT NULL,
    PRIMARY KEY (comment_id, number)
  ) WITHOUT ROWID;
  CREATE INDEX suggestions_by_topic ON suggestions (topic, comment_id);
  -- The last outline that had no mistake, as JSON.
  CREATE TABLE outline (id INTEGER PRIMARY KEY CHECK (id = 1), digest TEXT NOT NULL, topics TEXT NOT NULL);`,
];
