// Reads one workspace's text index in Postgres.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import type { Postgres } from '../../../services/postgres/connect.ts';
import { workspaceIdOf } from '../../../services/postgres/workspace-id.ts';
import type { Layout } from '../../../workspace/paths/layout.ts';
import type { Dialect, IndexSize, IndexBackend } from '../tables/index-backend.ts';
import {
  postingsWithFrequencyOne,
  MAX_FREQUENCY,
  type Postings,
  PostingsBuilder,
} from '../tables/postings.ts';
import {
  connectToRows,
  escapeNul,
  unescapeNul,
  WITH_COLUMNS,
  WITH_STRUCTURE,
  type WorkspaceRows,
} from './schema.ts';
import { needleOf, tsqueryOf } from './words.ts';

const POSTGRES: Dialect = {
  among: (column) => `${column} = ANY(?)`,
  holds: (text) => `strpos(${text}, ?) > 0`,
  findablePassages: 'passages',
};

const ID_BYTES = 8;
const ENTRY_BYTES = ID_BYTES + 2;
const ENTRIES_PER_ROW = 100_000;

/** Gives the tables the names that they have in index.sqlite, with no other workspace's rows in them. */
const tablesOf = (workspace: number, hasColumns: boolean): string => `WITH
  store AS NOT MATERIALIZED (SELECT stamp FROM pipeline.index_workspaces WHERE id = ${workspace}),
  comments AS NOT MATERIALIZED (SELECT * FROM pipeline.index_comments WHERE workspace = ${workspace}),
  details AS NOT MATERIALIZED (SELECT id, digest, json FROM pipeline.index_comments WHERE workspace = ${workspace}),
  ${hasColumns ? `columns AS NOT MATERIALIZED (SELECT * FROM pipeline.index_columns WHERE workspace = ${workspace}),` : ''}
  passages AS NOT MATERIALIZED (SELECT * FROM pipeline.index_passages WHERE workspace = ${workspace})`;

const bound = (value: unknown): unknown =>
  typeof value === 'string' ? escapeNul(value) : Array.isArray(value) ? value.map(bound) : value;

export class PostgresIndexBackend implements IndexBackend {
  readonly dialect = POSTGRES;
  readonly isCurrent: boolean;
  readonly hasColumns: boolean;
  readonly #client: Postgres;
  readonly #workspace: number;
  #hasSnapshot = false;

  constructor({ client, workspace, version }: WorkspaceRows) {
    this.isCurrent = version >= WITH_STRUCTURE;
    this.hasColumns = version >= WITH_COLUMNS;
    this.#client = client;
    this.#workspace = workspace;
  }

  static async open(url: string, layout: Layout): Promise<PostgresIndexBackend | undefined> {
    const rows = await connectToRows(url, workspaceIdOf(layout));
    return rows && new PostgresIndexBackend(rows);
  }

  async takeSnapshot(): Promise<void> {
    this.#hasSnapshot = true;
    // Compiling a plan takes longer than any of these queries.
    await this.#client.query('BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; SET LOCAL jit = off');
  }

  async rows<Row>(sql: string, ...values: unknown[]): Promise<Row[]> {
    let parameter = 0;
    const numbered = sql.replaceAll('?', () => `$${++parameter}`);
    const rows = await this.#client.query<Record<string, unknown>>(
      `${tablesOf(this.#workspace, this.hasColumns)} ${numbered}`,
      values.map(bound),
    );
    for (const row of rows) {
      for (const column in row) if (typeof row[column] === 'string') row[column] = unescapeNul(row[column]);
    }
    return rows as Row[];
  }

  async ids(from: string, ...values: unknown[]): Promise<number[]> {
    const [row] = await this.rows<{ ids: number[] | null }>(
      `SELECT json_agg(id) AS ids FROM ${from}`,
      ...values,
    );
    return row?.ids ?? [];
  }

  /** The query packs the postings into bytes, since a row for each of a million passages would not fit in memory. */
  async postingsOf(term: Phrase): Promise<Postings> {
    if (term.words.length === 0)
      return postingsWithFrequencyOne(await this.ids('passages WHERE strpos(text, ?) > 0', term.typed));
    const needle = needleOf(term);
    const rows = await this.rows<{ entries: Buffer }>(
      `, found AS MATERIALIZED (
        SELECT id, (octet_length(words) - octet_length(replace(words, ?, ''))) / octet_length(?::text) AS times
        FROM passages WHERE lexemes @@ ?::tsquery
      )
      SELECT string_agg(int8send(id) || int2send(least(times, ${MAX_FREQUENCY})::smallint), '' ORDER BY id) AS entries
      FROM (SELECT *, row_number() OVER (ORDER BY id) / ${ENTRIES_PER_ROW} AS part FROM found WHERE times > 0) AS numbered
      GROUP BY part ORDER BY part`,
      needle,
      needle,
      tsqueryOf(term),
    );
    const postings = new PostingsBuilder();
    for (const { entries } of rows) {
      for (let at = 0; at < entries.length; at += ENTRY_BYTES) {
        postings.add(Number(entries.readBigInt64BE(at)), entries.readInt16BE(at + ID_BYTES));
      }
    }
    return postings.postings();
  }

  async lengthsOf(passages: Float64Array): Promise<number[]> {
    const sql = 'SELECT json_agg(length ORDER BY id) AS lengths FROM passages WHERE id = ANY(?)';
    const [row] = await this.rows<{ lengths: number[] | null }>(sql, Array.from(passages));
    return row?.lengths ?? [];
  }

  async size(): Promise<IndexSize> {
    const sql = 'SELECT passages, words FROM pipeline.index_workspaces WHERE id = $1';
    const [size] = await this.#client.query<IndexSize>(sql, [this.#workspace]);
    return size ?? { passages: 0, words: 0 };
  }

  async close(): Promise<void> {
    // A pooler would otherwise have to drop the connection behind this one.
    if (this.#hasSnapshot) await this.#client.query('ROLLBACK').catch(() => {});
    await this.#client.close();
  }
}
