// Seals one docket, if it is settled. Used by `seal`, and by a build that finds the docket quiet.

import { writeAtomically } from '../../../cache/atomic-write.ts';
import { build } from '../../../graph/build.ts';
import type { Request } from '../../../graph/request.ts';
import { freeze } from '../../../graph/seals.ts';
import { utcInstant } from '../../../rules/dates.ts';
import { OCR } from '../../../rules/names.ts';
import { PipelineError } from '../../errors.ts';
import { type Brief, countsIn } from '../../workspace/formats/counts.ts';
import { unfetchedGaps } from '../../workspace/formats/docket-file.ts';
import type { Gap } from '../../workspace/formats/gap.ts';
import { countIds } from '../../workspace/formats/id-ranges.ts';
import { digestOf, hashDocket, writeManifest } from '../../workspace/formats/manifest.ts';
import { formatSeal, readSeal, type Seal, sealPath, sealToken } from '../../workspace/formats/seal-file.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { type Survey, survey } from '../reports/survey.ts';
import type { Session } from '../session/session.ts';
import { blocksSealing } from './blocking-gaps.ts';

const MOST_LISTED = 20;

export interface Sealing {
  readonly reason: string;
  readonly allowGaps: boolean;
  readonly signal?: AbortSignal;
  /** For a seal that was first made elsewhere. */
  readonly sealedAt?: string;
}

function refusal(
  docket: string,
  lines: readonly string[],
  remedy: string,
  total = lines.length,
): PipelineError {
  const more = total > MOST_LISTED ? [`and ${total - MOST_LISTED} more`] : [];
  const listed = [...lines.slice(0, MOST_LISTED), ...more].map((line) => `\n  ${line}`).join('');
  return new PipelineError('unsettled', `${docket} is not settled, so it was not sealed:${listed}`, remedy);
}

const sourcesChanged = (id: string): PipelineError =>
  refusal(
    id,
    ['its source files have changed since it was built'],
    `See how with "pipeline verify ${id}". To accept them, run "pipeline build ${id} --force --offline" first.`,
  );

async function checkSettled(
  layout: Layout,
  session: Session,
  id: string,
  allowGaps: boolean,
): Promise<Survey> {
  const found = await survey(layout, session, { id }, { skip: [OCR] });
  if (found.breaksSeal) throw sourcesChanged(id);
  const gaps: Gap[] = found
    .list({ unfetched: false })
    .gaps.filter((gap) => gap.status === 'unreadable' || (!allowGaps && blocksSealing(id, gap)));
  let unlisted = allowGaps ? 0 : countIds(found.file.pull.unfetched);
  for (const gap of unfetchedGaps(found.file)) {
    if (unlisted === 0 || gaps.length >= MOST_LISTED) break;
    gaps.push(gap);
    unlisted--;
  }
  const lines = [
    ...found.staleExamples,
    ...gaps.map(({ id: comment, file, status }) => `${comment}${file ? ` ${file}` : ''}: ${status}`),
  ];
  if (found.stale > 0) lines.unshift(`${found.stale} stale ${found.stale === 1 ? 'step' : 'steps'}`);
  if (lines.length === 0) return found;
  const onlyGaps = found.stale === 0 && gaps.every((gap) => blocksSealing(id, gap));
  throw refusal(
    id,
    lines,
    `Run "pipeline build ${id}"${onlyGaps ? ', or seal over these gaps with --allow-gaps' : ' first'}.`,
    lines.length + unlisted,
  );
}

/** A timeout or a crash may have been the machine's fault, and a seal would make it permanent.
 * Returns true if any step was retried. */
async function retryStoppedReaders(session: Session, tree: string, signal: AbortSignal): Promise<boolean> {
  const run = (request: Request): Promise<unknown> =>
    build(session, { ...request, jobs: 1, signal, report: () => {} });
  const retried = new Set<string>();
  for (const { name: rule } of session.rules.ordered.filter((each) => each.brief !== undefined)) {
    const branches = [...session.log.records(tree, { withNotes: true })]
      .filter(([, { steps }]) =>
        steps.some((step) => step.rule === rule && (step.brief as Brief | undefined)?.stopped),
      )
      .map(([branch]) => branch);
    if (branches.length > 0) await run({ trees: [{ tree, branches }], force: true, only: [rule] });
    for (const branch of branches) retried.add(branch);
  }
  if (retried.size === 0) return false;
  await run({ trees: [{ tree, branches: [...retried] }] });
  await run({ trees: [{ tree }], skip: [OCR] });
  signal.throwIfAborted();
  return true;
}

/** The caller holds the writer lock. A docket whose sources still match its seal keeps that seal. */
export async function sealDocket(
  layout: Layout,
  session: Session,
  id: string,
  sealing: Sealing,
): Promise<Seal> {
  const { reason, allowGaps, signal = new AbortController().signal } = sealing;
  const earlier = readSeal(layout, id);
  const isResealing = earlier?.digest === session.log.fingerprint(id);
  let found = await checkSettled(layout, session, id, allowGaps || isResealing);
  if (!earlier && (await retryStoppedReaders(session, id, signal)))
    found = await checkSettled(layout, session, id, allowGaps);

  // The files are hashed again, because a seal must not rely on the stat cache.
  const manifest = await hashDocket(layout, id, signal);
  const digest = digestOf(manifest);
  if (digest !== session.log.fingerprint(id)) throw sourcesChanged(id);

  const sealedAt = sealing.sealedAt ?? utcInstant(Date.now());
  const gaps = found.list().gaps.map(({ id: comment, file, pages, status, reason: why }) => ({
    id: comment,
    file,
    pages,
    status,
    reason: why,
  }));
  const seal: Seal = {
    sealedAt,
    reason,
    ...(isResealing && earlier),
    digest,
    counts: countsIn(found.tally),
    gaps,
  };
  writeManifest(layout, id, manifest);
  writeAtomically(sealPath(layout, id), formatSeal(seal), { flush: true });
  await freeze(session, id, sealToken(seal), earlier && sealToken(earlier));
  return seal;
}
