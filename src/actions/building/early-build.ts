// Builds new comments while the pull goes on, so that they can be searched before the last one arrives.
// It only does work ahead of time. The build that follows the pull checks every comment, and reports every failure.

import { NameSet } from '../../../cache/name-set.ts';
import { build } from '../../../graph/build.ts';
import type { BuildEvent } from '../../../graph/events.ts';
import type { BranchRef } from '../../../graph/store.ts';
import { WorkspaceForest } from '../../build/forest/forest.ts';
import type { BuildReport } from '../../build/reports/build-report.ts';
import { failureOf } from '../../build/reports/failures.ts';
import type { Session } from '../../build/session/session.ts';
import type { CommentChange } from '../../sources/contract/pull-request.ts';
import type { Context } from '../../workspace/context.ts';

// A round starts once this many comments wait and the pull leaves time to spare, or once one has waited this long.
// A short pull has no round at all.
const COMMENTS_PER_ROUND = 500;
const LONGEST_WAIT_MS = 5000;
// Rounds would only delay a pull that keeps this thread busy, and their comments are opened again for suggestions.
const LEAST_IDLE_MS = 50;

interface Round {
  readonly tree: string;
  readonly branches: ReadonlySet<string>;
  /** Never rejects. */
  readonly ended: Promise<void>;
}

interface Run {
  readonly context: Context;
  readonly session: Session;
  readonly report: BuildReport;
  readonly signal: AbortSignal;
  readonly jobs: number;
}

function namesIn(sets: Map<string, NameSet>, tree: string): NameSet {
  if (!sets.has(tree)) sets.set(tree, new NameSet());
  return sets.get(tree)!;
}

export class EarlyBuild {
  readonly #run: Run;
  readonly #waiting = new Map<string, NameSet>();
  readonly #built = new Map<string, NameSet>();
  #round: Round | undefined;
  #timer: NodeJS.Timeout | undefined;
  #utilizationAfterRound = performance.eventLoopUtilization();
  #isOver = false;
  #failure: { readonly error: unknown } | undefined;

  constructor(run: Run) {
    this.#run = run;
  }

  /** Runs rounds until `pull` ends. Throws if a round met an error that ends a build, such as a full disk. */
  async during<T>(pull: () => Promise<T>): Promise<T> {
    const result = await pull().finally(() => {
      this.#isOver = true;
      clearTimeout(this.#timer);
      return this.#round?.ended;
    });
    if (this.#failure) throw this.#failure.error;
    return result;
  }

  /** Call this once the comment's files are in place. */
  noteChange(ref: BranchRef, change: CommentChange): void {
    const waiting = namesIn(this.#waiting, ref.tree);
    if (change !== 'added' || this.#run.session.log.record(ref)) return waiting.delete(ref.branch);
    waiting.add(ref.branch);
    this.#schedule();
  }

  /** Takes a comment out of later rounds. The pull may write in its folder once the result has resolved. */
  release({ tree, branch }: BranchRef): Promise<void> | undefined {
    this.#waiting.get(tree)?.delete(branch);
    return this.#round?.tree === tree && this.#round.branches.has(branch) ? this.#round.ended : undefined;
  }

  /** Returns true if a round has announced the comment as added, so that it must not be announced as changed too. */
  hasAnnounced(event: BuildEvent): boolean {
    if (event.kind !== 'changed' || event.change !== 'changed') return false;
    return this.#built.get(event.ref.tree)?.has(event.ref.branch) === true;
  }

  #schedule(isDue = false): void {
    if (this.#round || this.#isOver || this.#failure || this.#run.signal.aborted) return;
    const next = [...this.#waiting].find(([, names]) => names.size > 0);
    if (!next) return;
    const count = [...this.#waiting.values()].reduce((sum, { size }) => sum + size, 0);
    const { idle, active } = performance.eventLoopUtilization(this.#utilizationAfterRound);
    // The pull leaves time to spare if this thread has been idle for a fifth of the time since the last round.
    const hasSpareTime = idle > Math.max(LEAST_IDLE_MS, active / 4);
    if (isDue || (count >= COMMENTS_PER_ROUND && hasSpareTime)) return this.#startRound(...next);
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined;
      this.#schedule(true);
    }, LONGEST_WAIT_MS);
  }

  #startRound(tree: string, waiting: NameSet): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    const branches = new Set<string>();
    for (const branch of waiting) if (branches.add(branch).size === COMMENTS_PER_ROUND) break;
    for (const branch of branches) waiting.delete(branch);
    const ended = this.#build(tree, [...branches])
      .catch((error: unknown) => void (this.#failure = { error }))
      .then(() => {
        this.#round = undefined;
        this.#utilizationAfterRound = performance.eventLoopUtilization();
        this.#schedule();
      });
    this.#round = { tree, branches, ended };
  }

  async #build(tree: string, branches: readonly string[]): Promise<void> {
    const { context, session, report, signal, jobs } = this.#run;
    // Suggestions depend on notices, which are pulled last, and a user's rule may depend on anything. Both wait.
    const noTopics = { of: async () => new Map() };
    const forest = new WorkspaceForest(context.layout, session.stats, session.collections, noTopics);
    await build(
      { rules: session.rules, runtime: { ...session.runtime, forest } },
      {
        trees: [{ tree, branches }],
        skip: context.config.rules.map(({ name }) => name),
        isEarly: true,
        jobs,
        signal,
        report: (event) => {
          // This throws only an error that ends the build.
          if (event.kind === 'failed' || event.kind === 'unreadable') failureOf(event);
          if (event.kind === 'changed') namesIn(this.#built, tree).add(event.ref.branch);
          if (['ran', 'cached', 'changed'].includes(event.kind)) report.noteEngineEvent(event);
        },
      },
    );
  }
}
