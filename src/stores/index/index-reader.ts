// The queries that search runs on an index, in SQL that both SQLite and Postgres accept.

import { setImmediate } from 'node:timers/promises';
import type { IndexedComment, IndexRows, Passage } from '../../../rules/index.ts';
import type { Phrase } from '../../../rules/language/phrase.ts';
import { foldCharacters, MAY_HAVE_OKINA, wordsOfFolded } from '../../../rules/language/words.ts';
import { CommentColumns } from './columns/comment-columns.ts';
import { CommentSet } from './tables/comment-set.ts';
import type { IndexBackend } from './tables/index-backend.ts';
import { type Postings, postingsWithFrequencyOne } from './tables/postings.ts';
import { indexRowsIn, passageColumns, passageFrom, type PassageRow } from './tables/read-back.ts';
import { commentOf } from './tables/schema.ts';
import { termPostings } from './term-postings.ts';

/**
 * Names a row of the index's `comments` table. Notices and corpus documents are filed in that table too.
 * Their `docket` is a part of their collection, such as `rules/CMS-2026-2377` or `corpus/zotero`, and their
 * `comment` is the document's name there.
 */
export interface CommentRef {
  readonly docket: string;
  readonly comment: string;
}

/** The columns of a comment that are quick to read, because they need no JSON parsed. */
export interface CommentSummary extends CommentRef {
  /** The index's own number for the comment. */
  readonly id: number;
  readonly posted: string | null;
  readonly received: string | null;
  readonly submissions: number;
}

export type PassagePlace = Pick<Passage, 'attachment' | 'member' | 'page'>;

export interface FoundComment extends IndexedComment, CommentRef {}

const COMMENTS_PER_READ = 2000;
// Sorting a comment by date costs about as much as scanning this many rows of the index of dates.
const ROWS_SCANNED_PER_SORTED = 10;
const MOST_ROWS_SCANNED = 50_000;
// Each pair of phrases is looked up by itself.
const MOST_NEAR_PAIRS = 100;
const NEWEST_FIRST = 'ORDER BY posted DESC NULLS LAST, comment, docket';
const SUMMARY = 'SELECT id, docket, comment, posted, received, submissions FROM comments';

export class IndexReader {
  readonly backend: IndexBackend;
  readonly highestCommentId: number;
  #hidden: CommentSet | undefined;
  readonly #columns = new WeakMap<Uint32Array, CommentColumns>();
  #dockets: Promise<readonly string[]> | undefined;

  private constructor(backend: IndexBackend, highestCommentId: number) {
    this.backend = backend;
    this.highestCommentId = highestCommentId;
  }

  /** The `withdrawn` comments read as withdrawn, even if the index still has their text. */
  static async over(backend: IndexBackend, withdrawn: readonly CommentRef[] = []): Promise<IndexReader> {
    const [highest] = await backend.rows<{ id: number | null }>('SELECT max(id) AS id FROM comments');
    const reader = new IndexReader(backend, highest?.id ?? 0);
    if (withdrawn.length > 0) reader.#hidden = await reader.setOfNamed(withdrawn);
    return reader;
  }

  /** The comments that were withdrawn since their rows were written. It is usually undefined. */
  get hidden(): CommentSet | undefined {
    return this.#hidden;
  }

  setOf(ids?: ArrayLike<number>): CommentSet {
    return new CommentSet(this.highestCommentId, ids);
  }

  /** The ids must be ascending. Callers that pass the same array share what has been read. */
  columnsOf(ids: Uint32Array): CommentColumns {
    if (!this.#columns.has(ids)) this.#columns.set(ids, new CommentColumns(this.backend, ids, this.#hidden));
    return this.#columns.get(ids)!;
  }

  /** Returns the set of the named comments, leaving out any that the index lacks. */
  async setOfNamed(refs: Iterable<CommentRef>): Promise<CommentSet> {
    const found = this.setOf();
    const waiting = new Map<string, string[]>();
    const lookUp = async (docket: string): Promise<void> => {
      for (const id of await this.idsOf(docket, waiting.get(docket)!.splice(0))) found.add(id);
    };
    for (const { docket, comment } of refs) {
      if (!waiting.has(docket)) waiting.set(docket, []);
      if (waiting.get(docket)!.push(comment) === COMMENTS_PER_READ) await lookUp(docket);
    }
    for (const docket of waiting.keys()) await lookUp(docket);
    return found;
  }

  /** Returns every value of the `docket` column, sorted. */
  dockets(): Promise<readonly string[]> {
    return (this.#dockets ??= this.#readDockets());
  }

  /** Returns the index's ids for the named comments, leaving out any that the index lacks. */
  idsOf(docket: string, comments: readonly string[]): Promise<number[]> {
    return this.backend.ids(`comments WHERE docket = ? AND ${this.#among('comment')}`, docket, comments);
  }

  /** Returns the first `limit` of the comments, by posted date and then by comment id. */
  async newestFirst(comments: Uint32Array, limit: number): Promise<number[]> {
    const count = Math.min(limit, comments.length);
    const expectedScan = Math.ceil((2 * count * this.highestCommentId) / (comments.length || 1));
    if (expectedScan < Math.min(comments.length * ROWS_SCANNED_PER_SORTED, MOST_ROWS_SCANNED)) {
      const sql = `SELECT id FROM comments WHERE NOT withdrawn ${NEWEST_FIRST} LIMIT ?`;
      const wanted = this.setOf(comments);
      const newest = (await this.#sortedIds(sql, expectedScan)).filter((id) => wanted.has(id));
      if (newest.length >= count) return newest.slice(0, count);
    }
    const sql = `SELECT id FROM comments WHERE ${this.#among('id')} ${NEWEST_FIRST} LIMIT ?`;
    return this.#sortedIds(sql, Array.from(comments), count);
  }

  async *summaries(comments: Uint32Array): AsyncGenerator<CommentSummary[]> {
    for (let at = 0; at < comments.length; at += COMMENTS_PER_READ) {
      // A million comments take seconds, during which signals, timers and the page's other requests must get
      // a turn.
      if (at > 0) await setImmediate();
      const ids = Array.from(comments.subarray(at, at + COMMENTS_PER_READ));
      yield await this.backend.rows(`${SUMMARY} WHERE ${this.#among('id')}`, ids);
    }
  }

  /** Yields every comment of a docket, in order of comment id. */
  async *summariesIn(docket: string): AsyncGenerator<CommentSummary[]> {
    const sql = `${SUMMARY} WHERE docket = ? AND comment > ? ORDER BY comment LIMIT ${COMMENTS_PER_READ}`;
    for (let last: string | undefined = ''; last !== undefined;) {
      const batch: CommentSummary[] = await this.backend.rows(sql, docket, last);
      yield batch;
      last = batch[COMMENTS_PER_READ - 1]?.comment;
    }
  }

  /** Returns the details of comments by the index's id, leaving out withdrawn comments. */
  async comments(ids: readonly number[]): Promise<Map<number, FoundComment>> {
    const rows = await this.backend.rows<CommentRef & { id: number; json: string }>(
      `SELECT id, docket, comment, details.json FROM comments JOIN details USING (id)
       WHERE ${this.#among('id')} AND withdrawn = FALSE`,
      ids.filter((id) => !this.#hidden?.has(id)),
    );
    return new Map(
      rows.map(({ id, docket, comment, json }) => [
        id,
        { ...(JSON.parse(json) as IndexedComment), docket, comment },
      ]),
    );
  }

  /** Returns the passages that hold a term. A phrase that runs over a page counts for the page where it starts. */
  postingsOf(term: Phrase): Promise<Postings> {
    const { backend } = this;
    if (backend.isCurrent) return termPostings(backend, term);
    // Release 0.1.0 folded an ʻokina differently.
    if (!new RegExp(MAY_HAVE_OKINA).test(term.typed)) return backend.postingsOf(term);
    return backend.postingsOf({ ...term, words: wordsOfFolded(foldCharacters(term.typed)) });
  }

  /**
   * Returns every passage that has a phrase of each list within that distance, which for neighbors is 1, and perhaps a few more.
   * Returns undefined if the index cannot tell quickly.
   */
  async passagesNear(
    one: readonly Phrase[],
    other: readonly Phrase[],
    distance: number,
  ): Promise<Postings | undefined> {
    const canTell =
      this.backend.isCurrent && distance < Infinity && one.length * other.length <= MOST_NEAR_PAIRS;
    const ids = canTell ? await this.backend.passagesNear?.(one, other, distance) : undefined;
    return ids && postingsWithFrequencyOne(ids);
  }

  /** Returns those of the passages whose text carries on in the next passage. */
  async runningOn(ids: Float64Array): Promise<Postings> {
    const { backend } = this;
    const from = `passages WHERE ${this.#among('id')} AND ${backend.dialect.holds('structure')}`;
    const canRunOn = backend.isCurrent && ids.length > 0;
    return postingsWithFrequencyOne(canRunOn ? await backend.ids(from, Array.from(ids), '"runsOn":') : []);
  }

  /** Returns where passages are, without reading their text. */
  async places(ids: readonly number[]): Promise<Map<number, PassagePlace>> {
    const sql = `SELECT id, attachment, member, page FROM passages WHERE ${this.#among('id')}`;
    const rows = ids.length > 0 ? await this.backend.rows<PassagePlace & { id: number }>(sql, ids) : [];
    return new Map(rows.map((row) => [row.id, row]));
  }

  async passages(ids: readonly number[]): Promise<Map<number, Passage>> {
    const sql = `SELECT id, ${passageColumns(this.backend.isCurrent)} FROM passages WHERE ${this.#among('id')}`;
    const shown = ids.filter((id) => !this.#hidden?.has(commentOf(id)));
    const rows = await this.backend.rows<PassageRow>(sql, shown);
    return new Map(rows.map((row) => [row.id, passageFrom(row)]));
  }

  async rowsOf({ docket, comment }: CommentRef): Promise<IndexRows | undefined> {
    const [id] = this.#hidden ? await this.idsOf(docket, [comment]) : [];
    if (id !== undefined && this.#hidden?.has(id)) return { comment: null, passages: [] };
    return indexRowsIn(this.backend, docket, comment);
  }

  async close(): Promise<void> {
    await this.backend.close();
  }

  /** Seeks from one docket to the next, because DISTINCT would read every comment. */
  async #readDockets(): Promise<string[]> {
    const sql = 'SELECT min(docket) AS docket FROM comments WHERE docket > ?';
    const dockets: string[] = [];
    for (;;) {
      const [next] = await this.backend.rows<{ docket: string | null }>(sql, dockets.at(-1) ?? '');
      if (!next?.docket) return dockets;
      dockets.push(next.docket);
    }
  }

  #among(column: string): string {
    return this.backend.dialect.among(column);
  }

  /** `sql` must have an ORDER BY and a LIMIT. Both databases then keep its order when they gather the ids. */
  #sortedIds(sql: string, ...values: unknown[]): Promise<number[]> {
    return this.backend.ids(`(${sql}) AS sorted`, ...values);
  }
}
