// Seals and unseals dockets by hand.

import { existsSync, rmSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { Lockfile } from '../build/seals/lockfile.ts';
import { sealDocket } from '../build/seals/seal-docket.ts';
import { ruleSetIn } from '../build/session/rule-list.ts';
import { writing, type WritingSession } from '../build/session/session.ts';
import { PipelineError, usageError } from '../errors.ts';
import { syncDocketRow } from '../stores/bib/docket-row.ts';
import type { Context } from '../workspace/context.ts';
import { exclusively, type WriterOptions } from '../workspace/exclusively.ts';
import { readDocketFile } from '../workspace/formats/docket-file.ts';
import { isBadSourceFile } from '../workspace/formats/json-file.ts';
import { manifestPath, refuseNewerManifest } from '../workspace/formats/manifest.ts';
import { readSeal, type Seal, sealPath } from '../workspace/formats/seal-file.ts';
import { checkReachable } from '../workspace/paths/broken-links.ts';
import { canonicalId } from '../workspace/paths/ids.ts';
import { parseTarget } from '../workspace/targets/target-syntax.ts';
import { selectHeld } from '../workspace/targets/targets.ts';

export interface SealOptions extends WriterOptions {
  /** Default `manual`. */
  readonly reason?: string;
  /** Seals over files that are missing or await OCR, and lists them in the seal. */
  readonly allowGaps?: boolean;
}

export interface SealResult {
  readonly id: string;
  readonly state: 'open' | 'sealed';
  /** False if the docket was already in that state. */
  readonly changed: boolean;
  readonly seal: Seal | null;
}

function oneDocket(context: Context, target: string): string {
  const [docket, ...others] = selectHeld(context, [target]);
  if (!docket || docket.comments || others.length > 0)
    throw usageError(`"${target}" is not one docket.`, 'Give one docket id.');
  const folder = context.layout.docketFolder(docket.id);
  checkReachable(context.layout, folder);
  if (existsSync(folder)) return docket.id;
  throw new PipelineError(
    'not-built',
    `${docket.id} has not been pulled yet.`,
    `Run: pipeline build ${docket.id}`,
  );
}

function changingSeal(
  context: Context,
  command: string,
  options: WriterOptions,
  change: (session: WritingSession, lock: Lockfile) => Promise<SealResult>,
): Promise<SealResult> {
  const { layout } = context;
  const rules = ruleSetIn(context);
  const warn = (message: string): void => options.onEvent?.({ kind: 'notice', message });
  return exclusively(layout, command, options, () =>
    writing(context, rules, { jobs: availableParallelism(), warn }, async (session) => {
      const lock = await Lockfile.read(layout);
      const result = await change(session, lock);
      const { id, seal: sealed } = result;
      if (existsSync(layout.docketFolder(id)))
        syncDocketRow(session.bib, readDocketFile(layout, id), sealed ?? undefined);
      await lock.save(session);
      return result;
    }),
  );
}

export async function seal(context: Context, target: string, options: SealOptions = {}): Promise<SealResult> {
  const { reason = 'manual', allowGaps = false, signal } = options;
  const id = oneDocket(context, target);
  return changingSeal(context, 'seal', options, async (session, lock) => {
    const earlier = readSeal(context.layout, id);
    const sealed = await sealDocket(context.layout, session, id, { reason, allowGaps, signal });
    lock.setDocket(session, id, sealed);
    return { id, state: 'sealed', changed: earlier?.digest !== sealed.digest, seal: sealed };
  });
}

export async function unseal(
  context: Context,
  target: string,
  options: WriterOptions = {},
): Promise<SealResult> {
  const { layout } = context;
  const { absent } = await Lockfile.read(layout);
  const onlyInLock = absent.find((locked) => canonicalId(locked) === canonicalId(parseTarget(target).name));
  const id = onlyInLock ?? oneDocket(context, target);
  return changingSeal(context, 'unseal', options, async ({ log }, lock) => {
    try {
      readSeal(layout, id);
    } catch (error) {
      // A damaged seal can be removed, but not one from a later release.
      if (!isBadSourceFile(error)) throw error;
    }
    refuseNewerManifest(layout, id);
    const changed = existsSync(sealPath(layout, id)) || lock.foreignSeal(id, undefined) !== undefined;
    log.atomically(() => log.saveFrozen(id, undefined));
    for (const path of [sealPath(layout, id), manifestPath(layout, id)]) rmSync(path, { force: true });
    lock.dropSeal(id);
    return { id, state: 'open', changed, seal: null };
  });
}
