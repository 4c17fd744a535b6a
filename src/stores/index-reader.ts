// The questions that search puts to index.sqlite. All are answered from one snapshot, so a build
// that commits meanwhile is neither waited for nor half seen.

import { existsSync } from 'node:fs';
import { openForReading } from '../../cache/sqlite.ts';
import { suggestion } from '../../graph/nearest.ts';
import type { IndexedComment, Passage } from '../../rules/index.ts';
import { PipelineError, usageError } from '../errors.ts';
import { CommentSet } from '../search/comment-set.ts';
import type { Filters } from '../search/options.ts';
import type { Term } from '../search/query.ts';
import type { Layout } from '../workspace/layout.ts';
import { openBibForReading } from './bib-file.ts';
import { Connection } from './connection.ts';
import { type Condition, conditionOf, needsBib } from './index-filters.ts';
import { type Postings, readPostings } from './index-postings.ts';
import { headingOf, INDEX_MIGRATIONS, PASSAGES_PER_COMMENT } from './index-schema.ts';
import { damagedIndexError, isDamage } from './index-store.ts';

export interface FoundComment extends IndexedComment {
  readonly id: string;
  readonly docket: string;
}

// Looking up one comment by id costs about as much as passing over this many in a scan.
const ROWS_SCANNED_PER_LOOKUP = 5;
const NEWEST_FIRST = 'ORDER BY posted DESC, comment, docket';
const LISTED = '(SELECT value FROM json_each(?))';

const listOf = (ids: Uint32Array): string => `[${ids.join()}]`;

/** Words hold only letters and digits, so nothing in a query can be taken for FTS5's own syntax. */
const phraseOf = ({ words, prefix }: Term): string => `"${words.join(' ')}"${prefix ? '*' : ''}`;

const notBuiltError = (what: string): PipelineError =>
  new PipelineError('not-built', `This workspace has no ${what} yet.`, 'Run "pipeline build" first.');

export class IndexReader {
  readonly #db: Connection;
  readonly #scope: Condition | undefined;

  /** The filters set the scope: the comments that the search is about. */
  static read<T>(layout: Layout, filters: Filters, work: (index: IndexReader) => T): T {
    let database;
    try {
      database = openForReading(layout.index, INDEX_MIGRATIONS);
      if (!database) throw notBuiltError('search index');
      if (needsBib(filters)) {
        const bib = openBibForReading(layout);
        if (!bib) throw notBuiltError('bibliography');
        bib.close();
        database.prepare('ATTACH ? AS bib').run(layout.bib);
      }
      database.exec('BEGIN');
      return work(new IndexReader(layout, new Connection(database), filters));
    } catch (error) {
      throw isDamage(error) ? damagedIndexError(layout.index) : error;
    } finally {
      database?.close();
    }
  }

  private constructor(layout: Layout, db: Connection, filters: Filters) {
    this.#db = db;
    const known = this.#dockets();
    const unknown = filters.dockets.find((id) => !known.includes(id) && !existsSync(layout.docketFolder(id)));
    if (unknown !== undefined) {
      const remedy =
        known.length > 0 ? suggestion(unknown, known) : `Run "pipeline build docket:${unknown}".`;
      throw usageError(`This workspace has no docket "${unknown}".`, remedy);
    }
    const isEveryDocket = known.every((docket) => filters.dockets.includes(docket));
    this.#scope = conditionOf(isEveryDocket ? { ...filters, dockets: [] } : filters);
  }

  get isFiltered(): boolean {
    return this.#scope !== undefined;
  }

  highestCommentId(): number {
    return this.#db.value('SELECT max(id) FROM comments') ?? 0;
  }

  passageCount(): number {
    return this.#db.value('SELECT passages FROM store') ?? 0;
  }

  /** Regardless of scope. */
  postingsOf(term: Term): Postings {
    const [word, ...more] = term.words;
    const read = word && more.length === 0 && !term.prefix && readPostings(this.#db, word);
    if (read) return read;
    const ids = word
      ? this.#ids('SELECT json_group_array(rowid) FROM words WHERE words MATCH ?', phraseOf(term))
      : this.#ids('SELECT json_group_array(id) FROM passages WHERE instr(text, ?)', term.typed);
    return { passages: new Float64Array(ids) };
  }

  /** BM25, higher being better, of each passage of these comments that holds a term. */
  scores(terms: readonly Term[], ascendingComments: Uint32Array): Map<number, number> {
    const statement = this.#db.statement(
      `SELECT rowid, -bm25(words) FROM words WHERE words MATCH ? AND rowid >= ? AND rowid < ?
       AND rowid / ${PASSAGES_PER_COMMENT} IN ${LISTED}`,
    );
    const rows = statement.raw().all(
      terms.map(phraseOf).join(' OR '),
      // FTS5 narrows its scan only for bounds that are bound as integers.
      BigInt(headingOf(ascendingComments[0] ?? 0)),
      BigInt(headingOf((ascendingComments.at(-1) ?? 0) + 1)),
      listOf(ascendingComments),
    );
    return new Map(rows as [number, number][]);
  }

  /** Includes at least those of the candidates that are in scope, and nothing that is out of it. */
  inScope(candidates: Uint32Array): CommentSet {
    if (candidates.length * ROWS_SCANNED_PER_LOOKUP > this.highestCommentId()) return this.allInScope();
    const { sql, values } = this.#live();
    const select = `SELECT json_group_array(id) FROM comments NOT INDEXED WHERE id IN ${LISTED} AND ${sql}`;
    return new CommentSet(this.highestCommentId(), this.#ids(select, listOf(candidates), ...values));
  }

  allInScope(): CommentSet {
    const { sql, values } = this.#live();
    const ids = this.#ids(`SELECT json_group_array(id) FROM comments WHERE ${sql}`, ...values);
    return new CommentSet(this.highestCommentId(), ids);
  }

  /** Every comment that is not withdrawn, regardless of scope. Read as far as the caller goes. */
  allNewestFirst(): Iterable<number> {
    const statement = this.#db.statement(`SELECT id FROM comments WHERE NOT withdrawn ${NEWEST_FIRST}`);
    return statement.pluck().iterate() as Iterable<number>;
  }

  newestFirst(comments: Uint32Array, limit: number): number[] {
    const sql = `SELECT id FROM comments WHERE id IN ${LISTED} ${NEWEST_FIRST} LIMIT ?`;
    return this.#db.column(sql, listOf(comments), Math.min(limit, comments.length));
  }

  unreadAttachmentsInScope(): number {
    const { sql, values } = this.#live();
    const from = this.isFiltered ? `comments INDEXED BY comments_unread WHERE ${sql} AND` : 'comments WHERE';
    return this.#db.value(`SELECT sum(unread) FROM ${from} unread > 0`, ...values) ?? 0;
  }

  comment(id: number): FoundComment {
    const { comment, docket, json } = this.#db.row<{ comment: string; docket: string; json: string }>(
      'SELECT comment, docket, json FROM comments JOIN details USING (id) WHERE id = ?',
      id,
    )!;
    return { ...(JSON.parse(json) as IndexedComment), id: comment, docket };
  }

  passage(id: number): Passage | undefined {
    const sql = 'SELECT attachment, page, member, ocr, text FROM passages WHERE id = ?';
    const row = this.#db.row<Omit<Passage, 'ocr'> & { ocr: number }>(sql, id);
    return row && { ...row, ocr: row.ocr === 1 };
  }

  /** Worded so that SQLite does not take the index of dates, which would visit the rows at random. */
  #live(): Condition {
    return { sql: `withdrawn = 0 AND ${this.#scope?.sql ?? 'TRUE'}`, values: this.#scope?.values ?? [] };
  }

  /** One JSON array crosses into JavaScript several times faster than a row for each id. */
  #ids(sql: string, ...values: unknown[]): number[] {
    return JSON.parse(this.#db.value<string>(sql, ...values) ?? '[]') as number[];
  }

  /** Hops from one docket to the next, where DISTINCT would read every comment. */
  #dockets(): string[] {
    const dockets: string[] = [];
    for (;;) {
      const next = this.#db.value<string>(
        'SELECT min(docket) FROM comments WHERE docket > ?',
        dockets.at(-1) ?? '',
      );
      if (next === undefined) return dockets;
      dockets.push(next);
    }
  }
}
