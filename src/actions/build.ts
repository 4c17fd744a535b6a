// A build: pull from the sources, run what is stale, and then bring seals and the lock up to date.

import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { type BuildOutcome, build as runStaleSteps } from '../../graph/build.ts';
import type { BuildRequest, Request } from '../../graph/request.ts';
import { MODEL } from '../../rules/names.ts';
import { PdfiumProbe } from '../../rules/readers/pdfium-probe.ts';
import type { ModelPass } from '../build/model/model-pass.ts';
import { HelperThread } from '../build/processes/helper-thread.ts';
import {
  type BuildEvent,
  BuildReport,
  type BuildResult,
  type BuiltDocket,
} from '../build/reports/build-report.ts';
import { builtCollections } from '../build/reports/collection-status.ts';
import { countGaps } from '../build/reports/gaps.ts';
import { type SealReview, reviewSeal } from '../build/seals/after-build.ts';
import { Lockfile } from '../build/seals/lockfile.ts';
import { fallbackWarning, requestToReadAgain } from '../build/session/fallback-text.ts';
import { ruleSetIn } from '../build/session/rule-list.ts';
import { writing, type WritingSession } from '../build/session/session.ts';
import { syncNotices } from '../build/session/sync-notices.ts';
import type { Distribution } from '../build/workers/distribution.ts';
import { eraseWithdrawnFromSharedStore } from '../build/workers/withdrawals.ts';
import { checkCount } from '../option-checks.ts';
import { embedderFor } from '../services/models/embedder.ts';
import { noticeOfRowsLeftBehind } from '../services/postgres/left-behind.ts';
import type { PullResult } from '../sources/contract/pull-request.ts';
import { syncDocketRow } from '../stores/bib/docket-row.ts';
import { STORES } from '../stores/store-list.ts';
import type { Context } from '../workspace/context.ts';
import { exclusively, type WriterOptions } from '../workspace/exclusively.ts';
import { UNREAD } from '../workspace/formats/counts.ts';
import { readDocketFile } from '../workspace/formats/docket-file.ts';
import { isBadSourceFile } from '../workspace/formats/json-file.ts';
import { readSeal } from '../workspace/formats/seal-file.ts';
import { checkDocketsAreReachable } from '../workspace/paths/broken-links.ts';
import { isDocketTree } from '../workspace/paths/trees.ts';
import { Holdings } from '../workspace/targets/targets.ts';
import { checkOutline } from './building/check-outline.ts';
import { askForAuditIfDeleted } from './building/deleted-records.ts';
import { EarlyBuild } from './building/early-build.ts';
import { updateExcerpts } from './building/excerpts.ts';
import { refuseNewerLearned, reviewLearned } from './building/learned.ts';
import { auditDockets, type PullOptions, pullSources } from './building/pull.ts';
import { checkPlanOptions, engineRequestOf } from './building/request.ts';
import { stopHidingOnceBuilt } from './building/withdrawals.ts';

export interface BuildOptions extends PullOptions, WriterOptions<BuildEvent> {
  /** How many files to read at once. Default: one for each core. */
  readonly jobs?: number;
  /** Sends extraction, OCR and embedding to workers, and shares their results, through `PIPELINE_POSTGRES_URL`. */
  readonly distribute?: boolean;
  /** Comments not to open this time, such as one whose files are still being copied. */
  readonly leave?: (docket: string, comment: string) => boolean;
}

interface Run {
  readonly context: Context;
  readonly session: WritingSession;
  readonly report: BuildReport;
  readonly signal: AbortSignal;
  readonly jobs: number;
  readonly distribution: Distribution | undefined;
  readonly pdfium: PdfiumProbe;
  readonly model: ModelPass | undefined;
}

/** `review` is absent when the build did not see the whole docket, and so can say nothing of its seal. */
async function finishDocket(
  { context: { layout }, session }: Run,
  id: string,
  review: SealReview | undefined,
): Promise<{ sealed: boolean; gaps: number }> {
  if (!existsSync(layout.docketFolder(id))) return { sealed: false, gaps: 0 };
  try {
    const seal = review ? await reviewSeal(review) : readSeal(layout, id);
    const file = readDocketFile(layout, id);
    syncDocketRow(session.bib, file, seal);
    return { sealed: seal !== undefined, gaps: countGaps(session, file) };
  } catch (error) {
    // The engine has reported a docket.json or seal.json that cannot be read.
    if (isBadSourceFile(error)) return { sealed: false, gaps: 0 };
    throw error;
  }
}

/** Returns true if any store dropped rows, which must then be derived again. */
async function dropOutdatedRows({ context, session }: Run): Promise<boolean> {
  let dropped = false;
  for (const kind of STORES) {
    const store = session.stores.get(kind.name);
    if (store && (await kind.dropOutdated?.(store, context))) dropped = true;
  }
  return dropped;
}

async function pullAndDerive(run: Run, options: BuildOptions): Promise<BuildResult> {
  const { context, session, report, signal, jobs, distribution, pdfium, model } = run;
  const { layout } = context;
  await refuseNewerLearned(layout, session);
  const lock = await Lockfile.read(layout);
  lock.awaitAbsent(session.log.trees());

  // These options say which steps run, or where, so the build must see the whole pull before it runs any.
  const waitsForPull = options.force || options.only || options.limit || distribution;
  const early = waitsForPull ? undefined : new EarlyBuild(run);
  const pull = (): Promise<PullResult> => pullSources({ ...run, early, awaited: [...lock.awaited] }, options);
  const pulled = await (early ? early.during(pull) : pull());
  for (const message of pulled.faults) report.noteFailure({ message });

  await checkOutline(layout, session, report);
  await syncNotices(layout, session, pulled.selection);
  const request = engineRequestOf(options, pulled.selection, session.collections);
  const toAudit = new Set<string>();
  let sawWithdrawal = false;
  const runSteps = (work: Request & Pick<BuildRequest, 'postpones'>): Promise<BuildOutcome> =>
    (distribution?.build ?? runStaleSteps)(session, {
      ...work,
      leave: options.leave && (({ tree, branch }) => isDocketTree(tree) && options.leave!(tree, branch)),
      jobs,
      signal,
      report(event) {
        if (!model?.takes(event) && !early?.hasAnnounced(event)) report.noteEngineEvent(event);
        if (event.kind === 'changed' && askForAuditIfDeleted(layout, event.ref)) toAudit.add(event.ref.tree);
        sawWithdrawal ||= event.kind === 'scrubbing';
        const leftBehind = event.kind === 'scrubbing' && noticeOfRowsLeftBehind(context);
        if (leftBehind) report.notice(leftBehind);
      },
    });
  const derive = (work: Request): Promise<BuildOutcome> =>
    runSteps(model ? { ...work, skip: [...(work.skip ?? []), MODEL] } : work);
  const wantsPdfium = context.config.extract.pdf === 'pdfium';
  const readAgain = wantsPdfium ? await requestToReadAgain(session, request, pdfium, signal) : undefined;
  const first = readAgain && (await derive(readAgain));
  const { cutShort, entered } = await derive(request);
  if (await dropOutdatedRows(run)) await derive({ ...request, force: false });
  if (!signal.aborted && (await reviewLearned(context, session, report, sawWithdrawal)))
    await derive({ ...request, force: false });
  if (pulled.wasSkipped && toAudit.size > 0 && !signal.aborted)
    await auditDockets({ ...run, awaited: [] }, toAudit);
  const warning = fallbackWarning(session, request, pdfium);
  if (warning) report.notice(warning);
  if (!signal.aborted) await stopHidingOnceBuilt(layout, session);
  if (!signal.aborted) await eraseWithdrawnFromSharedStore(context, session, report);
  const asked = signal.aborted ? undefined : await model?.run(session, request, signal, runSteps);
  if (!signal.aborted) for (const store of session.stores.values()) await store.finish?.();
  const lostExcerpts = !signal.aborted && (await updateExcerpts(context, session));
  if (lostExcerpts) report.notice(lostExcerpts);

  const sawAll = !signal.aborted && !first?.cutShort && !cutShort && !asked?.cutShort && !pulled.cutShort;
  const heardFromApi =
    !options.force && !options.only && pulled.requests.api > 0 && pulled.faults.length === 0;
  const dockets: BuiltDocket[] = [];
  let gaps = 0;
  for (const { id, comments } of pulled.selection) {
    const built: SealReview = {
      ...run,
      id,
      lock,
      notice: (message) => report.notice(message),
      wasEntered: entered.includes(id),
      heardFromApi,
      hasNews: report.hasNewsOf(id),
    };
    const finished = await finishDocket(run, id, sawAll && !comments ? built : undefined);
    dockets.push({ id, state: finished.sealed ? 'sealed' : 'open', comments: report.changesIn(id) });
    gaps += finished.gaps;
  }
  if (sawAll && request.isWholeForest) session.bib.keepDockets(new Holdings(context).folders);
  if (!signal.aborted) {
    await lock.save(session);
    await session.stats.confirmFolders();
  }

  const collections = signal.aborted
    ? []
    : await builtCollections(session, pulled.selection, !options.targets?.length);
  const unread = [...dockets, ...collections].reduce(
    (sum, { id }) => sum + (session.log.tally(id)[UNREAD] ?? 0),
    0,
  );
  const { rules, failures } = report;
  const complete = sawAll && !signal.aborted && failures.length === 0 && !model?.report.waiting;
  return {
    complete,
    interrupted: signal.aborted,
    dockets,
    rules,
    requests: pulled.requests,
    gaps,
    ...(unread > 0 && { unread }),
    failures,
    ...(model && { model: model.report }),
    ...(distribution && { jobsDoneByWorkers: distribution.jobsDoneByWorkers }),
    ...(collections.length > 0 && { collections }),
  };
}

export async function build(context: Context, options: BuildOptions = {}): Promise<BuildResult> {
  const { jobs = availableParallelism(), signal = new AbortController().signal } = options;
  checkCount('-j', jobs, 1);
  checkDocketsAreReachable(context.layout);
  const distribution = options.distribute
    ? new (await import('../build/workers/distribution.ts')).Distribution(context, (message) =>
        options.onEvent?.({ kind: 'notice', message }),
      )
    : undefined;
  const embedder = embedderFor(context, {
    notice: (message) => report.notice(message),
    workers: distribution?.embedWorkers,
  });
  const pdfium = new PdfiumProbe(context.config.extract);
  const model =
    context.config.model &&
    new (await import('../build/model/model-pass.ts')).ModelPass(
      context,
      context.config.model,
      options.onEvent,
    );
  const thread = jobs > 1 ? new HelperThread() : undefined;
  const rules = ruleSetIn(context, jobs, { embedder, pdfium, thread, modelClient: model?.client });
  checkPlanOptions(options, rules);
  const report = new BuildReport(rules.names, options.onEvent);
  return exclusively(context.layout, 'build', options, () =>
    writing(context, rules, { jobs, warn: (message) => report.notice(message) }, (session) => {
      context.rememberConfig();
      return pullAndDerive({ context, session, report, signal, jobs, distribution, pdfium, model }, options);
    }),
  ).finally(() => {
    embedder?.close();
    model?.close();
    return thread?.close();
  });
}
