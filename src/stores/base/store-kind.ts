// What the application needs to know about a store: a database that holds one rule's values as rows.

import type { BranchRef, RowChange, Store } from '../../../graph/store.ts';
import type { AnyRuleDefinition } from '../../../rules/define.ts';
import type { Embedder } from '../../../rules/embed.ts';
import type { Postgres } from '../../services/postgres/connect.ts';
import type { Settings } from '../../workspace/config/settings.ts';
import type { Context } from '../../workspace/context.ts';
import type { Layout } from '../../workspace/paths/layout.ts';

/** Says where a workspace keeps its stores: in its own files, or in the Postgres that its environment names. */
export type StorePlace = Pick<Context, 'layout' | 'environment'>;

export interface OpenStore<Value = unknown> extends Store<Value> {
  /** Reads a branch's rows back, as the value that the rule returned. Leaves out whatever users have added. */
  rowsOf(ref: BranchRef): Promise<Value | undefined>;
  /** Reads back what `settle` derived for a branch from its whole tree. */
  settledRowsOf?(ref: BranchRef): unknown;
  /** Returns the names of the tree's branches that have rows. */
  branchesIn(tree: string): Promise<string[]>;
  /** Does work that is quicker once after a build than with each change, such as building an index. */
  finish?(): Promise<void>;
  close(): void | Promise<void>;
}

/** What a workspace provides to rules besides its config. A command that runs no rule provides no service. */
export interface RuleServices {
  readonly hasOutline?: boolean;
  readonly embedder?: Embedder;
}

export interface Opening {
  readonly warn: (message: string) => void;
  /** An earlier build has filled this store, so it should still be there. */
  readonly isExpected?: boolean;
}

export interface StoreKind<Opened extends OpenStore = OpenStore> {
  /** The store's name in the build log, in `graph` and in what `verify` reports. */
  readonly name: string;
  /** Returns the rule that fills the store, or undefined if the config turns it off. A build removes a store that is off. */
  rule(settings: Settings, services: RuleServices): AnyRuleDefinition | undefined;
  /** The rule also runs on notices and on the corpus, not only on comments. */
  readonly holdsDocuments?: boolean;
  /** The store's SQLite file, which may not exist. */
  file(layout: Layout): string;
  /** Changes nothing. Returns undefined if no build has made the store, or if the next build will replace it. */
  openForReading(place: StorePlace): Opened | undefined | Promise<Opened | undefined>;
  openForWriting(context: Context, opening: Opening): Opened | Promise<Opened>;
  /** For a store that is kept in Postgres when an address is set. Changes nothing, and throws if the server cannot hold it. */
  checkServer?(client: Postgres): Promise<void>;
  /** Throws if `remove` would destroy something that it must not, such as a later release's format. */
  checkRemovable(place: StorePlace): void | Promise<void>;
  /** Removes all derived rows, down to the raw bytes. */
  remove(place: StorePlace): void | Promise<void>;
  /** Drops rows that a build has just found to be out of date. Returns true if there were any to derive again. */
  dropOutdated?(store: Opened, context: Context): Promise<boolean>;
}

/** Keeps only the last change to each branch. */
export const latestOf = <Value>(changes: readonly RowChange<Value>[]): RowChange<Value>[] => [
  ...new Map(changes.map((change) => [`${change.tree}\0${change.branch}`, change])).values(),
];
