// Reads the excerpts as they were when it was opened. Reading changes nothing, and never waits for a build.

import type { Layout } from '../../../workspace/paths/layout.ts';
import type { Connection } from '../../base/connection.ts';
import { openBibForReading, usingBib } from '../open.ts';
import { type Placing, placingOf } from '../own-work/excerpt-placing.ts';
import {
  excerptsWhere,
  excerptWithKey,
  OF_COMMENTS,
  ON_COMMENT,
  topicsOf,
  PLACED_ON_COLUMNS,
  SUMMARY_COLUMNS,
  writePlacements,
} from '../own-work/excerpt-rows.ts';
import type {
  ExcerptSummary,
  PlacedOn,
  Placements,
  SharedPassage,
  StoredExcerpt,
  Wording,
} from '../own-work/stored-excerpt.ts';
import { EXCERPT_INDEXES, EXCERPT_TABLES } from '../tables/excerpt-tables.ts';

/** Each part that is given must match. */
export interface ExcerptFilter extends Partial<Pick<ExcerptSummary, 'docket' | 'comment' | 'topic' | 'by'>> {
  readonly shared?: string;
}

export interface PassageSummary extends Pick<SharedPassage, 'id' | 'docket' | 'group' | 'roster'> {
  /** How many members hold it. */
  readonly size: number;
}

const PASSAGE_COLUMNS = 'id, docket, group_id AS "group", roster';
const HOLDERS = 'ifnull(with_sentences, with_words)';
const OVERLAID = ['excerpts', 'shared_passages', 'group_rosters'];

function conditionOf({ docket, comment, topic, by, shared }: ExcerptFilter): string {
  const conditions = [
    docket !== undefined && 'docket = :docket',
    comment !== undefined && ON_COMMENT,
    // Without the sign, SQLite would read all of a topic's excerpts to find one comment's.
    topic !== undefined && `${(comment ?? shared) === undefined ? '' : '+'}topic = :topic`,
    by !== undefined && 'signed_by = :by',
    shared !== undefined && 'shared_passage = :shared',
  ];
  return conditions.filter(Boolean).join(' AND ') || 'TRUE';
}

export class ExcerptSnapshot {
  readonly #layout: Layout;
  readonly #db: Connection | undefined;

  constructor(layout: Layout) {
    this.#layout = layout;
    this.#db = openBibForReading(layout);
    this.#db?.database.exec('PRAGMA temp_store = MEMORY; BEGIN');
  }

  /** Returns undefined if there are no excerpts. */
  placing(): Placing | undefined {
    return this.#read(placingOf);
  }

  summaries(filter: ExcerptFilter = {}): ExcerptSummary[] {
    const sql = `SELECT ${SUMMARY_COLUMNS} FROM ${OF_COMMENTS} AND ${conditionOf(filter)} ORDER BY excerpts.id`;
    const rows = this.#read((db) => db.arrays(sql, filter)) ?? [];
    return rows.map(
      ([key, docket, comment, topic, kind, position, by, state, start, end, shared]) =>
        ({ key, docket, comment, topic, kind, position, by, state, start, end, shared }) as ExcerptSummary,
    );
  }

  excerpts(filter: ExcerptFilter = {}): StoredExcerpt[] {
    return this.#read((db) => excerptsWhere(db, conditionOf(filter), filter)) ?? [];
  }

  /** Returns the ids of the topics that have excerpts, whether or not the outline still has them. */
  topics(): string[] {
    return this.#read(topicsOf) ?? [];
  }

  /** Changes whenever an excerpt under the topic does, whoever changed it. */
  revisionOf(topic: string): string {
    const sql = 'SELECT stamp || hex((SELECT stamp FROM topic_stamps WHERE topic = ?)) FROM store';
    return this.#read((db) => db.value<string>(sql, topic)) ?? '';
  }

  /**
   * Finds where a topic has several coders and several positions on one comment or group. Returns the keys of those
   * excerpts, with a `state` that changes whenever one of them does.
   */
  disputed(topic: string): { readonly keys: string[]; readonly state: string }[] {
    const disputes = `SELECT json_group_array(id) FROM excerpts
      WHERE topic = ? AND kind = 'coded' AND state = 'placed' AND position IS NOT NULL GROUP BY ifnull(group_id, item_id)
      HAVING min(signed_by) < max(signed_by) AND min(position) < max(position)`;
    const described = `SELECT json_group_array(key) AS keys,
        json_group_array(json_array(key, topic, position, signed_by, start_offset, end_offset, text_digest)) AS state
      FROM excerpts WHERE id IN (SELECT value FROM json_each(?))`;
    const rows = this.#read((db) =>
      db
        .column<string>(disputes, topic)
        .map((ids) => db.row<{ keys: string; state: string }>(described, ids)!),
    );
    return (rows ?? []).map(({ keys, state }) => ({ keys: JSON.parse(keys) as string[], state }));
  }

  withKey(key: string): StoredExcerpt | undefined {
    return this.#read((db) => excerptWithKey(db, key));
  }

  /** Returns what each comment's excerpts were placed on. A withdrawn comment is left out once its words are erased. */
  placedOn(filter: ExcerptFilter = {}): (PlacedOn & Pick<ExcerptSummary, 'docket' | 'comment'>)[] {
    const sql = `SELECT DISTINCT docket, name AS comment, ${PLACED_ON_COLUMNS} FROM ${OF_COMMENTS}
      AND ${conditionOf(filter)} AND (state <> 'withdrawn' OR exact IS NOT NULL OR shared_passage IS NOT NULL)`;
    return this.#read((db) => db.rows<PlacedOn & ExcerptSummary>(sql, filter)) ?? [];
  }

  passages(): PassageSummary[] {
    return (
      this.#read((db) => db.rows<PassageSummary>(`SELECT ${PASSAGE_COLUMNS}, size FROM shared_passages`)) ??
      []
    );
  }

  passageSummary(id: string): PassageSummary | undefined {
    return this.#read((db) =>
      db.row(`SELECT ${PASSAGE_COLUMNS}, size FROM shared_passages WHERE id = ?`, id),
    );
  }

  passage(id: string): SharedPassage | undefined {
    const summary = this.passageSummary(id);
    const [withWords, withSentences] = this.#listsOf(id, 'with_words', 'with_sentences');
    return (
      summary && {
        ...summary,
        ...this.wordingOf(id),
        withWords: withWords!,
        withSentences: withSentences ?? null,
      }
    );
  }

  wordingOf(id: string): Wording {
    const [words = [], sentences = []] = this.#listsOf(id, 'words', 'sentences');
    return { words, sentences };
  }

  /** Returns the members that hold a shared passage, as a JSON array. Most passages of a letter have the same. */
  holdersJson(id: string): string {
    return (
      this.#read((db) => db.value<string>(`SELECT ${HOLDERS} FROM shared_passages WHERE id = ?`, id)) ?? '[]'
    );
  }

  /** Returns the ids of the shared passages that a member holds. */
  passagesHeldBy(docket: string, group: string, comment: string): string[] {
    const sql = `SELECT id FROM shared_passages WHERE docket = ? AND group_id = ? AND instr(${HOLDERS}, ?)`;
    return this.#read((db) => db.column<string>(sql, docket, group, JSON.stringify(comment))) ?? [];
  }

  rosterMembers(digest: string): Map<string, string> {
    const json = this.#read((db) =>
      db.value<string>('SELECT members FROM group_rosters WHERE digest = ?', digest),
    );
    return new Map(JSON.parse(json ?? '[]') as [string, string][]);
  }

  /** Makes later reads see these placements. Tables in memory take the names of the real ones, and nothing is written. */
  overlay(placements: Placements): void {
    if (placements.excerpts.length + placements.passages.length === 0) return;
    this.#read((db) => {
      db.database.pragma('query_only = OFF');
      for (const name of OVERLAID) {
        const table = EXCERPT_TABLES.find((definition) => definition.startsWith(`${name} `));
        db.database.exec(`CREATE TEMP TABLE ${table}; INSERT INTO temp.${name} SELECT * FROM main.${name}`);
      }
      db.database.exec(EXCERPT_INDEXES.replaceAll('CREATE INDEX ', '$&temp.'));
      writePlacements(db, placements);
      db.database.pragma('query_only = ON');
    });
  }

  /** Ends the snapshot, so that later reads see the file as it then is. */
  release(): void {
    if (this.#db?.database.inTransaction) this.#db.database.exec('COMMIT');
  }

  close(): void {
    this.#db?.close();
  }

  #listsOf(id: string, ...columns: string[]): (string[] | undefined)[] {
    const sql = `SELECT ${columns.join()} FROM shared_passages WHERE id = ?`;
    const row = this.#read((db) => db.row<Record<string, string | null>>(sql, id));
    return columns.map((column) => (row?.[column] ? (JSON.parse(row[column]) as string[]) : undefined));
  }

  #read<T>(work: (db: Connection) => T): T | undefined {
    const db = this.#db;
    return db && usingBib(this.#layout, () => work(db));
  }
}
