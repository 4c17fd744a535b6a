// What a rule declares, and what it receives when it runs.

export type Json =
  | string
  | number
  | boolean
  | null
  | readonly Json[]
  | { readonly [key: string]: Json | undefined };

/**
 * The graph is a forest of three-level trees. A branch, with its leaves, is the unit that is
 * checked, built and committed together.
 */
export type Level = 'root' | 'branch' | 'leaf';

/** A file that a rule declared as an input. It has no name, so two files with the same bytes are the same input. */
export interface SourceFile {
  readonly sha256: string;
  readonly size: number;
  read(): Promise<Uint8Array>;
  /** Calls `work` with the file's path. Throws a TransientError if the bytes changed before `work` ended. */
  use<T>(work: (path: string) => Promise<T>): Promise<T>;
}

/** Work on one file, as plain data, so that another process can do it. */
export interface Task {
  readonly name: string;
  readonly file: SourceFile;
  readonly params: Json;
  readonly seconds: number;
  readonly memoryMegabytes: number;
}

/** A task that did not finish has already been tried a second time, alone. */
export type TaskOutcome<T> =
  | { readonly kind: 'done'; readonly value: T }
  | { readonly kind: 'timeout' | 'out-of-memory' | 'crash'; readonly detail: string };

/**
 * Pieces of a step that are stored separately, by content. Each piece is computed once, whichever step asks for it,
 * and is kept even if the build is interrupted.
 */
export interface Parts<Item, Value> {
  readonly items: readonly Item[];
  /** Returns everything that the item's value depends on. The engine adds the rule's name, version and params. */
  key(item: Item): Json;
  /** Returns one value for each item, in order. */
  compute(batch: readonly Item[]): Promise<readonly Value[]> | readonly Value[];
  /** Items per call of `compute`. Default 1. */
  readonly batchSize?: number;
  /** Calls of `compute` in flight at once. Default 1. */
  readonly concurrency?: number;
  /** Return false to compute a stored value again, such as a failure under a limit that has since been raised. */
  reusable?(stored: Value): boolean;
  /** Return true if a stored value is usable but could be better. It is computed again, except in a sealed tree. */
  outdated?(stored: Value): boolean;
  /** Return true if the value is valid on other machines too. Without this function, no value is shared. */
  shareable?(value: Value): boolean;
}

export interface StepContext {
  /** Aborted when the build is interrupted. */
  readonly signal: AbortSignal;
  readonly parts: <Item, Value>(parts: Parts<Item, Value>) => Promise<Value[]>;
  readonly execute: <T>(task: Task) => Promise<TaskOutcome<T>>;
}

export interface OutputFile {
  /** Relative to the node's folder, with forward slashes. A leaf shares its branch's folder. */
  readonly path: string;
  readonly content: string | Uint8Array;
  /** Return true to keep the file on disk although its bytes differ, as when only a timestamp has changed. */
  equivalent?(held: string): boolean;
}

export interface OutputContext {
  readonly leaf: string | undefined;
  /** When the step's value last changed. */
  readonly changedAtMs: number;
}

export interface Outputs<Value> {
  /** The paths written, with a `<word>` where a leaf's name goes. No two rules may overlap. */
  readonly names: readonly string[];
  render(value: Value, context: OutputContext): readonly OutputFile[];
}

export type Inputs = Readonly<Record<string, unknown>>;

/** How long a costly rule's results are kept. `costly: true` means `always`. */
export type Costly = 'always' | 'until-clean';

/** What a rule may declare besides its identity, its inputs and `run`. */
export interface RuleOptions<In, Value> {
  /** Settings that the value depends on. */
  readonly params?: unknown;
  /** Bounds on the work, such as a timeout. Changing them makes steps stale, but leaves their stored parts usable. */
  readonly limits?: unknown;
  /** Replaces `version` in the keys of parts. After a new `version`, `reusable` then decides which parts to keep. */
  readonly partsVersion?: number | string;
  readonly outputs?: Outputs<Value>;
  /** The name of the store that holds each value as rows. Branch rules only. */
  readonly store?: string;
  /** The most steps of this rule that may run at once. */
  readonly concurrency?: number;
  /** Makes the rule run after all other work. Until then, later rules receive its first input in place of its value. */
  readonly deferred?: boolean;
  /**
   * Says that the rule's results cost money or hours. It runs after all other work, and its results are kept apart
   * from the cache. The rules after it wait for it, unless it has a stand-in.
   */
  readonly costly?: boolean | Costly;
  /** No seal holds the rule back, so a sealed tree follows each change to the rule. */
  readonly ignoresSeals?: boolean;
  /** Returns the value that later rules receive until a costly rule has run. */
  standIn?(inputs: In): Value;
  /** When this returns false the step is skipped. Its value is then its stand-in, or null if it has none. */
  when?(inputs: In): boolean;
  /** Returns how many parts the step will ask for, so that a slow rule can show its time left. */
  weigh?(inputs: In): number;
  /** Returns a few facts about the value. The log keeps them, so that reports need not load the whole value. */
  brief?(value: Value): Json;
}

export interface Rule extends RuleOptions<Inputs, unknown> {
  readonly name: string;
  readonly version: number | string;
  readonly level: Level;
  /** The names of source inputs and of other rules. */
  readonly inputs: readonly string[];
  /**
   * The source code of the rule's functions. When it is set, editing the code makes steps stale without a new
   * version.
   */
  readonly code?: string;
  readonly runsWhenRetired?: boolean;
  run(inputs: Inputs, context: StepContext): unknown;
}

/** A slow rule waits for the second pass of a build, so that quick results are in place first. */
export const isSlow = (rule: Rule): boolean => Boolean(rule.deferred || rule.costly);

export const hasStandIn = (rule: Rule): boolean => rule.deferred === true || rule.standIn !== undefined;

export const costOf = ({ costly }: Rule): Costly | undefined =>
  costly === true ? 'always' : costly || undefined;

/**
 * An error that is not the input's fault: a full disk, a server that is down, a file edited during the build. It is
 * never stored, and the step's earlier outputs stay until the next build tries again.
 */
export class TransientError extends Error {}
