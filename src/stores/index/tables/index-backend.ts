// What the embedded index and Postgres each supply, so that one reader serves both.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import type { Postings } from './postings.ts';

/** The few phrases of SQL that the two databases spell differently. */
export interface Dialect {
  /** True when the column's value is in the array that is given as one parameter. */
  among(column: string): string;
  /** True when the text holds the one given as a parameter. */
  holds(text: string): string;
  /** The table of passages, less any that a search could not find. */
  readonly findablePassages: string;
}

export interface IndexSize {
  readonly passages: number;
  readonly words: number;
}

/**
 * One workspace's index. SQL may name the tables `store`, `comments`, `details`, `passages` and `columns`, as
 * index.sqlite has them, and marks its parameters with `?`.
 */
export interface IndexBackend {
  readonly dialect: Dialect;
  /** False for an index of release 0.1.0 that no build has migrated. Its passages have no `structure` column. */
  readonly isCurrent: boolean;
  /** False until a build has added the table `columns`. */
  readonly hasColumns: boolean;
  /** After this call, queries see one fixed state of the index, and never wait for a build. */
  takeSnapshot(): Promise<void>;
  rows<Row>(sql: string, ...values: unknown[]): Promise<Row[]>;
  /** Returns the `id` of every row, in no order. `from` is all of the query that follows the word FROM. */
  ids(from: string, ...values: unknown[]): Promise<number[]>;
  postingsOf(term: Phrase): Promise<Postings>;
  /** See `IndexReader.passagesNear`. A store that keeps no positions of words leaves this out. */
  passagesNear?(one: readonly Phrase[], other: readonly Phrase[], distance: number): Promise<number[]>;
  /** Returns how many words each passage has. The ids are ascending, and all exist. */
  lengthsOf(passages: Float64Array): Promise<ArrayLike<number>>;
  size(): Promise<IndexSize>;
  close(): void | Promise<void>;
}
