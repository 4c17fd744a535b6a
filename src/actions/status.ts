// What is held and how much of it has been read, docket by docket. Uses no network, and changes nothing.
// `status` checks every file against the last build. `quickStatus` trusts the last build.

import { heldBack } from '../../graph/seals.ts';
import { type CollectionStatus, collectionStatus } from '../build/reports/collection-status.ts';
import type { Failure } from '../build/reports/failures.ts';
import { type GapPage, hasStatus, type ListedGap, withRemedy } from '../build/reports/gaps.ts';
import { countUnbuilt, lastBuildOf } from '../build/reports/last-build.ts';
import { isProven } from '../build/reports/proof.ts';
import { survey } from '../build/reports/survey.ts';
import { Lockfile } from '../build/seals/lockfile.ts';
import { isQuiet } from '../build/seals/quiet.ts';
import { ruleSetIn } from '../build/session/rule-list.ts';
import { reading, type ReadingSession, type Session } from '../build/session/session.ts';
import { checkCount, checkDay } from '../option-checks.ts';
import type { Context } from '../workspace/context.ts';
import { type Counts, countsIn, UNREAD } from '../workspace/formats/counts.ts';
import { closeDate, type DocketFile, readDocketFile } from '../workspace/formats/docket-file.ts';
import { isBadSourceFile } from '../workspace/formats/json-file.ts';
import { readSeal, type Seal, sealToken } from '../workspace/formats/seal-file.ts';
import { checkDocketsAreReachable } from '../workspace/paths/broken-links.ts';
import type { SelectedDocket } from '../workspace/targets/selection.ts';
import { selectHeld } from '../workspace/targets/targets.ts';
import { changesSince, type CommentChange } from './changes-since.ts';
import { findDockets, trackedIds } from './dockets.ts';

export interface StatusOptions {
  readonly targets?: readonly string[];
  /** Lists each gap instead of counting them. */
  readonly gaps?: boolean;
  /** An Eastern day as `YYYY-MM-DD`. Lists the comments that arrived here, changed or were withdrawn on or after that day. */
  readonly since?: string;
}

export interface QuickStatusOptions {
  /** Docket ids. The default is every tracked docket. */
  readonly dockets?: readonly string[];
  /** Lists one page of each docket's gaps, in `listedGaps`. With no `limit`, or 0, it lists them all. */
  readonly listGaps?: Partial<GapPage>;
  /** Also reports the dockets' notices in `collections`, with their gaps. Notices are few, so their files are checked. */
  readonly notices?: boolean;
}

/** A sealed docket's counts and gaps come from its seal, unless the docket is known to differ from the seal. */
export interface DocketSummary extends Counts {
  readonly id: string;
  readonly title: string | null;
  /** The agency's numbers for the docket's notices, such as `CMS-1848-P`. */
  readonly rules: readonly string[];
  /** `open` means only that the docket is not sealed. `closes` says whether it takes comments. */
  readonly state: 'open' | 'sealed';
  readonly sealedAt: string | null;
  readonly sealReason: string | null;
  /** The seal came from a workspace that was imported. */
  readonly sealImported: boolean;
  /** The Eastern day on which the last comment period ends. */
  readonly closes: string | null;
  /** The API's count of comments, as of the last pull that asked for it. */
  readonly posted: number | null;
  /** Whether that pull showed that every posted comment is held, and the same records are still on disk. */
  readonly proven: boolean;
  readonly lastPullAt: string | null;
}

export interface DocketStatus extends DocketSummary {
  /** Steps that a build will or may run. */
  readonly stale: number;
  /** Attachments in the total that have no status yet, because no build has read them. */
  readonly unread: number;
  readonly gaps: number | readonly ListedGap[];
  /** With `gaps`: your own subfolders and files that are not attachments, if there are any. */
  readonly passedOver?: readonly ListedGap[];
  /** Rules that have changed, and that the seal keeps from running. */
  readonly heldBack: readonly string[];
  /** The source files that were last built are not the files that were sealed. */
  readonly differsFromSeal: boolean;
  /** `pipeline.lock` has a seal that is not this workspace's. */
  readonly differsFromLock: boolean;
  /** The docket is not sealed, has no work left, and has not changed for `seal.quietDays`. */
  readonly readyToSeal: boolean;
  /** With `since`: the changes, oldest first. */
  readonly changes?: readonly CommentChange[];
}

export interface QuickDocketStatus extends DocketSummary {
  /** Comments that are held, but that search cannot see because no build has read them. */
  readonly unbuilt: number;
  readonly gaps: number;
  /** Empty unless `listGaps` was given. */
  readonly listedGaps: readonly ListedGap[];
}

interface Report<Docket> {
  readonly dockets: readonly Docket[];
  /** The notices and the corpus, if the workspace has any. */
  readonly collections?: readonly CollectionStatus[];
  /** Dockets that have no row, because their folder, `docket.json` or `seal.json` cannot be read, and for `status` a mistake in the outline. */
  readonly failures?: readonly Failure[];
  /** If set, every file counts as unread and every step as stale, until a build has made the cache again. */
  readonly cacheIsDamaged?: true;
}

export interface Status extends Report<DocketStatus> {}

export interface QuickStatus extends Report<QuickDocketStatus> {
  /** Changes whenever a build changes the search index, so a count can be cached until then. Null before the first build. */
  readonly indexRevision: string | null;
}

/** Whether the build log shows other source files than the seal lists. */
const wasBuiltDifferently = ({ log }: Session, id: string, seal: Seal | undefined): boolean =>
  seal !== undefined && log.frozen(id)?.seal === sealToken(seal) && log.fingerprint(id) !== seal.digest;

/** Returns the seal if its counts and gaps still describe the docket. An imported seal was made before any file was read. */
const trustedSeal = (seal: Seal | undefined, differsFromSeal: boolean): Seal | undefined =>
  differsFromSeal || seal?.imported ? undefined : seal;

const summaryOf = (
  { record, pull }: DocketFile,
  seal: Seal | undefined,
  counts: Counts,
  proven: boolean,
): DocketSummary => ({
  id: record.id,
  title: record.title,
  rules: record.ruleNumbers,
  state: seal ? 'sealed' : 'open',
  sealedAt: seal?.sealedAt ?? null,
  sealReason: seal?.reason ?? null,
  sealImported: seal?.imported !== undefined,
  closes: closeDate(record),
  ...counts,
  posted: pull.posted,
  proven,
  lastPullAt: pull.lastPullAt,
});

async function checkedRow(
  { layout, config }: Context,
  session: Session,
  docket: SelectedDocket,
  { lock, gaps, since }: StatusOptions & { lock: Lockfile },
): Promise<DocketStatus> {
  const { id, comments } = docket;
  const seal = readSeal(layout, id);
  const found = await survey(layout, session, docket);
  const { file, stale } = found;
  const differsFromSeal = found.breaksSeal || wasBuiltDifferently(session, id, seal);
  // A seal counts the whole docket, so it cannot answer for single comments.
  const trusted = comments ? undefined : trustedSeal(seal, differsFromSeal);
  const counts = trusted?.counts ?? countsIn(found.tally);
  const { partial, failed, unsupported, withheld } = counts.attachments;
  const isSettled = stale === 0 && found.gapCount === partial + failed + unsupported + withheld;
  const list: typeof found.list = () =>
    trusted ? { gaps: trusted.gaps.map(withRemedy), passedOver: [] } : found.list();
  const listed = gaps ? list() : undefined;
  const proven = await isProven(layout, file, {
    // The proof is of the whole docket, which a survey of single comments has not counted.
    comments: comments ? lastBuildOf(layout, session, file).tally.comments! : counts.comments,
    digest: found.isAsBuilt ? session.log.fingerprint(id) : undefined,
  });
  return {
    ...summaryOf(file, seal, counts, proven),
    stale,
    unread: trusted ? 0 : (found.tally[UNREAD] ?? 0),
    gaps: listed?.gaps ?? trusted?.gaps.length ?? found.gapCount,
    ...(listed?.passedOver.length && { passedOver: listed.passedOver }),
    heldBack: heldBack(session, id).map(({ name }) => name),
    differsFromSeal,
    differsFromLock: lock.foreignSeal(id, seal) !== undefined,
    readyToSeal: !seal && !comments && isSettled && isQuiet(file, config.seal.quietDays),
    ...(since && { changes: changesSince(layout, session, docket, since) }),
  };
}

async function quickRow(
  { layout }: Context,
  session: Session,
  id: string,
  page?: GapPage,
): Promise<QuickDocketStatus> {
  const seal = readSeal(layout, id);
  const file = readDocketFile(layout, id);
  const trusted = trustedSeal(seal, wasBuiltDifferently(session, id, seal));
  const unbuilt = countUnbuilt(layout, session, id);
  if (trusted) {
    const { counts, gaps } = trusted;
    const listed = page ? gaps.filter(hasStatus(page.status)).slice(page.offset).slice(0, page.limit) : [];
    const proven = await isProven(layout, file, { comments: counts.comments, digest: trusted.digest });
    return {
      ...summaryOf(file, seal, counts, proven),
      unbuilt,
      gaps: gaps.length,
      listedGaps: listed.map(withRemedy),
    };
  }
  const built = lastBuildOf(layout, session, file);
  const counts = countsIn(built.tally);
  // A build that is under way has no source digest yet, and reading every record would not be quick.
  const proven =
    built.isAsBuilt &&
    file.pull.proven &&
    (await isProven(layout, file, { comments: counts.comments, digest: session.log.fingerprint(id) }));
  return {
    ...summaryOf(file, seal, counts, proven),
    unbuilt,
    gaps: built.gapCount,
    listedGaps: page ? built.pageOfGaps(page) : [],
  };
}

/** A docket whose own files cannot be read becomes a failure, so that it does not hide the other dockets. */
async function report<Docket>(
  session: ReadingSession,
  selection: readonly SelectedDocket[],
  rowOf: (docket: SelectedDocket) => Docket | Promise<Docket>,
  collectionRows: () => CollectionStatus[] | Promise<CollectionStatus[]>,
): Promise<Report<Docket>> {
  const dockets: Docket[] = [];
  const failures: Failure[] = [];
  for (const docket of selection) {
    try {
      dockets.push(await rowOf(docket));
    } catch (error) {
      if (!isBadSourceFile(error)) throw error;
      failures.push({ node: `docket:${docket.id}`, message: error.message });
    }
  }
  const collections = await collectionRows();
  return {
    dockets,
    ...(collections.length > 0 && { collections }),
    ...(failures.length > 0 && { failures }),
    ...(session.cacheIsDamaged && { cacheIsDamaged: true }),
  };
}

export async function status(
  context: Context,
  { targets = [], gaps = false, since }: StatusOptions = {},
): Promise<Status> {
  checkDay('--since', since);
  checkDocketsAreReachable(context.layout);
  const lock = await Lockfile.read(context.layout);
  const selection = lock.withLockedDockets(selectHeld(context, targets), targets);
  return reading(context, ruleSetIn(context), async (session) => {
    const found = await report(
      session,
      selection,
      (docket) => checkedRow(context, session, docket, { lock, gaps, since }),
      () => collectionStatus(session, selection, { isWholeForest: targets.length === 0, gaps }),
    );
    const failure = (await session.topics.outline())?.failure;
    return failure ? { ...found, failures: [...(found.failures ?? []), failure] } : found;
  });
}

export async function quickStatus(
  context: Context,
  { dockets, listGaps, notices = false }: QuickStatusOptions = {},
): Promise<QuickStatus> {
  checkCount('offset', listGaps?.offset, 0);
  checkCount('limit', listGaps?.limit, 0);
  checkDocketsAreReachable(context.layout);
  const page = listGaps && { ...listGaps, offset: listGaps.offset ?? 0, limit: listGaps.limit || Infinity };
  const selection = (dockets ? findDockets(context, dockets) : trackedIds(context)).map((id) => ({ id }));
  return reading(context, ruleSetIn(context), async (session) => ({
    indexRevision: session.log.stamp('index') ?? null,
    ...(await report(
      session,
      selection,
      ({ id }) => quickRow(context, session, id, page),
      () => (notices ? collectionStatus(session, selection, { isWholeForest: false, gaps: true }) : []),
    )),
  }));
}
