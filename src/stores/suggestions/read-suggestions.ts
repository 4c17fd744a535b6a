// Reads the suggestions that builds have made. Reading changes nothing, and never waits for a build.
// Non-goal: hiding those that a person has decided on, or whose topic has since left the outline.

import type { SuggestedBy, Suggestion } from '../../../rules/suggest/suggestion.ts';
import { pendingWithdrawals } from '../../workspace/formats/pending-withdrawals.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { Connection } from '../base/connection.ts';
import { openDerivedForReading, storeFileOf, usingDerived } from '../base/derived-file.ts';
import { SUGGESTIONS_MIGRATIONS, SUGGESTIONS_STORE } from './schema.ts';
import { passagesIn } from './suggestions-store.ts';

/** Each part that is given narrows the scope. */
export interface SuggestionScope {
  readonly dockets?: readonly string[];
  readonly comment?: string;
  readonly topic?: string;
  readonly by?: SuggestedBy;
}

/** A suggestion without its words, which is quick to read. */
export interface SuggestionMark extends Omit<Suggestion, 'anchor' | 'place'> {
  readonly docket: string;
  readonly comment: string;
  readonly start: number;
  readonly end: number;
}

export interface StoredSuggestion extends SuggestionMark, Suggestion {}

export interface SuggestionCount {
  readonly topic: string;
  readonly comments: number;
  readonly suggestions: number;
}

const MARK = 'docket, comment, topic, position, suggester AS by, score, start, end';
const CONDITIONS = {
  dockets: 'docket IN (SELECT value FROM json_each(:dockets))',
  comment: 'comment = :comment',
  topic: 'topic = :topic',
  by: 'suggester = :by',
  hidden: `docket || '/' || comment NOT IN (SELECT value FROM json_each(:hidden))`,
} as const;

/** Reads the suggestions as they were when it was opened. Without an outline there are none. Close it when done. */
export class SuggestionReader {
  readonly #db: Connection | undefined;
  /** The comments that were withdrawn since the last build. */
  readonly #hidden: readonly string[];

  constructor(layout: Layout) {
    this.#hidden = pendingWithdrawals(layout).map(({ tree, branch }) => `${tree}/${branch}`);
    this.#db = openDerivedForReading(storeFileOf(layout, SUGGESTIONS_STORE), SUGGESTIONS_MIGRATIONS);
    this.#db?.database.exec('BEGIN');
  }

  /** Changes whenever a suggestion does, so a count can be cached until then. */
  get revision(): string | undefined {
    return this.#read((db) => [db.stamp(), ...this.#hidden].join(' '));
  }

  /** Returns a comment's suggestions in the order of its text. */
  ofComment(docket: string, comment: string): StoredSuggestion[] {
    return [...this.suggestions({ dockets: [docket], comment })];
  }

  /** Yields suggestions by docket, then by comment, and then in the order of the text. */
  *suggestions(scope: SuggestionScope = {}): Generator<StoredSuggestion> {
    type Row = SuggestionMark & { readonly id: number; readonly passage: number };
    let [latest, passages]: [number | undefined, ReturnType<typeof passagesIn>] = [undefined, []];
    for (const { id, passage, ...mark } of this.#inOrder<Row>(`id, passage, ${MARK}`, scope)) {
      if (id !== latest) [latest, passages] = [id, this.#read((db) => passagesIn(db, id))!];
      yield { ...mark, ...passages[passage]! };
    }
  }

  /** Yields the same as `suggestions`, and reads no passage. */
  marks(scope: SuggestionScope = {}): Generator<SuggestionMark> {
    return this.#inOrder(MARK, scope);
  }

  /** Yields the same as `marks`, each with its passage's words. */
  wordings(scope: SuggestionScope): Generator<SuggestionMark & { readonly exact: string }> {
    const exact = `(SELECT list ->> ('$[' || passage || '].anchor.exact') FROM passages WHERE comment_id = id)`;
    return this.#inOrder(`${MARK}, ${exact} AS exact`, scope);
  }

  /** Lists the topics that have suggestions, by id. */
  counts(scope: SuggestionScope = {}): SuggestionCount[] {
    const { where, values } = this.#conditionsOf(scope);
    const sql = `SELECT topic, count(DISTINCT comment_id) AS comments, count(*) AS suggestions
      FROM suggestions ${where && 'CROSS JOIN comments ON id = comment_id'} ${where} GROUP BY topic ORDER BY topic`;
    return this.#read((db) => db.rows<SuggestionCount>(sql, values)) ?? [];
  }

  close(): void {
    this.#db?.close();
  }

  #conditionsOf({ dockets, comment, topic, by }: SuggestionScope): { where: string; values: object } {
    const hidden = this.#hidden.length > 0 ? JSON.stringify(this.#hidden) : undefined;
    const values = { dockets: dockets && JSON.stringify(dockets), comment, topic, by, hidden };
    const given = (Object.keys(CONDITIONS) as (keyof typeof values)[]).filter(
      (key) => values[key] !== undefined,
    );
    return {
      where: given.length > 0 ? `WHERE ${given.map((key) => CONDITIONS[key]).join(' AND ')}` : '',
      values,
    };
  }

  *#inOrder<Row>(columns: string, scope: SuggestionScope): Generator<Row> {
    const { where, values } = this.#conditionsOf(scope);
    const sql = `SELECT ${columns} FROM comments JOIN suggestions ON comment_id = id ${where}
      ORDER BY docket, comment, number`;
    // The statement is not shared, because a caller may make the same query while it reads these rows.
    const rows = this.#read((db) => db.database.prepare(sql).iterate(values) as IterableIterator<Row>);
    if (!rows) return;
    try {
      for (let next; !(next = this.#read(() => rows.next())!).done;) yield next.value;
    } finally {
      rows.return?.();
    }
  }

  #read<T>(work: (db: Connection) => T): T | undefined {
    const db = this.#db;
    return db && usingDerived(db.database.name, () => work(db));
  }
}

export function withSuggestions<T>(layout: Layout, work: (reader: SuggestionReader) => T): T {
  const reader = new SuggestionReader(layout);
  try {
    return work(reader);
  } finally {
    reader.close();
  }
}
