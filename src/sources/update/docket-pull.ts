// One docket during a pull: what the sources have said about it so far, kept until `docket.json` is saved.

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../../cache/atomic-write.ts';
import { NameSet } from '../../../cache/name-set.ts';
import { SourceFault } from '../../services/http/fault.ts';
import {
  type DocketFile,
  docketFilePath,
  formatDocketFile,
  isUnfinishedPull,
  type PullState,
  readDocketFile,
  type SourceGap,
} from '../../workspace/formats/docket-file.ts';
import { idsIn, toIdRanges } from '../../workspace/formats/id-ranges.ts';
import { SuppliedIds } from '../../workspace/formats/supplied-ids.ts';
import { isSafeId, looksPublished } from '../../workspace/paths/ids.ts';
import { COMMENT_FILE } from '../../workspace/paths/layout.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { isFolder } from '../../workspace/targets/targets.ts';
import { inParallel } from '../contract/in-parallel.ts';
import type { CommentChange } from '../contract/pull-request.ts';
import { Confirmations } from '../save/confirmations.ts';
import { DocketDetails } from '../save/docket-details.ts';
import { type GapDetails, GapList } from '../save/gap-list.ts';
import { NOTES } from '../save/ledger.ts';
import { ABSENT, sha256Of, stampOf } from '../save/staging.ts';
import type { PullContext } from './pull-context.ts';
import { recordFault } from './record-fault.ts';

const PROGRESS_EVERY_MS = 100;

const NOT_PROVEN = { proven: false, provenChecksum: undefined };

const UNFINISHED: GapDetails = {
  status: 'incomplete',
  reason:
    'A pull has not finished going through its list of comments, so some may be missing or out of date. Build again with the same source.',
};

export class DocketPull {
  readonly context: PullContext;
  readonly id: string;
  /** Only these comments are pulled. Undefined when the whole docket is pulled. */
  readonly only: ReadonlySet<string> | undefined;
  readonly details: DocketDetails;
  readonly gaps: GapList;
  readonly confirmations: Confirmations;
  /** The comments that a source has listed, and that may not be held. */
  readonly unfetched: NameSet;
  readonly suppliedIds: SuppliedIds;
  /** Whether `supplied.txt` names every supplied comment that was held when the pull began. */
  hadSuppliedIds: boolean;
  state: PullState;
  /** Whether the docket has a folder, or some source has it. */
  known: boolean;
  /** Whether a source on the network answered, which makes even an idle pull worth recording. */
  contacted = false;
  /** Whether a supplied comment is gone, so that sources should offer again what they offered before. */
  hasLosses = false;
  /** Whether the audit passed a comment that has a file still to be fetched. */
  wantsFiles = false;
  /** Whether nothing is wanted, and a live source has just said that the agency has changed no comment. */
  isCurrent = false;
  faulted = false;
  /** Whether the ledger has been checked against every held comment, so that it can be believed. */
  isAudited = false;
  /** What a live source has shown. It is recorded only after the files that it covers are flushed. */
  proof: Partial<Pick<PullState, 'watermark' | 'proven' | 'provenChecksum'>> | undefined;

  readonly #asRead: DocketFile;
  readonly #afterSave: (() => void)[] = [];
  /** The sources that a limit, an outage or an interruption stopped before their last comment. */
  readonly #stoppedSources = new Set<string>();
  #saved: string;
  #isMarked = false;
  #hasReplacedFiles = false;
  #hasFolder: boolean;
  #added = 0;
  #changed = false;
  #reportedMs = 0;

  constructor(context: PullContext, { id, comments }: SelectedDocket) {
    const { layout } = context.request;
    const file = readDocketFile(layout, id);
    this.context = context;
    this.id = id;
    this.only = comments && new Set(comments);
    this.gaps = new GapList(file.gaps);
    this.suppliedIds = new SuppliedIds(layout, id);
    this.suppliedIds.checkVersion();
    this.hadSuppliedIds = this.suppliedIds.exists();
    this.state = file.pull;
    this.confirmations = new Confirmations(file.pull.confirmations);
    this.known = this.#hasFolder = isFolder(layout.docketFolder(id));
    this.details = new DocketDetails(id, file, () => (this.known = true));
    this.#saved = formatDocketFile(file);
    this.#asRead = file;
    this.unfetched = new NameSet(idsIn(file.pull.unfetched));
    if (this.hadSuppliedIds || file.pull.lastPullAt) this.#checkLedger();
    else context.ledger.forget(id);
  }

  /** If `docket.json` is not the one that the ledger saw saved, either of them may have missed some pulls. */
  #checkLedger(): void {
    const { ledger } = this.context;
    this.noteAgencyChange(ledger.note(this.id, NOTES.newestChange));
    if (ledger.note(this.id, NOTES.docketFile) === sha256Of(this.#saved)) return;
    ledger.recheckGaps(
      this.id,
      this.#asRead.gaps.map(({ id }) => id),
    );
    ledger.forgetSourcesNotes(this.id);
    for (const id of ledger.rows.unheldIds(this.id)) this.noteListed(id);
  }

  get wantsNothing(): boolean {
    return !this.wantsFiles && this.gaps.isEmpty && this.unfetched.size === 0;
  }

  get hasChanged(): boolean {
    return this.#changed;
  }

  /** Whether to record this pull: a source changed something, or a source on the network answered. */
  get countsAsPulled(): boolean {
    return this.known && (this.#changed || this.contacted);
  }

  takeExport(name: string): void {
    this.known = true;
    this.endListing();
    this.state = { ...this.state, exports: [...new Set([...this.state.exports, name])].toSorted() };
  }

  makeFolder(): void {
    if (!this.#hasFolder) mkdirSync(this.context.request.layout.docketFolder(this.id), { recursive: true });
    this.known = this.#hasFolder = true;
  }

  /** Says that a source lists this comment. If the pull ends without holding it, the comment becomes a gap. */
  noteListed(id: string): void {
    if (isSafeId(id) && (this.only?.has(id) ?? true)) this.unfetched.add(id);
  }

  /** Call this once the source has answered. Until `endListing`, the docket has a gap under the source's name. */
  beginListing(details = UNFINISHED): void {
    this.#setSourcesGap(details);
  }

  endListing(): void {
    this.#setSourcesGap(undefined);
  }

  #setSourcesGap(details: GapDetails | undefined): void {
    const { source } = this.context;
    if (source && !this.only) this.gaps.set(this.id, source, null, details);
  }

  /** Says that source files are other versions than the last pull left, so that sources offer everything again. */
  noteReplacedFiles(): void {
    if (!this.#hasReplacedFiles) this.context.ledger.forgetSourcesNotes(this.id);
    this.#hasReplacedFiles = this.hasLosses = true;
  }

  /** Marks `docket.json` before a source's first write, so that a pull that is killed does not look finished. */
  beforeWriting(): void {
    const { source } = this.context;
    if (!source || this.only || this.#isMarked) return;
    const gaps = new GapList(this.#asRead.gaps);
    gaps.set(this.id, source, null, UNFINISHED);
    // The record has the rule numbers, which the comments that are built during the pull depend on.
    const { record } = this.details;
    this.#write({ record, pull: { ...this.#asRead.pull, ...NOT_PROVEN }, gaps: gaps.sorted() });
    this.#isMarked = true;
  }

  noteChange(comment: string, change: CommentChange): void {
    this.#changed = true;
    if (change === 'added') this.#added += 1;
    this.context.request.noteChange(this.id, comment, change);
  }

  noteAgencyChange(instant: string | null | undefined): void {
    if (instant && instant > (this.state.newestChange ?? '')) {
      this.state = { ...this.state, newestChange: instant };
      // The ledger keeps the time too, so that if `docket.json` is never saved, the docket does not look
      // quiet enough to seal.
      this.context.ledger.setNote(this.id, NOTES.newestChange, instant);
    }
  }

  /** Records a fault of a source or of one folder. Any other error is thrown again. */
  fail(error: unknown, subject = this.id): void {
    this.context.request.signal.throwIfAborted();
    recordFault(this.context.faults, error, { docket: this.id, subject });
    this.faulted = true;
  }

  /** Runs one source's part of the pull. If that part fails, the fault is recorded and the other sources go on. */
  async attempt(part: (docket: DocketPull) => Promise<void>): Promise<void> {
    await part(this).catch((error: unknown) => this.fail(error));
  }

  /**
   * Runs `work` on each comment and reports progress, until the limit is reached.
   * One comment's failure stops no other.
   */
  async eachComment(
    ids: Iterable<string> | AsyncIterable<string>,
    { concurrency, total = 0 }: { readonly concurrency: number; readonly total?: number },
    work: (id: string) => Promise<void>,
  ): Promise<void> {
    const { request, budget } = this.context;
    const options = { concurrency: Math.min(concurrency, request.limit), signal: request.signal };
    let done = 0;
    let isFinished = false;
    let metLimit = false;
    try {
      await inParallel(ids, { ...options, until: () => (metLimit ||= budget.cutShort) }, async (id) => {
        await work(id).catch((error: unknown) => {
          if (error instanceof SourceFault && error.wholeSource) throw error;
          this.fail(error, id);
        });
        metLimit ||= budget.cutShort;
        this.reportProgress(++done, total);
      });
      isFinished = !metLimit;
    } finally {
      if (!isFinished && this.context.source) this.#stoppedSources.add(this.context.source);
    }
  }

  reportProgress(done: number, total: number): void {
    if (done > total || (done < total && Date.now() - this.#reportedMs < PROGRESS_EVERY_MS)) return;
    this.#reportedMs = Date.now();
    this.context.request.report({ kind: 'pulling', docket: this.id, done, total });
  }

  /** Delays a note in the ledger that is true only once `docket.json` has been saved. */
  afterSaving(action: () => void): void {
    this.#afterSave.push(action);
  }

  /** Leaves in `unfetched` only the comments that are neither held nor named by a gap of their own. */
  settleUnfetched(): void {
    const { layout } = this.context.request;
    for (const id of this.unfetched) {
      const hasGap = this.gaps.of(id).some(({ file }) => file === null);
      if (hasGap || stampOf(join(layout.commentFolder(this.id, id), COMMENT_FILE)) !== ABSENT) {
        this.unfetched.delete(id);
      }
    }
  }

  /** A proof from an earlier pull stands only while the same records are held. */
  #proofToSave(gaps: readonly SourceGap[], whole: boolean): Pick<PullState, 'proven' | 'provenChecksum'> {
    const isLacking = (gap: SourceGap): boolean =>
      (gap.file === null && gap.status === 'missing') ||
      gap.file === COMMENT_FILE ||
      isUnfinishedPull(this.id, gap);
    if (this.unfetched.size > 0 || gaps.some(isLacking)) return NOT_PROVEN;
    if (this.proof) {
      const { proven, provenChecksum } = this.proof;
      return proven && whole ? { proven, provenChecksum } : NOT_PROVEN;
    }
    const { proven, provenChecksum } = this.state;
    if (!proven || this.#changed || this.#hasReplacedFiles) return NOT_PROVEN;
    const canCompare = this.isAudited && provenChecksum !== undefined;
    const differs = canCompare && this.context.ledger.countHeld(this.id).checksum !== provenChecksum;
    return differs ? NOT_PROVEN : { proven, provenChecksum };
  }

  /** Writes `docket.json`, unless it would be unchanged. The watermark moves only after a flush. */
  save({ flushed }: { readonly flushed: boolean }): void {
    if (!this.known) return;
    const { ledger, budget, now } = this.context;
    const whole = flushed && !this.only && !budget.cutShort;
    this.settleUnfetched();
    // If every listed comment is held, no other gap would show that changes to them may be unfetched.
    for (const source of this.unfetched.size === 0 && !this.only ? this.#stoppedSources : []) {
      if (!this.gaps.find(this.id, source)) this.gaps.set(this.id, source, null, UNFINISHED);
    }
    const gaps = this.gaps.sorted();
    const pull: PullState = {
      ...this.state,
      ...this.#proofToSave(gaps, whole),
      ...(whole && this.proof?.watermark && { watermark: this.proof.watermark }),
      ...(this.countsAsPulled && { lastPullAt: now, lastPullNew: this.#added }),
      ...(this.#changed && { lastChangeAt: now }),
      unfetched: toIdRanges(this.unfetched),
      documentsModified: this.details.documentsModified,
    };
    this.#write({ record: this.details.record, pull, gaps });
    ledger.setNote(this.id, NOTES.docketFile, sha256Of(this.#saved));
    for (const action of this.#afterSave) action();
    if (whole && this.isAudited) this.suppliedIds.markChecked();
  }

  #write(file: DocketFile): void {
    const content = formatDocketFile(file);
    this.makeFolder();
    if (content === this.#saved) return;
    writeAtomically(docketFilePath(this.context.request.layout, this.id), content, { flush: true });
    this.#saved = content;
  }
}

/**
 * Pulls each docket that regulations.gov could have, skipping the user's own folders.
 * One failure stops no other docket.
 */
export async function eachPublishedDocket(
  dockets: readonly DocketPull[],
  pullDocket: (docket: DocketPull) => Promise<void>,
): Promise<void> {
  for (const docket of dockets) if (looksPublished(docket.id)) await docket.attempt(pullDocket);
}
