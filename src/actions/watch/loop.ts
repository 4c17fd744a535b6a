// The watch's main loop: listens for changes, runs the most urgent round, and waits.
// Between rounds it holds no lock.
// Non-goal: knowing what is stale. Events only say where to look first, and each round is an ordinary build.

import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { allGaps } from '../../build/reports/build-report.ts';
import { messageOf, PipelineError } from '../../errors.ts';
import { type Layout, LOCK_FILE } from '../../workspace/paths/layout.ts';
import { openContext } from '../workspace.ts';
import type { RoundResult, Emit, WatchOptions } from './contract.ts';
import { LiveSetup } from './live-setup.ts';
import { Matches } from './matches.ts';
import { checkOptions, DEFAULT_POLL_SECONDS, DEFAULT_SWEEP_SECONDS } from './options.ts';
import { PendingComments } from './pending-comments.ts';
import { PollPace } from './poll-pace.ts';
import { didWork, Reporter, errorMessage } from './reporter.ts';
import { NOTHING_TO_BUILD, type Round, runRound, targetsFor, TICK_MS } from './round.ts';
import { Schedule, type RoundKind } from './schedule.ts';
import { keepAskingAboutSeals } from './sealed-dockets.ts';
import { QUIET_MS } from './settling.ts';
import { Setup } from './setup.ts';
import { WatchedDockets } from './watched-dockets.ts';
import { WatchedFiles } from './watched-files.ts';

// When the system refuses to watch some folders, only a sweep can find their changes, so sweeps come this often.
const UNWATCHED_SWEEP_MS = 5000;
// A writer that waits for the lock tries it every 100 ms, so the pause is longer than that.
const PAUSE_BETWEEN_ROUNDS_MS = 150;
// Files come in batches, so the docket's own rules, the lock file and OCR wait a moment for the next file.
const FOLLOW_UP_MS = 1000;
// Changed comments may delay a sweep only this many times, or a steady stream of them would delay it for ever.
const MOST_SWEEP_DELAYS = 10;
// A timer cannot be set much beyond 24 days.
const LONGEST_WAIT_MS = 3_600_000;

export class Watch {
  readonly #layout: Layout;
  readonly #options: WatchOptions;
  readonly #signal: AbortSignal;
  readonly #emit: Emit;
  readonly #schedule = new Schedule();
  readonly #pending: PendingComments;
  readonly #reporter: Reporter;
  readonly #pace: PollPace;
  readonly #dockets: WatchedDockets;
  readonly #setup: LiveSetup;
  /**
   * Watches the comments folder, which changes when a docket is added or removed, and the lock file, which
   * changes with seals.
   */
  readonly #docketChanges = new WatchedFiles(() => this.#wake());
  #sweepMs: number;
  #sweepDelays = 0;
  #gaps = 0;
  #wake = (): void => {};

  private constructor(layout: Layout, setup: Setup, options: WatchOptions, signal: AbortSignal) {
    const { match, pollSeconds = DEFAULT_POLL_SECONDS, sweepSeconds = DEFAULT_SWEEP_SECONDS } = options;
    this.#layout = layout;
    this.#setup = new LiveSetup(setup, options, () => this.#wake());
    this.#options = options;
    this.#signal = signal;
    this.#emit = options.onEvent ?? (() => {});
    this.#sweepMs = sweepSeconds * 1000;
    this.#pending = new PendingComments(layout);
    this.#reporter = new Reporter(this.#emit, match === undefined ? undefined : new Matches(match));
    this.#pace = new PollPace(pollSeconds * 1000 || Infinity);
    this.#dockets = new WatchedDockets(layout, {
      onComment: (place) => {
        this.#pending.note(place);
        this.#wake();
      },
      onOutgrown: () => this.#sweepSoon(),
      onError: (docket, error) => this.#onWatchError(docket, error),
    });
    signal.addEventListener('abort', () => this.#wake());
  }

  static async run(folder: string, options: WatchOptions): Promise<void> {
    checkOptions(options);
    const { layout } = await openContext(folder, options);
    const ending = new AbortController();
    const signal = AbortSignal.any([ending.signal, ...(options.signal ? [options.signal] : [])]);
    const watch = new Watch(layout, await Setup.read(layout, options), options, signal);
    let asking: Promise<void> | undefined;
    try {
      await watch.#start();
      asking = keepAskingAboutSeals(() => watch.#setup.current, {
        signal,
        emit: watch.#emit,
        reporter: watch.#reporter,
      });
      while (!signal.aborted) await watch.#runNextRound();
    } finally {
      ending.abort();
      await asking;
      await watch.#close();
    }
  }

  /** Starts listening before the first round, so that no change is missed between the two. */
  async #start(): Promise<void> {
    // After this time, a file looks recently changed only if it is still being written.
    const settledAtMs = performance.now() + QUIET_MS;
    await this.#setup.follow();
    await this.#docketChanges.follow([this.#layout.comments, join(this.#layout.root, LOCK_FILE)]);
    await this.#dockets.update(this.#setup.current.scope());
    await this.#pause(settledAtMs - performance.now());
    while (this.#setup.inputFiles.isPending && !this.#setup.inputFiles.takeChange())
      await this.#pause(TICK_MS);
    await this.#runScheduled('pull');
  }

  async #runNextRound(): Promise<void> {
    try {
      await this.#handleFileChanges();
      const [kind] = this.#schedule.due().filter((candidate) => this.#mayStart(candidate));
      const isSweepOverdue = kind !== undefined && kind !== 'ocr' && this.#sweepDelays >= MOST_SWEEP_DELAYS;
      if (this.#pending.hasSettled() && !isSweepOverdue) {
        if (kind) this.#sweepDelays += 1;
        await this.#buildPendingComments();
      } else if (kind) await this.#runScheduled(kind);
      else return await this.#waitForWork();
    } catch (error) {
      if (this.#signal.aborted) return;
      this.#reporter.emitOnce({ kind: 'problem', message: errorMessage(error) });
      this.#schedule.add('sweep', this.#sweepMs);
    }
    await this.#pause(PAUSE_BETWEEN_ROUNDS_MS);
  }

  /** A pull must not read half of a CSV. */
  #mayStart(kind: RoundKind): boolean {
    if (kind !== 'pull' && kind !== 'import') return true;
    this.#setup.inputFiles.check();
    return !this.#setup.inputFiles.isPending;
  }

  async #handleFileChanges(): Promise<void> {
    if (this.#setup.files.takeChange()) await this.#readSetupAgain();
    if (this.#setup.inputFiles.takeChange()) this.#schedule.add('import');
    if (this.#setup.topicFiles.takeChange()) this.#followTopics();
    if (this.#docketChanges.takeChange()) await this.#updateDockets();
  }

  #followTopics(): void {
    this.#schedule.add('sweep');
    this.#scheduleOcr();
    this.#reporter.forgetReported();
  }

  async #updateDockets(): Promise<void> {
    try {
      if (await this.#dockets.update(this.#setup.current.scope())) this.#schedule.add('sweep');
    } catch (error) {
      this.#reporter.emitOnce({ kind: 'problem', message: errorMessage(error) });
    }
  }

  async #readSetupAgain(): Promise<void> {
    const rereading = await this.#setup.readAgain();
    if (rereading.kind === 'broken') {
      const message = `${rereading.cause}\nUntil that is corrected, the last good config is used.`;
      this.#emit({ kind: 'problem', message });
    }
    if (rereading.kind !== 'read') return;
    this.#schedule.add(rereading.mayPullMore ? 'pull' : 'sweep');
    this.#scheduleOcr();
    this.#reporter.forgetReported();
    this.#emit({ kind: 'notice', message: 'The config was read again.' });
  }

  async #buildPendingComments(): Promise<void> {
    const targets = targetsFor(this.#layout, this.#pending.takeSettled());
    try {
      const result = await this.#build({ pulls: false, targets });
      if (result && didWork(result)) this.#schedule.add('sweep', FOLLOW_UP_MS);
    } catch (error) {
      // A folder can vanish while the round waits for the lock.
      if (!(error instanceof PipelineError && error.code === 'unknown-comment')) throw error;
      this.#schedule.add('sweep');
    }
  }

  async #runScheduled(kind: RoundKind): Promise<void> {
    if (kind !== 'ocr') await this.#checkForMissedEvents();
    this.#schedule.markStarted(kind);
    const { targets = [], offline } = this.#options;
    switch (kind) {
      case 'pull':
        return this.#pull();
      case 'import':
        return this.#afterSweep(await this.#build({ pulls: true, targets, offline: true }));
      case 'sweep': {
        const mayStopEarly = this.#sweepDelays < MOST_SWEEP_DELAYS;
        const result = await this.#build({
          pulls: false,
          offline,
          shouldStopEarly: () => mayStopEarly && this.#hasUrgentWork(),
        });
        return result ? this.#afterSweep(result) : this.#schedule.add('sweep');
      }
      case 'ocr': {
        // A round that is merely due can wait until the current page is finished.
        const shouldStopEarly = (hasJustSavedPage: boolean): boolean =>
          this.#hasUrgentWork() || (hasJustSavedPage && this.#schedule.due().length > 0);
        const result = await this.#build({ pulls: false, ocr: true, shouldStopEarly });
        if (result) this.#gaps = allGaps(result);
        else this.#scheduleOcr();
        return;
      }
      default:
        return kind satisfies never;
    }
  }

  async #checkForMissedEvents(): Promise<void> {
    // The error may be in a file that is not watched, because no working config has imported it yet.
    if (this.#setup.isBroken && !this.#setup.files.isPending) await this.#readSetupAgain();
    this.#setup.files.check();
    this.#setup.inputFiles.check();
    this.#setup.topicFiles.check();
    await this.#updateDockets();
  }

  #hasUrgentWork(): boolean {
    return (
      this.#pending.hasSettled() ||
      this.#setup.files.hasSettledChange() ||
      this.#setup.topicFiles.hasSettledChange() ||
      this.#setup.inputFiles.hasSettledChange()
    );
  }

  async #pull(): Promise<void> {
    const { targets = [], offline } = this.#options;
    let result: RoundResult | undefined;
    try {
      result = await this.#build({ pulls: true, targets, offline });
      this.#reporter.endPull();
      this.#afterSweep(result);
    } finally {
      const failed = result?.failures.some(({ node, file }) => !node && !file) ?? true;
      this.#schedule.add('pull', this.#pace.waitAfter({ apiRequests: result?.requests.api ?? 0, failed }));
    }
    if (!this.#pace.isSlowed) return;
    this.#reporter.emitOnce({
      kind: 'notice',
      message: "Polling less often, to stay within the API key's rate limit.",
    });
  }

  #afterSweep(result: RoundResult | undefined): void {
    this.#sweepDelays = 0;
    this.#schedule.add('sweep', this.#sweepMs);
    if (!result) return;
    if (allGaps(result) > 0 && allGaps(result) !== this.#gaps) this.#scheduleOcr();
    this.#gaps = allGaps(result);
  }

  /** If the round has no targets, this builds everything in scope. */
  async #build(round: Round): Promise<RoundResult | undefined> {
    const targets = round.targets ?? this.#setup.current.heldTargets();
    if (!targets) return NOTHING_TO_BUILD;
    const context = {
      setup: this.#setup.current,
      pending: this.#pending,
      reporter: this.#reporter,
      signal: this.#signal,
    };
    const result = await runRound(context, { ocr: false, jobs: this.#options.jobs, ...round, targets });
    // A page that awaits OCR is a gap.
    if (result && !round.ocr && allGaps(result) > 0 && didWork(result)) this.#scheduleOcr();
    return result;
  }

  #scheduleOcr(): void {
    if (this.#options.ocr !== false) this.#schedule.add('ocr', FOLLOW_UP_MS);
  }

  #sweepSoon(): void {
    this.#schedule.add('sweep', FOLLOW_UP_MS);
    this.#wake();
  }

  #onWatchError(docket: string, error: unknown): void {
    this.#sweepMs = Math.min(this.#sweepMs, UNWATCHED_SWEEP_MS);
    const { code = messageOf(error) } = error as NodeJS.ErrnoException;
    const remedy =
      code === 'ENOSPC' ? ' Raise fs.inotify.max_user_watches to have changes seen at once.' : '';
    const message = `Some folders of ${docket} cannot be watched (${code}), so the disk is checked every few seconds.${remedy}`;
    if (this.#reporter.emitOnce({ kind: 'problem', message })) this.#sweepSoon();
  }

  #pause(ms: number): Promise<void> {
    return sleep(Math.max(ms, 0), undefined, { signal: this.#signal });
  }

  /**
   * Waits until the next round is due or an event comes.
   * While a file is still being written, waits only a moment.
   */
  #waitForWork(): Promise<void> {
    const files = [this.#setup.files, this.#setup.topicFiles, this.#setup.inputFiles, this.#docketChanges];
    if (!this.#pending.isEmpty || files.some(({ isPending }) => isPending)) return this.#pause(TICK_MS);
    this.#signal.throwIfAborted();
    return new Promise((resolve) => {
      const timer = setTimeout(resolve, Math.max(Math.min(this.#schedule.msUntilNext, LONGEST_WAIT_MS), 0));
      this.#wake = () => {
        clearTimeout(timer);
        resolve();
      };
    });
  }

  async #close(): Promise<void> {
    const watchers = [
      this.#dockets,
      this.#setup.files,
      this.#setup.topicFiles,
      this.#setup.inputFiles,
      this.#docketChanges,
    ];
    await Promise.all(watchers.map((watcher) => watcher.close()));
  }
}
