// Turns excerpts and shared passages into rows, and back. The caller provides the transaction.

import type { Repeat } from '../../../../rules/topics/anchor.ts';
import type { Connection } from '../../base/connection.ts';
import type { Placements, StoredExcerpt } from './stored-excerpt.ts';

/** The order of the join is fixed, because SQLite would otherwise go through every comment. */
export const OF_COMMENTS = `excerpts CROSS JOIN origins INDEXED BY origins_by_item USING (item_id)
  WHERE origins.kind = 'comment'`;

export const ON_COMMENT =
  "item_id IN (SELECT item_id FROM origins WHERE kind = 'comment' AND name = :comment)";

export const topicsOf = (db: Connection): string[] =>
  db.column(
    'SELECT topic FROM topic_stamps WHERE EXISTS (SELECT 1 FROM excerpts WHERE topic = topic_stamps.topic)',
  );

export const SUMMARY_COLUMNS = `excerpts.key, docket, name AS comment, topic, excerpts.kind, position,
  signed_by AS "by", state, start_offset AS start, end_offset AS "end", shared_passage AS shared`;

export const PLACED_ON_COLUMNS = 'text_digest AS textDigest, group_id AS "group"';

interface ExcerptRow extends Omit<StoredExcerpt, 'anchor'> {
  readonly exact: string | null;
  readonly prefix: string;
  readonly suffix: string;
  readonly repeat: string | null;
}

function excerptFrom({ exact, prefix, suffix, repeat, ...columns }: ExcerptRow): StoredExcerpt {
  const repeated = repeat !== null && { repeat: JSON.parse(repeat) as Repeat };
  return { ...columns, anchor: exact === null ? null : { exact, prefix, suffix, ...repeated } };
}

function rowFrom({ anchor, ...columns }: StoredExcerpt): ExcerptRow {
  const { exact = null, prefix = '', suffix = '', repeat } = anchor ?? {};
  return { ...columns, exact, prefix, suffix, repeat: repeat ? JSON.stringify(repeat) : null };
}

export const excerptsWhere = (db: Connection, condition: string, ...values: unknown[]): StoredExcerpt[] =>
  db
    .rows<ExcerptRow>(
      `SELECT ${SUMMARY_COLUMNS}, ${PLACED_ON_COLUMNS}, signed_at AS at, note, suggested_by AS suggestedBy,
         exact, prefix, suffix, repeat_json AS repeat
       FROM ${OF_COMMENTS} AND ${condition} ORDER BY excerpts.id`,
      ...values,
    )
    .map(excerptFrom);

export const excerptWithKey = (db: Connection, key: string): StoredExcerpt | undefined =>
  excerptsWhere(db, 'excerpts.key = ?', key)[0];

const DECIDED = 'topic, kind, position, signed_by, signed_at, suggested_by, note';
const DECIDED_VALUES = ':topic, :kind, :position, :by, :at, :suggestedBy, :note';
const PLACED =
  'exact, prefix, suffix, repeat_json, state, start_offset, end_offset, text_digest, group_id, shared_passage';
const PLACED_VALUES = ':exact, :prefix, :suffix, :repeat, :state, :start, :end, :textDigest, :group, :shared';

export function insertExcerpt(db: Connection, excerpt: StoredExcerpt): void {
  db.run(
    `INSERT OR IGNORE INTO excerpts (key, item_id, ${DECIDED}, ${PLACED})
     SELECT :key, item_id, ${DECIDED_VALUES}, ${PLACED_VALUES}
     FROM origins WHERE kind = 'comment' AND name = :comment AND docket = :docket`,
    rowFrom(excerpt),
  );
}

/** Writes what a person decided, and leaves the excerpt where it is. */
export function updateDecision(db: Connection, excerpt: StoredExcerpt): void {
  db.run(`UPDATE excerpts SET (${DECIDED}) = (${DECIDED_VALUES}) WHERE key = :key`, rowFrom(excerpt));
}

export function writePlacements(db: Connection, { excerpts, heirs, passages, rosters }: Placements): void {
  for (const { digest, members } of rosters) {
    if (db.value('SELECT 1 FROM group_rosters WHERE digest = ?', digest)) continue;
    db.run('INSERT INTO group_rosters VALUES (?, ?)', digest, JSON.stringify([...members]));
  }
  for (const { id, docket, group, roster, words, sentences, withSentences, withWords } of passages) {
    const lists = [words, sentences, withSentences, withWords].map((list) => list && JSON.stringify(list));
    const size = (withSentences ?? withWords).length;
    const sql = 'INSERT OR REPLACE INTO shared_passages VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)';
    db.run(sql, id, docket, group, roster, size, ...lists);
  }
  for (const { from, excerpt } of heirs) {
    // A person may have changed or removed the excerpt since it was read.
    const { topic, kind, position, at, note } = excerptWithKey(db, from) ?? {};
    if (topic !== undefined)
      insertExcerpt(db, { ...excerpt, topic, kind, position, at, note } as StoredExcerpt);
  }
  for (const excerpt of excerpts)
    db.run(`UPDATE excerpts SET (${PLACED}) = (${PLACED_VALUES}) WHERE key = :key`, rowFrom(excerpt));
}

export function dropUnusedPassages(db: Connection): void {
  db.run(`DELETE FROM shared_passages
    WHERE NOT EXISTS (SELECT 1 FROM excerpts WHERE shared_passage = shared_passages.id)`);
  db.run('DELETE FROM group_rosters WHERE digest NOT IN (SELECT roster FROM shared_passages)');
}

/** Hides the words at once. They are erased when excerpts are next placed, after any have passed to another member. */
export function markWithdrawn(db: Connection, itemId: number): void {
  const sql = `UPDATE excerpts SET state = 'withdrawn', start_offset = NULL, end_offset = NULL, text_digest = NULL
    WHERE item_id = ? AND state <> 'withdrawn'`;
  if (db.run(sql, itemId).changes > 0)
    db.run("UPDATE excerpt_placing SET stamp = '', revision = revision + 1");
}
