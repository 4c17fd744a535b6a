// A build: pull from the sources, then run what is stale.

import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { relative, sep } from 'node:path';
import { build as runStaleSteps } from '../../graph/build.ts';
import { ruleSetOf } from '../engine/rule-list.ts';
import { writing, type WritingSession } from '../engine/session.ts';
import { PipelineError } from '../errors.ts';
import type { PullResult } from '../sources/contract.ts';
import { pull } from '../sources/pull.ts';
import { selectHeld } from '../sources/targets.ts';
import type { Context } from '../workspace/context.ts';
import { readDocketFile } from '../workspace/docket-file.ts';
import { exclusively, type WriterOptions } from '../workspace/exclusively.ts';
import { type BuildEvent, BuildReport, type BuildResult } from './build-report.ts';
import { countGaps } from './gaps.ts';
import { checkCount, checkPlanOptions, type PlanOptions, PULL, requestOf } from './request.ts';

export interface BuildOptions extends PlanOptions, WriterOptions<BuildEvent> {
  /** Opens no connection to a source. A mirror folder or CSV on disk is still read. */
  readonly offline?: boolean;
  /** How many files to read at once. Default: one for each core. */
  readonly jobs?: number;
}

interface Run {
  readonly context: Context;
  readonly options: BuildOptions;
  readonly signal: AbortSignal;
  readonly jobs: number;
  readonly report: BuildReport;
}

const nothingPulled = (selection: PullResult['selection']): PullResult => ({
  selection,
  requests: { api: 0, mirror: 0, download: 0 },
  faults: [],
  cutShort: false,
});

async function pullSources(
  { context, options, signal, report }: Run,
  { stats }: WritingSession,
): Promise<PullResult> {
  const { targets = [], only, offline = false, force = false, limit, onEvent } = options;
  if (only && !only.includes(PULL)) return nothingPulled(selectHeld(context, targets));
  try {
    return await pull({
      ...context,
      targets,
      offline,
      force,
      limit: limit || Infinity,
      signal,
      report: (event) => onEvent?.(event),
      noteChange: (docket, comment, change) => report.noteChange(docket, comment, change),
      noteWrite(path, sha256) {
        const [tree, branch, name] = relative(context.layout.comments, path).split(sep);
        stats.noteWrite({ tree: tree!, branch: branch! }, name!, sha256);
      },
    });
  } catch (error) {
    if (signal.aborted) return nothingPulled([]);
    throw error;
  }
}

/** Brings the docket's row in the bibliography up to date, and gives its count of gaps. */
function finishDocket({ context: { layout } }: Run, session: WritingSession, id: string): number {
  if (!existsSync(layout.docketFolder(id))) return 0;
  try {
    const file = readDocketFile(layout, id);
    const { watermark, lastPullAt, lastPullNew } = file.pull;
    session.bib.syncDocket(file.record, { watermark, lastPullAt, lastPullNew });
    return countGaps(session, file);
  } catch (error) {
    // The engine has reported a docket.json that cannot be read.
    if (error instanceof PipelineError && error.code === 'bad-source-file') return 0;
    throw error;
  }
}

async function pullAndDerive(run: Run, session: WritingSession): Promise<BuildResult> {
  const { context, options, signal, jobs, report } = run;
  const { layout } = context;
  const pulled = await pullSources(run, session);
  for (const message of pulled.faults) report.noteFailure({ message });

  const request = requestOf(options, pulled.selection);
  const { cutShort } = await runStaleSteps(session, {
    ...request,
    jobs,
    signal,
    report: (event) => report.noteEngineEvent(event),
  });

  const ids = pulled.selection.map(({ id }) => id);
  const gaps = ids.reduce((sum, id) => sum + finishDocket(run, session, id), 0);
  if (!signal.aborted) {
    if (request.isWholeForest)
      session.bib.keepDockets(ids.filter((id) => existsSync(layout.docketFolder(id))));
    await session.stats.confirmFolders();
  }
  return {
    complete: !signal.aborted && !cutShort && !pulled.cutShort && report.failures.length === 0,
    interrupted: signal.aborted,
    dockets: ids.map((id) => ({ id, state: 'open', comments: report.changesIn(id) })),
    rules: report.rules,
    requests: pulled.requests,
    gaps,
    failures: report.failures,
  };
}

export async function build(context: Context, options: BuildOptions = {}): Promise<BuildResult> {
  const { jobs = availableParallelism(), signal = new AbortController().signal } = options;
  checkCount('-j', jobs, 1);
  const rules = ruleSetOf(context.config, jobs);
  checkPlanOptions(options, rules);
  const report = new BuildReport(rules.names, options.onEvent);
  const run = { context, options, signal, jobs, report };
  return exclusively(context.layout, 'build', options, () =>
    writing(context, rules, { jobs, warn: (message) => report.notice(message) }, (session) => {
      context.rememberConfig();
      return pullAndDerive(run, session);
    }),
  );
}
