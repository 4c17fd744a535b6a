// The interfaces through which the engine reaches the outside: folders, the log, stored results and a clock.

import type { Executor } from './executor.ts';
import type { Frozen, NodeRecord, Summary } from './records.ts';
import type { Costly, Json } from './rule.ts';
import type { BranchRef, Store } from './store.ts';

export interface SourceInput {
  readonly digest: string;
  /** The name to show in messages, if that is neither the input's name nor its leaf's. */
  readonly label?: string;
  /** Returns a new copy each time, so that one rule cannot change what the next rule receives. */
  load(): unknown;
}

export type SourceInputs = ReadonlyMap<string, SourceInput>;

export interface Leaf {
  readonly id: string;
  readonly sources: SourceInputs;
}

/**
 * A settled branch has no stale step, so it can be skipped unopened if its files are unchanged. So can a branch whose
 * only stale steps wait for slow rules, in a build that skips those rules.
 */
export type BuildState = 'settled' | 'unsettled' | 'failed' | `waits for ${string}`;

export const waitingFor = (rules: readonly string[]): BuildState => `waits for ${rules.join()}`;

export const onlyWaitsFor = (state: BuildState, rules: readonly string[]): boolean =>
  /^waits for (.+)/
    .exec(state)?.[1]
    ?.split(',')
    .every((rule) => rules.includes(rule)) === true;

export interface OutputFolder {
  /** The digest of each derived file that is there now, by path. */
  readonly outputs: ReadonlyMap<string, string>;
  readText(path: string): string;
  write(path: string, content: string | Uint8Array): void;
  remove(path: string): void;
  /** Returns whether a rule wrote this file, which looks like an output but is not in the log. */
  isLeftover(path: string): boolean;
  /** Saves the state of the folder's files in the stat cache. Must be called inside `Log.atomically`. */
  remember(buildState: BuildState, rulesKey: string): void;
}

/** A branch or a root that has been opened. */
export interface Node {
  readonly ref: BranchRef;
  readonly sources: SourceInputs;
  /** For a root: what `Forest.outsideInputs` returns. */
  readonly outside?: SourceInputs;
  readonly leaves: readonly Leaf[];
  /** A retired branch, such as a withdrawn comment, stays in its tree, but its former contents must be erased. */
  readonly retired: boolean;
  /** The branch took over the name of a retired branch, so whatever it replaces must be erased too. */
  readonly succeedsRetired?: boolean;
  /** The names of the only rules that run on this node. Undefined if all rules do. */
  readonly onlyRules?: readonly string[];
  readonly folder: OutputFolder;
  summarize(briefOf: (rule: string, leaf: string) => Json | undefined): Summary;
}

export const rootRef = (tree: string): BranchRef => ({ tree, branch: '' });

/** A branch that may be stale, and so must be opened and checked. */
export interface Suspect {
  readonly branch: string;
  readonly failedBefore: boolean;
}

export interface Forest {
  /** Returns a token that changes each time the tree is sealed, or undefined if the tree is not sealed. */
  sealOf(tree: string): string | undefined;
  /** Returns the source inputs that come from outside the tree. No seal covers them. Must read nothing in a sealed tree's branches. */
  outsideInputs?(tree: string): Promise<SourceInputs>;
  /**
   * Returns the branches that are new, deleted or modified, or were not settled under `rulesKey`. Pass null to get
   * every branch. A branch that only waits for the `skipped` rules may be left out.
   */
  suspects(tree: string, rulesKey: string | null, skipped?: readonly string[]): Promise<readonly Suspect[]>;
  /** Returns undefined if the node no longer exists. Throws if that cannot be determined. */
  open(ref: BranchRef): Promise<Node | undefined>;
  /**
   * Marks a branch as a suspect until it is next built. This and the next two must be called inside
   * `Log.atomically`.
   */
  suspect(ref: BranchRef, buildState: BuildState): void;
  suspectAll(): void;
  forget(ref: BranchRef): void;
}

export interface Log {
  /** Returns every tree that has a record or a suspect. */
  trees(): readonly string[];
  record(ref: BranchRef): NodeRecord | undefined;
  /** Returns whether the node once had a record, and was later found to be deleted. */
  wasDeleted(ref: BranchRef): boolean;
  /** Returns the records of a tree's branches, in a fixed order. */
  records(tree: string): Iterable<readonly [branch: string, record: NodeRecord]>;
  /** Returns the encoded value for a digest in the node's record. */
  value(ref: BranchRef, digest: string): string;
  /** Returns a number that changes whenever the record of any of the tree's branches changes. */
  revision(tree: string): number;
  /** Returns the sum of the tallies of the tree's branches. */
  tally(tree: string): Readonly<Record<string, number>>;
  /** Returns the store's stamp as of the last commit. */
  stamp(store: string): string | undefined;
  frozen(tree: string): Frozen | undefined;
  /** Returns the trees in which a branch has been retired since the last scrub. */
  pendingScrubs(): readonly string[];

  /** Commits everything that `writes` does to the log, the results and the forest, or none of it. */
  atomically(writes: () => void): void;
  /**
   * Saves the record and `values`, and deletes the values that the record no longer refers to. Pass undefined to
   * delete the node's record.
   */
  save(ref: BranchRef, record: NodeRecord | undefined, values: ReadonlyMap<string, string>): void;
  saveStamp(store: string, stamp: string): void;
  saveFrozen(tree: string, frozen: Frozen | undefined): void;
  setScrubPending(tree: string, pending: boolean): void;
  /** Erases deleted data from the log's file, down to the raw bytes. */
  scrub(): void;
}

export interface Result {
  readonly key: string;
  readonly digest: string;
  readonly value: string;
}

/** A node that uses stored results for one of its rules. */
export interface ResultUser extends BranchRef {
  /** Set for a costly rule, whose results are kept apart from the cache. */
  readonly cost?: Costly;
}

/** The stored parts of steps, by content. Each result records which nodes have ever used it, and which use it now. */
export interface Results {
  /** Returns a stored value, and records that `user` uses it. `thisRunOnly` ignores what earlier builds stored. */
  take(key: string, user: ResultUser, thisRunOnly: boolean): string | undefined;
  /** Stores results, which are kept even if the step never finishes. */
  put(results: readonly Result[], user: ResultUser): void;
  /** Stores a result that an earlier build computed, so that `thisRunOnly` ignores it. */
  putEarlier(result: Result, user: ResultUser): void;
  /** Makes `keys` the only results that the node uses now. */
  setInUse(node: BranchRef, keys: readonly string[]): void;
  /** Returns whether the node has ever used a result that is still stored. */
  hasHistory(node: BranchRef): boolean;
  /** Erases each result that the node once used, unless some node uses it now. */
  eraseHistory(node: BranchRef): void;
  /** Erases deleted results from the files outside the cache, down to the raw bytes. `Log.scrub` covers the cache. */
  scrub(): void;
}

export interface Runtime {
  readonly forest: Forest;
  readonly log: Log;
  readonly results: Results;
  readonly stores: ReadonlyMap<string, Store>;
  readonly executor: Executor;
  /** A fast hash, for values that are only ever compared with an earlier value of the same step. */
  readonly hash: (content: string | Uint8Array) => string;
  /** A cryptographic hash, for keys that nodes share, where an outsider could gain from a collision. */
  readonly secureHash: (content: string) => string;
  readonly nowMs: () => number;
  /** Calls `callback` once, after a delay. Returns a function that cancels the call. */
  readonly after: (delayMs: number, callback: () => void) => () => void;
  /** Lets timers and signal handlers run during work that would otherwise block them. */
  readonly yieldToEventLoop: () => Promise<void> | undefined;
}
