// What a build does for each docket once its steps have run: seals, the lock, and its row in the bibliography.

import { existsSync } from 'node:fs';
import { countGaps } from '../engine/gaps.ts';
import type { WritingSession } from '../engine/session.ts';
import { PipelineError } from '../errors.ts';
import type { LockedSeal } from '../lock/lock-file.ts';
import type { WorkspaceLock } from '../lock/workspace-lock.ts';
import { isQuiet } from '../seals/quiet.ts';
import { readSeal, type Seal } from '../seals/seal-file.ts';
import type { Sealing } from '../seals/seal-docket.ts';
import type { Context } from '../workspace/context.ts';
import { readDocketFile } from '../workspace/docket-file.ts';
import type { Layout } from '../workspace/layout.ts';
import type { SelectedDocket } from '../workspace/selection.ts';
import type { BuildReport } from './build-report.ts';

export interface Finishing {
  readonly context: Context;
  readonly session: WritingSession;
  readonly lock: WorkspaceLock;
  readonly report: BuildReport;
  readonly signal: AbortSignal;
  /** No limit or interruption kept the engine from any comment. */
  readonly sawAll: boolean;
  /** The dockets that the engine looked into. */
  readonly entered: readonly string[];
  /** Dockets in the lock that had no folder when the build began. */
  readonly awaited: readonly string[];
  /** This was an ordinary build, and its pull asked the API and met no fault. */
  readonly heardFromApi: boolean;
}

export function syncBibDocket(
  layout: Layout,
  { bib }: WritingSession,
  id: string,
  seal: Seal | undefined,
): void {
  const { record, pull } = readDocketFile(layout, id);
  const { watermark, lastPullAt, lastPullNew } = pull;
  const counts = seal && { comments: seal.counts.comments, enriched: seal.counts.comments };
  bib.syncDocket(record, {
    watermark,
    lastPullAt,
    lastPullNew,
    sealedAt: seal?.sealedAt,
    sealReason: seal?.reason,
    counts,
  });
}

async function sealIfSettled(
  { context, session, signal }: Finishing,
  id: string,
  sealing: Sealing,
): Promise<Seal | undefined> {
  const { sealDocket } = await import('../seals/seal-docket.ts');
  try {
    return await sealDocket(context.layout, session, id, { ...sealing, signal });
  } catch (error) {
    if (signal.aborted || (error instanceof PipelineError && error.code === 'unsettled')) return undefined;
    throw error;
  }
}

async function sealWhenQuiet(finishing: Finishing, id: string): Promise<Seal | undefined> {
  const { context, report, heardFromApi } = finishing;
  const { auto, quietDays } = context.config.seal;
  if (!auto || !heardFromApi || report.hasNewsOf(id)) return undefined;
  const file = readDocketFile(context.layout, id);
  if (!file.pull.proven || !isQuiet(file, quietDays)) return undefined;
  const seal = await sealIfSettled(finishing, id, { reason: 'auto', allowGaps: false });
  if (seal) report.notice(`${id} is complete and has been quiet for ${quietDays} days, so it is now sealed.`);
  return seal;
}

/** A checkout that has just pulled the very bytes that the lock's seal names takes that seal as its own. */
async function meetForeignSeal(
  finishing: Finishing,
  id: string,
  own: Seal | undefined,
  foreign: LockedSeal,
): Promise<Seal | undefined> {
  const { session, report, awaited } = finishing;
  const matches = session.log.fingerprint(id) === foreign.digest;
  const adopted =
    matches && !own && awaited.includes(id)
      ? await sealIfSettled(finishing, id, { ...foreign, allowGaps: true })
      : undefined;
  const verdict = `The files here ${matches ? 'are' : 'are not'} the bytes that were sealed.`;
  report.notice(
    adopted
      ? `${id} is sealed in pipeline.lock, and the pull got the sealed bytes.`
      : `pipeline.lock has a seal for ${id}, from ${foreign.sealedAt}, that differs from ${own ? 'its seal.json' : 'this workspace, where it is open'}. ${verdict}\nThe lock keeps that seal until you run "pipeline seal ${id}" or "pipeline unseal ${id}".`,
  );
  return adopted ?? own;
}

async function settleSeal(finishing: Finishing, id: string): Promise<Seal | undefined> {
  const { context, session, lock, report, entered } = finishing;
  const own = readSeal(context.layout, id);
  // Its folder could not be read, so the log has nothing new to say of it.
  if (!own && !entered.includes(id)) return undefined;
  const foreign = lock.foreignSeal(id, own);
  const seal = foreign
    ? await meetForeignSeal(finishing, id, own, foreign)
    : (own ?? (await sealWhenQuiet(finishing, id)));
  if (seal && entered.includes(id) && seal.digest !== session.log.fingerprint(id)) {
    report.notice(
      `${id} differs from its seal, and stays frozen.\nSee how with "pipeline verify ${id}", or accept it with "pipeline seal ${id}".`,
    );
  }
  lock.setDocket(session, id, foreign ?? seal);
  return seal;
}

export async function finishDocket(
  finishing: Finishing,
  { id, comments }: SelectedDocket,
): Promise<{ sealed: boolean; gaps: number }> {
  const { context, session, sawAll } = finishing;
  const { layout } = context;
  if (!existsSync(layout.docketFolder(id))) return { sealed: false, gaps: 0 };
  try {
    const seal = sawAll && !comments ? await settleSeal(finishing, id) : readSeal(layout, id);
    syncBibDocket(layout, session, id, seal);
    return { sealed: seal !== undefined, gaps: countGaps(session, readDocketFile(layout, id)) };
  } catch (error) {
    // The engine has reported a docket.json or seal.json that cannot be read.
    if (error instanceof PipelineError && error.code === 'bad-source-file') return { sealed: false, gaps: 0 };
    throw error;
  }
}
