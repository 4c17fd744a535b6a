// Works out which comments pass a search's filters.

import type { IndexReader } from '../../../stores/index/index-reader.ts';
import type { CommentSet } from '../../../stores/index/tables/comment-set.ts';
import { collectionOf } from '../../../workspace/paths/trees.ts';
import { allowedComments } from './allowed-comments.ts';
import { FILTER_LIST, type FilterOptions } from './filter-list.ts';
import type { Narrowing, Readers } from './filter.ts';
import { type Condition, joined } from './index-conditions.ts';

// Looking up one comment by id costs about as much as scanning this many rows.
const ROWS_SCANNED_PER_LOOKUP = 5;

async function narrowingsOf(readers: Readers, filters: FilterOptions): Promise<Narrowing[]> {
  const narrowings: Narrowing[] = [];
  for (const filter of FILTER_LIST) {
    const value = filters[filter.key];
    if (value !== undefined && filter.narrow) narrowings.push(await filter.narrow(value, readers, filters));
  }
  return narrowings;
}

interface Limits {
  readonly dockets: readonly string[];
  /** The dockets of the index that are out of scope. */
  readonly otherDockets: readonly string[];
  /** What the filters require of the columns of the index. */
  readonly columns: Condition | undefined;
  /** The comments that pass the filters which the index cannot answer. */
  readonly filtered: CommentSet | undefined;
  /** `filtered`, less the comments that the index hides. */
  readonly allowed: CommentSet | undefined;
}

export class Scope {
  readonly #index: IndexReader;
  readonly #limits: Limits;

  private constructor(index: IndexReader, limits: Limits) {
    this.#index = index;
    this.#limits = limits;
  }

  /** The filters must have been through `checkedFilters`. */
  static async of(readers: Readers, filters: FilterOptions): Promise<Scope> {
    const narrowings = await narrowingsOf(readers, filters);
    const isKept = (docket: string): boolean =>
      narrowings.every(({ keepsDocket }) => keepsDocket?.(docket) ?? true);
    const all = await readers.index.dockets();
    const dockets = all.filter(isKept);
    const conditions = narrowings.flatMap(({ inIndex }) => inIndex ?? []);
    const filtered = await allowedComments(readers, narrowings, dockets);
    const shown = readers.index.hidden?.complement();
    if (filtered) shown?.intersect(filtered);
    return new Scope(readers.index, {
      dockets,
      otherDockets: all.filter((docket) => !isKept(docket)),
      columns: conditions.length > 0 ? joined('AND', conditions) : undefined,
      filtered,
      allowed: shown ?? filtered,
    });
  }

  /** The dockets in scope, sorted. */
  get dockets(): readonly string[] {
    return this.#limits.dockets;
  }

  /** True when every comment of `dockets` is in scope. */
  get isWholeDockets(): boolean {
    return !this.#limits.columns && !this.#limits.allowed;
  }

  /** Removes from `comments` those that are out of scope. */
  async narrow(comments: CommentSet): Promise<void> {
    const [index, { otherDockets, columns, allowed }] = [this.#index, this.#limits];
    const { backend } = index;
    if (allowed) comments.intersect(allowed);
    if (!columns && otherDockets.length === 0) return;
    const candidates = comments.ascending();
    const { sql, values } = this.#condition();
    if (candidates.length * ROWS_SCANNED_PER_LOOKUP <= index.highestCommentId) {
      const from = `comments WHERE ${backend.dialect.among('id')} AND ${sql}`;
      comments.intersect(index.setOf(await backend.ids(from, Array.from(candidates), ...values)));
    } else if (columns)
      comments.intersect(index.setOf(await backend.ids(`comments WHERE ${sql}`, ...values)));
    // Read the smaller side: a chosen docket is usually smaller than the rest, and documents are fewer than
    // comments.
    else if (otherDockets.some((docket) => collectionOf(docket) === 'comments'))
      comments.intersect(await this.#inDockets(this.dockets));
    else comments.subtract(await this.#inDockets(otherDockets));
  }

  async all(): Promise<CommentSet> {
    const comments = await this.#where('withdrawn = FALSE');
    if (this.#limits.allowed) comments.intersect(this.#limits.allowed);
    return comments;
  }

  /** Returns the withdrawn comments that pass the filters. */
  async withdrawn(): Promise<CommentSet> {
    const [{ hidden }, { columns, filtered }] = [this.#index, this.#limits];
    const comments = await this.#where('withdrawn = TRUE');
    // A hidden comment counts as withdrawn, and so has no columns for a filter to match.
    if (hidden && columns) comments.subtract(hidden);
    else if (hidden) {
      const inDockets = await this.#where('TRUE');
      inDockets.intersect(hidden);
      comments.unite(inDockets);
    }
    if (filtered) comments.intersect(filtered);
    return comments;
  }

  async unreadAttachments(): Promise<number> {
    const [{ backend }, { allowed }, { sql, values }] = [this.#index, this.#limits, this.#condition()];
    const from = `FROM comments WHERE unread > 0 AND ${sql}`;
    const select = allowed ? `SELECT id, unread ${from}` : `SELECT sum(unread) AS unread ${from}`;
    const rows = await backend.rows<{ id: number; unread: number | null }>(select, ...values);
    return rows.reduce((sum, { id, unread }) => sum + (allowed?.has(id) === false ? 0 : (unread ?? 0)), 0);
  }

  /** With `NOT withdrawn` as the test, SQLite would choose the index of dates, and visit the rows in random order. */
  async #where(test: string): Promise<CommentSet> {
    const { sql, values } = this.#condition();
    return this.#index.setOf(await this.#index.backend.ids(`comments WHERE ${sql} AND ${test}`, ...values));
  }

  async #inDockets(dockets: readonly string[]): Promise<CommentSet> {
    const { backend } = this.#index;
    return this.#index.setOf(await backend.ids(`comments WHERE ${backend.dialect.among('docket')}`, dockets));
  }

  /** Lists the dockets to leave out, because a list of those to keep would make SQLite use the index of names. */
  #condition(): Condition {
    const { otherDockets, columns = { sql: 'TRUE', values: [] } } = this.#limits;
    if (otherDockets.length === 0) return columns;
    const sql = `${columns.sql} AND NOT (${this.#index.backend.dialect.among('docket')})`;
    return { sql, values: [...columns.values, otherDockets] };
  }
}
