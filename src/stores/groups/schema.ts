// The tables of groups.sqlite: a signature for each comment, and the groups that they form. All of it is derived.

import type { Migrations } from '../../../cache/sqlite.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { type Connection, STAMP_TABLE } from '../base/connection.ts';
import { openDerivedForReading, storeFileOf, unlessDamaged } from '../base/derived-file.ts';

export const GROUPS_STORE = 'groups';

// The table `campaigns` holds the groups, and the column `campaign` holds a group's row id. Those stored names
// are a released format, so they stay. Outside SQL, the word is "group".
export const GROUPS_MIGRATIONS: Migrations = [
  `
  ${STAMP_TABLE}

  -- The columns from submissions on are null for a withdrawn comment.
  CREATE TABLE signatures (
    id INTEGER PRIMARY KEY,
    docket TEXT NOT NULL,
    comment TEXT NOT NULL,
    digest TEXT NOT NULL,
    campaign INTEGER,
    extension INTEGER NOT NULL DEFAULT 0,
    submissions INTEGER,
    counted INTEGER,
    sample INTEGER,
    wording TEXT,
    phrases INTEGER,
    sketch BLOB
  );
  CREATE UNIQUE INDEX signatures_by_name ON signatures (docket, comment);
  CREATE INDEX signatures_by_docket ON signatures (docket);
  CREATE INDEX signatures_by_campaign ON signatures (campaign) WHERE campaign IS NOT NULL;

  -- The id is private to this file. The name is the group id that users see.
  CREATE TABLE campaigns (
    id INTEGER PRIMARY KEY,
    docket TEXT NOT NULL,
    name TEXT NOT NULL,
    size INTEGER NOT NULL,
    exact INTEGER NOT NULL,
    submissions INTEGER NOT NULL,
    counted INTEGER NOT NULL,
    sample INTEGER NOT NULL,
    representative TEXT NOT NULL,
    lost_member INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX campaigns_by_name ON campaigns (docket, name);

  -- Dockets whose signatures have changed since they were last grouped.
  CREATE TABLE unsettled (docket TEXT PRIMARY KEY) WITHOUT ROWID;

  CREATE VIEW members AS
    SELECT signatures.docket, comment, name AS group_id FROM signatures JOIN campaigns ON campaigns.id = campaign
    WHERE campaign IS NOT NULL;
  `,
  // These columns are null until the rule has run again, which a seal holds back.
  `
  ALTER TABLE signatures ADD COLUMN words TEXT;
  ALTER TABLE signatures ADD COLUMN body TEXT;
  ALTER TABLE signatures ADD COLUMN length INTEGER;
  ALTER TABLE signatures ADD COLUMN has_gap INTEGER;

  -- A group's members are listed in the agency's order, and compared, without reading their sketches.
  DROP INDEX signatures_by_campaign;
  CREATE INDEX signatures_by_campaign ON signatures (campaign, length(comment), comment, wording, counted)
    WHERE campaign IS NOT NULL;
  `,
];

/** A file of this version is read without being migrated. It lacks only the columns that review reads. */
const OLDEST_READABLE = 1;

export const openGroupsForReading = (layout: Layout): Connection | undefined =>
  unlessDamaged(() =>
    openDerivedForReading(storeFileOf(layout, GROUPS_STORE), GROUPS_MIGRATIONS, OLDEST_READABLE),
  );
