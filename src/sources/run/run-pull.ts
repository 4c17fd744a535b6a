// Runs a pull: opens the sources, resolves the targets, asks each source in turn, and saves each docket's state.

import type { NameSet } from '../../../cache/name-set.ts';
import { isCorruption } from '../../../cache/sqlite.ts';
import { PipelineError } from '../../errors.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { isFolder, mergeSelections } from '../../workspace/targets/targets.ts';
import { allEnded, inParallel } from '../contract/in-parallel.ts';
import type { PullRequest, PullResult } from '../contract/pull-request.ts';
import { ranksOf } from '../contract/rank.ts';
import { DocketPull } from '../update/docket-pull.ts';
import { PullContext } from '../update/pull-context.ts';
import { findSuspects, updateSuspects } from './audit.ts';
import type { PullPlan } from './plan.ts';
import { disabledSources } from './pull-settings.ts';
import { reconcile } from './reconcile.ts';
import { TargetResolver } from './resolve-targets.ts';
import type { OpenSource } from './source.ts';
import { unknownTarget } from './unknown-target.ts';

const DOCKETS_AT_ONCE = 5;

async function openSources(context: PullContext, plan: PullPlan): Promise<OpenSource[]> {
  const opened: OpenSource[] = [];
  for (const [source, settings] of plan.settings.enabled) {
    const client = await source.open(settings, context);
    context.store ??= client.store;
    opened.push({ source, client });
  }
  return opened;
}

/** Returns the comments of each docket that need an update, whatever the sources have. */
async function checkDisk(dockets: readonly DocketPull[]): Promise<Map<DocketPull, NameSet>> {
  const suspects = new Map<DocketPull, NameSet>();
  for (const docket of dockets) {
    await docket.attempt(async () => {
      await reconcile(docket);
      suspects.set(docket, await findSuspects(docket));
    });
  }
  return suspects;
}

/** Returns the proven dockets in which a live source says that the agency has changed nothing. */
async function findUnchanged(
  { request }: PullContext,
  sources: readonly OpenSource[],
  dockets: readonly DocketPull[],
): Promise<DocketPull[]> {
  const isUnchanged = sources.find(({ client }) => client.isUnchanged)?.client.isUnchanged;
  if (!isUnchanged || request.force) return [];
  const proven = dockets.filter(({ state, only }) => state.proven && !only);
  const unchanged: DocketPull[] = [];
  await inParallel(proven, { concurrency: DOCKETS_AT_ONCE, signal: request.signal }, async (docket) => {
    if (await isUnchanged(docket)) unchanged.push(docket);
  });
  return unchanged;
}

/**
 * The disk is checked first. The audit restores deleted files from the object store, so its updates wait until
 * the store has been listed. They come before the remaining sources, which then offer again whatever is still lost.
 */
async function askSources(
  context: PullContext,
  sources: readonly OpenSource[],
  dockets: readonly DocketPull[],
): Promise<void> {
  const ask = async (some: readonly OpenSource[]): Promise<void> => {
    for (const { source, client } of some) {
      context.source = source.name;
      await context.attempt(() => client.pull(dockets));
      context.source = undefined;
    }
  };
  const [checking, asking] = [checkDisk(dockets), findUnchanged(context, sources, dockets)];
  await allEnded([checking, asking]);
  const suspects = await checking;
  for (const docket of await asking)
    docket.isCurrent = suspects.get(docket)?.size === 0 && docket.wantsNothing;
  const afterStore = sources.findIndex(({ client }) => client.store) + 1;
  await ask(sources.slice(0, afterStore));
  for (const [docket, ids] of suspects) await docket.attempt(() => updateSuspects(docket, ids));
  await ask(sources.slice(afterStore));
}

/** Returns what there is to build. A target is an input error only if every source answered and none has it. */
function selectionOf(docket: DocketPull, plan: PullPlan): SelectedDocket[] {
  const { id, only, known, faulted, gaps, context } = docket;
  const { request, inputErrors } = context;
  const isCertain = !faulted && !context.budget.cutShort;
  if (!only) {
    if (!known && isCertain) inputErrors.push(unknownTarget({ kind: 'docket', name: id }, request, plan));
    return known ? [{ id }] : [];
  }
  const comments = [...only].filter((comment) => isFolder(request.layout.commentFolder(id, comment)));
  for (const name of isCertain ? only : []) {
    if (comments.includes(name)) continue;
    const [gap] = gaps.of(name);
    if (gap) context.notice(`${name}: ${gap.reason}`);
    else inputErrors.push(unknownTarget({ kind: 'comment', name }, request, plan));
  }
  return comments.length > 0 ? [{ id, comments }] : [];
}

/** Throws the input errors if they are all that the pull has to show. Otherwise adds them to the faults. */
function reportInputErrors({ inputErrors, faults }: PullContext, selection: readonly SelectedDocket[]): void {
  const [first, ...rest] = inputErrors;
  if (first && selection.length === 0 && faults.isEmpty) {
    if (rest.length === 0) throw first;
    const others = rest.map(({ message }) => message).join('\n');
    throw new PipelineError(first.code, first.message, others, first.exitCode);
  }
  for (const { message } of inputErrors) faults.add(message);
}

async function pullWith(context: PullContext, plan: PullPlan): Promise<PullResult> {
  const { request } = context;
  const sources = await openSources(context, plan);
  const resolver = new TargetResolver(context, plan, sources);
  await resolver.run();

  const dockets: DocketPull[] = [];
  const wanted = mergeSelections(resolver.selections);
  const frozen = wanted.filter(({ id }) => request.isFrozen?.(id));
  for (const selected of wanted.filter((docket) => !frozen.includes(docket))) {
    await context.attempt(async () => dockets.push(new DocketPull(context, selected)));
  }
  for (const { docket: id, ruleNumbers, proposal } of resolver.notices) {
    dockets.find((docket) => docket.id === id)?.details.takeNotice(ruleNumbers, proposal);
  }

  let flushed = false;
  try {
    await askSources(context, sources, dockets);
    await context.flusher.finish();
    flushed = true;
  } finally {
    for (const docket of dockets) docket.save({ flushed });
  }

  const selection = mergeSelections([...frozen, ...dockets.flatMap((docket) => selectionOf(docket, plan))]);
  reportInputErrors(context, selection);
  if (!request.offline && dockets.some(({ countsAsPulled }) => countsAsPulled)) {
    for (const { adviceWhenOff } of disabledSources(plan.settings)) {
      if (adviceWhenOff) context.notice(adviceWhenOff.afterPull);
    }
  }
  return {
    selection,
    requests: context.requests,
    faults: context.faults.messages(),
    cutShort: context.budget.cutShort,
  };
}

export async function runPull(
  request: PullRequest,
  plan: PullPlan,
  { isRetry = false } = {},
): Promise<PullResult> {
  const { sources, network } = plan.settings;
  const context = new PullContext(request, network, ranksOf(sources));
  try {
    return await pullWith(context, plan);
  } catch (error) {
    request.signal.throwIfAborted();
    if (!isCorruption(error) || isRetry) throw error;
    // The ledger only saves work, so a damaged ledger is thrown away.
    context.ledger.discard();
    return await runPull(request, plan, { isRetry: true });
  } finally {
    context.close();
  }
}
