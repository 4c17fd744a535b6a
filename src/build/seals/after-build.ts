// What a build does about a docket's seal once its steps have run: seal it, adopt the lock's seal, or report.

import { PipelineError } from '../../errors.ts';
import type { Context } from '../../workspace/context.ts';
import { type DocketFile, readDocketFile } from '../../workspace/formats/docket-file.ts';
import { readSeal, type Seal } from '../../workspace/formats/seal-file.ts';
import { reviewProof } from '../reports/proof.ts';
import type { Session } from '../session/session.ts';
import { hasBlockingGaps } from './blocking-gaps.ts';
import type { LockedSeal } from './lock-format.ts';
import type { Lockfile } from './lockfile.ts';
import { isQuiet } from './quiet.ts';
import type { Sealing } from './seal-docket.ts';

/** A docket whose every comment the build has seen. */
export interface SealReview {
  readonly id: string;
  readonly context: Context;
  readonly session: Session;
  readonly lock: Lockfile;
  readonly signal: AbortSignal;
  readonly notice: (message: string) => void;
  /** The engine looked inside the docket's folder. */
  readonly wasEntered: boolean;
  /** An ordinary build asked the API, and met no fault. */
  readonly heardFromApi: boolean;
  /** The build found something new, from a source or from the user. */
  readonly hasNews: boolean;
}

async function sealIfSettled(
  { id, context, session, signal }: SealReview,
  sealing: Sealing,
): Promise<Seal | undefined> {
  const { sealDocket } = await import('./seal-docket.ts');
  try {
    return await sealDocket(context.layout, session, id, { ...sealing, signal });
  } catch (error) {
    if (signal.aborted || (error instanceof PipelineError && error.code === 'unsettled')) return undefined;
    throw error;
  }
}

/** Returns the docket's file if the docket is proven complete. */
async function provenDocket(built: SealReview, isSealed: boolean): Promise<DocketFile | undefined> {
  const { id, context, session, heardFromApi } = built;
  const file = readDocketFile(context.layout, id);
  const held = { comments: session.log.tally(id).comments ?? 0, digest: session.log.fingerprint(id) };
  const wasAudited = heardFromApi && !isSealed;
  return (await reviewProof(context.layout, file, held, { wasAudited })) ? file : undefined;
}

async function sealWhenQuiet(built: SealReview, proven: DocketFile | undefined): Promise<Seal | undefined> {
  const { id, context, session, notice, heardFromApi, hasNews } = built;
  const { auto, quietDays } = context.config.seal;
  // A failing API can look like a docket with no comments, however often it is asked.
  if (!auto || !heardFromApi || hasNews || !proven?.pull.posted || !isQuiet(proven, quietDays))
    return undefined;
  // A denied file may stay missing for good, and each attempt to seal scans the docket again.
  if (hasBlockingGaps(session.log.tally(id))) return undefined;
  const seal = await sealIfSettled(built, { reason: 'auto', allowGaps: false });
  if (seal) notice(`${id} is complete and has been quiet for ${quietDays} days, so it is now sealed.`);
  return seal;
}

/** A checkout that has pulled exactly the bytes that the lock's seal names adopts that seal. */
async function adoptOrReportSeal(
  built: SealReview,
  own: Seal | undefined,
  foreign: LockedSeal,
): Promise<Seal | undefined> {
  const { id, session, lock, notice } = built;
  const matches = session.log.fingerprint(id) === foreign.digest;
  const mayAdopt = matches && !own && lock.awaited.has(id);
  const adopted = mayAdopt ? await sealIfSettled(built, { ...foreign, allowGaps: true }) : undefined;
  if (adopted) {
    notice(`${id} is sealed in pipeline.lock, and the pull got the sealed bytes.`);
    return adopted;
  }
  notice(
    `pipeline.lock has a seal for ${id}, from ${foreign.sealedAt}, that this workspace does not. ` +
      `The files here ${matches ? 'are' : 'are not'} the bytes that were sealed.\n` +
      `The lock keeps that seal until you run "pipeline seal ${id}" or "pipeline unseal ${id}".`,
  );
  return own;
}

/** Returns the docket's seal, and brings its entry in the lock up to date. */
export async function reviewSeal(built: SealReview): Promise<Seal | undefined> {
  const { id, context, session, lock, notice, wasEntered } = built;
  const own = readSeal(context.layout, id);
  // The docket's folder could not be read, so the log has nothing new about the docket.
  if (!own && !wasEntered) return undefined;
  const proven = wasEntered ? await provenDocket(built, own !== undefined) : undefined;
  const foreign = lock.foreignSeal(id, own);
  const seal = foreign
    ? await adoptOrReportSeal(built, own, foreign)
    : (own ?? (await sealWhenQuiet(built, proven)));
  if (seal && wasEntered && seal.digest !== session.log.fingerprint(id)) {
    notice(
      `${id} differs from its seal, and stays frozen.\n` +
        `See how with "pipeline verify ${id}", or accept it with "pipeline seal ${id}".`,
    );
  }
  if (seal || !foreign) lock.awaited.delete(id);
  lock.setDocket(session, id, foreign ?? seal);
  return seal;
}
