// A build: pull from the sources, run what is stale, and then bring seals and the lock up to date.

import { existsSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { build as runStaleSteps } from '../../graph/build.ts';
import { ruleSetOf } from '../engine/rule-list.ts';
import { writing, type WritingSession } from '../engine/session.ts';
import { WorkspaceLock } from '../lock/workspace-lock.ts';
import type { Context } from '../workspace/context.ts';
import { exclusively, type WriterOptions } from '../workspace/exclusively.ts';
import { docketFoldersIn } from '../workspace/listing.ts';
import { type BuildEvent, BuildReport, type BuildResult, type BuiltDocket } from './build-report.ts';
import { finishDocket } from './finish-build.ts';
import { type PullOptions, pullSources } from './pull.ts';
import { checkCount, checkPlanOptions, requestOf } from './request.ts';

export interface BuildOptions extends PullOptions, WriterOptions<BuildEvent> {
  /** How many files to read at once. Default: one for each core. */
  readonly jobs?: number;
  /** Comments not to open this time, such as one whose files are still being copied. */
  readonly leave?: (docket: string, comment: string) => boolean;
}

interface Run {
  readonly context: Context;
  readonly session: WritingSession;
  readonly report: BuildReport;
  readonly signal: AbortSignal;
  readonly jobs: number;
}

async function pullAndDerive(run: Run, options: BuildOptions): Promise<BuildResult> {
  const { context, session, report, signal, jobs } = run;
  const { layout } = context;
  const isHere = (docket: string): boolean => existsSync(layout.docketFolder(docket));
  const lock = await WorkspaceLock.read(layout);
  const builtBefore = session.log.trees();
  const awaited = lock.dockets.filter((id) => !isHere(id) && !builtBefore.includes(id));

  const pulled = await pullSources({ ...run, awaited }, options);
  for (const message of pulled.faults) report.noteFailure({ message });

  const request = requestOf(options, pulled.selection);
  const { cutShort, entered } = await runStaleSteps(session, {
    ...request,
    leave: options.leave && (({ tree, branch }) => options.leave!(tree, branch)),
    jobs,
    signal,
    report: (event) => report.noteEngineEvent(event),
  });

  const sawAll = !signal.aborted && !cutShort && !pulled.cutShort;
  const heardFromApi =
    !options.force && !options.only && pulled.requests.api > 0 && pulled.faults.length === 0;
  const dockets: BuiltDocket[] = [];
  let gaps = 0;
  for (const docket of pulled.selection) {
    const finished = await finishDocket({ ...run, lock, sawAll, entered, awaited, heardFromApi }, docket);
    dockets.push({
      id: docket.id,
      state: finished.sealed ? 'sealed' : 'open',
      comments: report.changesIn(docket.id),
    });
    gaps += finished.gaps;
  }
  if (sawAll && request.isWholeForest) {
    session.bib.keepDockets(docketFoldersIn(layout));
    for (const id of builtBefore) if (!isHere(id)) lock.dropDocket(id);
  }
  if (!signal.aborted) {
    await lock.save(session);
    await session.stats.confirmFolders();
  }

  const { rules, failures } = report;
  const complete = sawAll && !signal.aborted && failures.length === 0;
  return { complete, interrupted: signal.aborted, dockets, rules, requests: pulled.requests, gaps, failures };
}

export async function build(context: Context, options: BuildOptions = {}): Promise<BuildResult> {
  const { jobs = availableParallelism(), signal = new AbortController().signal } = options;
  checkCount('-j', jobs, 1);
  const rules = ruleSetOf(context.config, jobs);
  checkPlanOptions(options, rules);
  const report = new BuildReport(rules.names, options.onEvent);
  return exclusively(context.layout, 'build', options, () =>
    writing(context, rules, { jobs, warn: (message) => report.notice(message) }, (session) => {
      context.rememberConfig();
      return pullAndDerive({ context, session, report, signal, jobs }, options);
    }),
  );
}
