// Keeps one workspace's text index in Postgres. All of it is derived.

import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';
import { deleteDatabase } from '../../../../cache/sqlite.ts';
import type { BranchRef, RowChange } from '../../../../graph/store.ts';
import type { IndexRows } from '../../../../rules/index.ts';
import { PipelineError } from '../../../errors.ts';
import { connectPostgres, migrate, type Postgres } from '../../../services/postgres/connect.ts';
import { claimWorkspaceId, workspaceIdOf } from '../../../services/postgres/workspace-id.ts';
import type { Layout } from '../../../workspace/paths/layout.ts';
import { storeFileOf } from '../../base/derived-file.ts';
import { latestOf, type OpenStore } from '../../base/store-kind.ts';
import { ColumnChecker } from '../columns/column-checker.ts';
import { packShards } from '../columns/pack-shards.ts';
import { COLUMNS_VERSION, SHARD_SIZE, shardOf } from '../columns/shards.ts';
import { filterColumns, passagesWithHeading, structureColumn } from '../tables/columns.ts';
import { headingOf, INDEX_STORE, PASSAGES_PER_COMMENT } from '../tables/schema.ts';
import { PostgresIndexBackend } from './index-backend.ts';
import {
  connectToRows,
  escapeNul,
  INDEX_COMPONENT,
  INDEX_STEPS,
  unescapeNul,
  type WorkspaceRows,
} from './schema.ts';
import { wordColumns } from './words.ts';

const COMMENTS_PER_READ = 5000;

interface CommentRow {
  readonly docket: string;
  readonly comment: string;
}

const REMOVE = `
  WITH gone AS (
    DELETE FROM pipeline.index_comments
    WHERE workspace = $1 AND (docket, comment) IN (SELECT * FROM unnest($2::text[], $3::text[]))
    RETURNING id::bigint * ${PASSAGES_PER_COMMENT} AS heading, id / ${SHARD_SIZE} AS shard
  ), unpacked AS (
    DELETE FROM pipeline.index_columns WHERE workspace = $1 AND (shard >= $4 OR shard IN (SELECT shard FROM gone))
  ), lengths AS (
    DELETE FROM pipeline.index_passages WHERE workspace = $1 AND id = ANY(ARRAY(
      SELECT held.id FROM gone, LATERAL (
        SELECT id FROM pipeline.index_passages
        WHERE workspace = $1 AND id >= heading AND id < heading + ${PASSAGES_PER_COMMENT} OFFSET 0
      ) AS held
    ))
    RETURNING length
  )
  SELECT count(*) AS passages, coalesce(sum(length), 0) AS words FROM lengths`;

const INSERT_COMMENTS = `
  INSERT INTO pipeline.index_comments SELECT * FROM json_populate_recordset(NULL::pipeline.index_comments, $1)`;

const INSERT_PASSAGES = `
  INSERT INTO pipeline.index_passages
  SELECT $1, id, attachment, page, member, ocr, text, anchor, length, words,
    array_to_tsvector(string_to_array(lexemes, ' ')), structure
  FROM json_to_recordset($2) AS given (id bigint, attachment integer, page integer, member text, ocr boolean,
    text text, anchor text, length integer, words text, lexemes text, structure text)`;

const INSERT_COLUMNS = `
  INSERT INTO pipeline.index_columns
  SELECT $1, shard, name, ${COLUMNS_VERSION}, json FROM json_to_recordset($2) AS given (shard integer, name text, json text)`;

const newStamp = (): string => randomBytes(12).toString('hex');

/** Postgres refuses NUL and half a surrogate pair in JSON too. */
const jsonOf = (rows: readonly object[]): string =>
  JSON.stringify(rows, (_, value: unknown) =>
    typeof value === 'string' ? escapeNul(value).replaceAll(/\p{Cs}/gu, '\ufffd') : value,
  );

export async function checkEncoding(client: Postgres): Promise<void> {
  const encoding = await client.value<string>('SHOW server_encoding');
  // SQL_ASCII stores whatever bytes it is given.
  if (encoding === 'UTF8' || encoding === 'SQL_ASCII') return;
  throw new PipelineError(
    'postgres',
    `The database at ${client.server} is in ${encoding}, which cannot hold every comment's text.`,
    "Name another in PIPELINE_POSTGRES_URL, made with: CREATE DATABASE pipeline TEMPLATE template0 ENCODING 'UTF8'",
  );
}

async function register(client: Postgres, layout: Layout): Promise<number> {
  const [name, folder] = [claimWorkspaceId(layout), `${hostname()}:${layout.root}`];
  const known = 'SELECT id FROM pipeline.index_workspaces WHERE name = $1 AND folder = $2';
  const added = `INSERT INTO pipeline.index_workspaces (name, folder, stamp) VALUES ($1, $2, $3)
    ON CONFLICT (name) DO UPDATE SET folder = $2 RETURNING id`;
  return (
    (await client.value(known, [name, folder])) ?? (await client.value(added, [name, folder, newStamp()]))!
  );
}

export class PostgresIndexStore implements OpenStore<IndexRows> {
  readonly #client: Postgres;
  readonly #workspace: number;
  readonly #backend: PostgresIndexBackend;
  readonly #checker: ColumnChecker;
  readonly #layout: Layout;

  private constructor(rows: WorkspaceRows, layout: Layout) {
    this.#client = rows.client;
    this.#workspace = rows.workspace;
    this.#backend = new PostgresIndexBackend(rows);
    this.#checker = new ColumnChecker(this.#backend);
    this.#layout = layout;
  }

  static async openForWriting(url: string, layout: Layout): Promise<PostgresIndexStore> {
    const client = await connectPostgres(url);
    try {
      await checkEncoding(client);
      await migrate(client, INDEX_COMPONENT, INDEX_STEPS);
      return new PostgresIndexStore(
        { client, workspace: await register(client, layout), version: INDEX_STEPS.length },
        layout,
      );
    } catch (error) {
      await client.close();
      throw error;
    }
  }

  static async openForReading(url: string, layout: Layout): Promise<PostgresIndexStore | undefined> {
    const rows = await connectToRows(url, workspaceIdOf(layout));
    return rows && new PostgresIndexStore(rows, layout);
  }

  async stamp(): Promise<string> {
    const sql = 'SELECT stamp FROM pipeline.index_workspaces WHERE id = $1';
    return (await this.#client.value<string>(sql, [this.#workspace])) ?? '';
  }

  digestOf({ tree, branch }: BranchRef): Promise<string | undefined> {
    const sql =
      'SELECT digest FROM pipeline.index_comments WHERE workspace = $1 AND docket = $2 AND comment = $3';
    return this.#client.value(sql, [this.#workspace, escapeNul(tree), escapeNul(branch)]);
  }

  /** Reads a batch at a time, so the caller may apply changes as it goes. */
  async *branches(): AsyncIterable<BranchRef> {
    const sql = `SELECT docket, comment FROM pipeline.index_comments
      WHERE workspace = $1 AND (docket, comment) > ($2, $3) ORDER BY docket, comment LIMIT ${COMMENTS_PER_READ}`;
    for (let last: CommentRow | undefined = { docket: '', comment: '' }; last;) {
      const batch: CommentRow[] = await this.#client.query(sql, [this.#workspace, last.docket, last.comment]);
      yield* batch.map(({ docket, comment }) => ({
        tree: unescapeNul(docket),
        branch: unescapeNul(comment),
      }));
      last = batch.at(-1);
    }
  }

  async branchesIn(tree: string): Promise<string[]> {
    const sql = 'SELECT comment FROM pipeline.index_comments WHERE workspace = $1 AND docket = $2';
    const rows = await this.#client.query<CommentRow>(sql, [this.#workspace, escapeNul(tree)]);
    return rows.map(({ comment }) => unescapeNul(comment));
  }

  rowsOf(ref: BranchRef): Promise<IndexRows | undefined> {
    return this.#checker.checkedRowsOf(ref);
  }

  /** Takes the same few statements however many changes there are. */
  apply(changes: readonly RowChange<IndexRows>[]): Promise<string> {
    const [client, workspace, latest, stamp] = [this.#client, this.#workspace, latestOf(changes), newStamp()];
    const added = latest.flatMap(({ rows, ...ref }) => (rows ? [{ ...ref, ...rows }] : []));
    return client.transaction(async () => {
      const firstId = await this.#takeIds(added.length, stamp);
      const comments = added.map(({ tree, branch, digest, value: { comment } }, at) => ({
        ...filterColumns(comment),
        workspace,
        id: firstId + at,
        docket: tree,
        comment: branch,
        digest,
        json: JSON.stringify(comment),
      }));
      const passages = added.flatMap(({ value }, at) =>
        passagesWithHeading(value).map((passage, position) => {
          const id = headingOf(firstId + at) + position;
          const { attachment, page, member, ocr, text, anchor } = passage;
          const structure = structureColumn(passage);
          return { id, attachment, page, member, ocr, text, anchor, structure, ...wordColumns(id, passage) };
        }),
      );
      const names = [
        latest.map(({ tree }) => escapeNul(tree)),
        latest.map(({ branch }) => escapeNul(branch)),
      ];
      const [removed] = await client.query<{ passages: number; words: number }>(REMOVE, [
        workspace,
        ...names,
        shardOf(firstId),
      ]);
      await client.query(INSERT_COMMENTS, [jsonOf(comments)]);
      await client.query(INSERT_PASSAGES, [workspace, jsonOf(passages)]);
      const words = passages.reduce((sum, { length }) => sum + length, 0);
      await client.query(
        'UPDATE pipeline.index_workspaces SET passages = passages + $2, words = words + $3 WHERE id = $1',
        [workspace, passages.length - removed!.passages, words - removed!.words],
      );
      return stamp;
    });
  }

  settle(): Promise<void> {
    const [client, workspace] = [this.#client, this.#workspace];
    return packShards(this.#backend, (columns, stamp) =>
      client.transaction(async () => {
        const lock = 'SELECT stamp FROM pipeline.index_workspaces WHERE id = $1 FOR UPDATE';
        if ((await client.value(lock, [workspace])) !== stamp) return;
        await client.query('DELETE FROM pipeline.index_columns WHERE workspace = $1 AND shard = ANY($2)', [
          workspace,
          columns.map(({ shard }) => shard),
        ]);
        await client.query(INSERT_COLUMNS, [workspace, jsonOf(columns)]);
      }),
    );
  }

  /** A client cannot erase text from the server's log or backups. */
  async scrub(): Promise<void> {
    // An embedded index from before the move to Postgres would still hold the text.
    deleteDatabase(storeFileOf(this.#layout, INDEX_STORE));
    // The planner's statistics list words.
    await this.#client.query(
      'VACUUM (ANALYZE) pipeline.index_comments, pipeline.index_passages, pipeline.index_columns',
    );
  }

  close(): Promise<void> {
    return this.#client.close();
  }

  /** Returns the first of `count` new comment ids, and locks the workspace's row until the commit. */
  async #takeIds(count: number, stamp: string): Promise<number> {
    const lastId = await this.#client.value<number>(
      'UPDATE pipeline.index_workspaces SET stamp = $2, last_comment = last_comment + $3 WHERE id = $1 RETURNING last_comment',
      [this.#workspace, stamp, count],
    );
    if (lastId !== undefined) return lastId - count + 1;
    throw new PipelineError(
      'postgres',
      `This workspace's rows in Postgres at ${this.#client.server} were deleted during the build.`,
      'Run "pipeline build" to make them again.',
    );
  }
}

export async function deleteWorkspaceRows(url: string, layout: Layout): Promise<void> {
  const rows = await connectToRows(url, workspaceIdOf(layout));
  try {
    await rows?.client.query('DELETE FROM pipeline.index_workspaces WHERE id = $1', [rows.workspace]);
  } finally {
    await rows?.client.close();
  }
}
