// The pull at the start of a build: makes its request, and shares what it knows of the disk with the stat cache.

import { existsSync } from 'node:fs';
import { relative, sep } from 'node:path';
import { wholeDockets } from '../../build/forest/collections.ts';
import type { BuildReport } from '../../build/reports/build-report.ts';
import type { WritingSession } from '../../build/session/session.ts';
import { PipelineError } from '../../errors.ts';
import {
  addRequests,
  NO_REQUESTS,
  type PullRequest,
  type PullResult,
} from '../../sources/contract/pull-request.ts';
import { pullNotices } from '../../sources/federal-register/pull-notices.ts';
import { pull } from '../../sources/pull.ts';
import type { Context } from '../../workspace/context.ts';
import { checkPendingWithdrawalsVersion } from '../../workspace/formats/pending-withdrawals.ts';
import { sealPath } from '../../workspace/formats/seal-file.ts';
import { isBrokenLink } from '../../workspace/paths/broken-links.ts';
import { selectHeld } from '../../workspace/targets/targets.ts';
import type { EarlyBuild } from './early-build.ts';
import { type PlanOptions, PULL } from './request.ts';
import { hideUntilBuilt, keepWorkWithWithdrawn } from './withdrawals.ts';

export interface PullOptions extends PlanOptions {
  /** Opens no connection to a source. A mirror folder or CSV on disk is still read. */
  readonly offline?: boolean;
}

export interface Pulling {
  readonly context: Context;
  readonly session: WritingSession;
  readonly report: BuildReport;
  readonly signal: AbortSignal;
  /** The dockets that the lock names, and that this workspace does not hold yet. */
  readonly awaited: readonly string[];
  readonly early?: EarlyBuild;
}

const EMPTY_RESULT: PullResult = {
  selection: [],
  requests: { ...NO_REQUESTS },
  faults: [],
  cutShort: false,
};

const combineResults = (a: PullResult, b: PullResult): PullResult => ({
  selection: [...a.selection, ...b.selection],
  requests: addRequests(a.requests, b.requests),
  faults: [...a.faults, ...b.faults],
  cutShort: a.cutShort || b.cutShort,
  wasSkipped: a.wasSkipped,
});

function pullRequestOf(
  { context, session, report, signal, early }: Pulling,
  options: PullOptions,
): PullRequest {
  const { targets = [], offline = false, force = false, limit } = options;
  return {
    ...context,
    targets,
    offline,
    force,
    limit: limit || Infinity,
    signal,
    // The engine reports a folder that is out of reach.
    isFrozen: (docket) =>
      isBrokenLink(context.layout.docketFolder(docket)) ||
      (!force && existsSync(sealPath(context.layout, docket))),
    report: (event) => report.pass(event),
    noteChange(tree, branch, change) {
      report.noteChange(tree, branch, change);
      early?.noteChange({ tree, branch }, change);
    },
    noteWithdrawal: (tree, branch) => hideUntilBuilt(context.layout, session, { tree, branch }),
    noteReuse(tree, branch, posted) {
      const notice = keepWorkWithWithdrawn(session, { tree, branch }, posted);
      if (notice) report.notice(notice);
    },
    survey: (docket) => session.stats.survey(docket),
    async noteUpdate(tree, branch) {
      await early?.release({ tree, branch });
      session.stats.touch({ tree, branch });
    },
    noteWrite(path, sha256) {
      const [tree, branch, name] = relative(context.layout.comments, path).split(sep);
      session.stats.noteWrite({ tree: tree!, branch: branch! }, name!, sha256);
    },
  };
}

/** The lock may name a docket that only its author has, so it is not an error if no source has the docket. */
async function pullFromLock(request: PullRequest, docket: string): Promise<PullResult> {
  try {
    return await pull({ ...request, targets: [`docket:${docket}`] });
  } catch (error) {
    if (!(error instanceof PipelineError)) throw error;
    request.report({
      kind: 'notice',
      message: `pipeline.lock names ${docket}, which is not here. ${error.message}`,
    });
    return EMPTY_RESULT;
  }
}

/** Checks what these dockets hold against what was supplied, and asks no source. */
export async function auditDockets(pulling: Pulling, dockets: Iterable<string>): Promise<void> {
  const targets = Array.from(dockets, (docket) => `docket:${docket}`);
  const { faults } = await pull(pullRequestOf(pulling, { targets, offline: true }));
  for (const message of faults) pulling.report.noteFailure({ message });
}

export async function pullSources(pulling: Pulling, options: PullOptions): Promise<PullResult> {
  const { targets = [], only } = options;
  if (only && !only.includes(PULL))
    return { ...EMPTY_RESULT, selection: selectHeld(pulling.context, targets) };
  checkPendingWithdrawalsVersion(pulling.context.layout);
  const request = pullRequestOf(pulling, options);
  try {
    let result = await pull(request);
    for (const docket of targets.length === 0 ? pulling.awaited : []) {
      if (result.cutShort || result.selection.some(({ id }) => id === docket)) continue;
      result = combineResults(result, await pullFromLock(request, docket));
    }
    if (result.cutShort) return result;
    const { faults, cutShort } = await pullNotices(request, wholeDockets(result.selection));
    // These are kept out of the pull's own faults, because those stop a docket from sealing itself.
    for (const message of faults) pulling.report.noteFailure({ message });
    return { ...result, cutShort };
  } catch (error) {
    if (pulling.signal.aborted) return EMPTY_RESULT;
    throw error;
  }
}
