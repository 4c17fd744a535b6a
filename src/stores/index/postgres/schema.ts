// The text index's tables in Postgres. They mirror those of index.sqlite, with the workspace in every key.

import {
  connectPostgres,
  type MigrationStep,
  type Postgres,
  versionOf,
} from '../../../services/postgres/connect.ts';
import { refoldOkinas } from './refold.ts';

export const INDEX_COMPONENT = 'index';

// Names sort by their bytes, as in SQLite, whatever the database's locale.
// Columns of text have no statistics, since ANALYZE would copy samples of them into the catalog.
export const INDEX_STEPS: readonly MigrationStep[] = [
  `
  CREATE TABLE pipeline.index_workspaces (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    name text NOT NULL UNIQUE,
    folder text NOT NULL,
    stamp text NOT NULL,
    last_comment integer NOT NULL DEFAULT 0,
    passages bigint NOT NULL DEFAULT 0,
    words bigint NOT NULL DEFAULT 0
  );

  CREATE TABLE pipeline.index_comments (
    workspace integer NOT NULL REFERENCES pipeline.index_workspaces ON DELETE CASCADE,
    id integer NOT NULL,
    docket text COLLATE "C" NOT NULL,
    comment text COLLATE "C" NOT NULL,
    withdrawn boolean NOT NULL,
    posted text COLLATE "C",
    received text COLLATE "C",
    category text,
    state text,
    affiliations text NOT NULL,
    attachments integer NOT NULL,
    unread integer NOT NULL,
    submissions bigint NOT NULL,
    digest text NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (workspace, id),
    UNIQUE (workspace, docket, comment)
  );
  CREATE INDEX ON pipeline.index_comments (workspace, posted DESC NULLS LAST, comment, docket) WHERE NOT withdrawn;
  CREATE INDEX ON pipeline.index_comments (workspace) WHERE unread > 0;

  CREATE TABLE pipeline.index_passages (
    workspace integer NOT NULL REFERENCES pipeline.index_workspaces ON DELETE CASCADE,
    id bigint NOT NULL,
    attachment integer,
    page integer,
    member text,
    ocr boolean NOT NULL,
    text text NOT NULL,
    anchor text,
    length integer NOT NULL,
    words text NOT NULL,
    lexemes tsvector NOT NULL,
    PRIMARY KEY (workspace, id)
  );
  CREATE INDEX ON pipeline.index_passages USING gin (lexemes);

  ALTER TABLE pipeline.index_comments ALTER affiliations SET STATISTICS 0, ALTER json SET STATISTICS 0;
  ALTER TABLE pipeline.index_passages
    ALTER member SET STATISTICS 0, ALTER text SET STATISTICS 0, ALTER words SET STATISTICS 0;
  `,
  async (client) => {
    await client.query(
      'ALTER TABLE pipeline.index_passages ADD structure text, ALTER structure SET STATISTICS 0',
    );
    await refoldOkinas(client, unescapeNul);
  },
  `
  CREATE TABLE pipeline.index_columns (
    workspace integer NOT NULL REFERENCES pipeline.index_workspaces ON DELETE CASCADE,
    shard integer NOT NULL,
    name text NOT NULL,
    version integer NOT NULL,
    json text NOT NULL,
    PRIMARY KEY (workspace, shard, name)
  );
  ALTER TABLE pipeline.index_columns ALTER json SET STATISTICS 0;
  `,
];

/** The first versions with the column `structure`, and with the table of columns. */
export const [WITH_STRUCTURE, WITH_COLUMNS] = [2, 3];

/** Postgres's text cannot hold NUL, so it is written with a character that Unicode keeps for such uses. */
export const escapeNul = (text: string): string =>
  text.replaceAll('\uffff', '\uffff1').replaceAll('\0', '\uffff0');

export const unescapeNul = (text: string): string =>
  text.replaceAll('\uffff0', '\0').replaceAll('\uffff1', '\uffff');

export interface WorkspaceRows {
  readonly client: Postgres;
  /** The value of every table's `workspace` column. */
  readonly workspace: number;
  /** The version of the tables, which only a build migrates. */
  readonly version: number;
}

/** Changes nothing. Returns undefined if no build of this workspace has reached the database. */
export async function connectToRows(url: string, name: string): Promise<WorkspaceRows | undefined> {
  const client = await connectPostgres(url);
  let workspace: number | undefined;
  try {
    const version = await versionOf(client, INDEX_COMPONENT, INDEX_STEPS);
    if (version === 0) return undefined;
    workspace = await client.value('SELECT id FROM pipeline.index_workspaces WHERE name = $1', [name]);
    return workspace === undefined ? undefined : { client, workspace, version };
  } finally {
    if (workspace === undefined) await client.close();
  }
}
