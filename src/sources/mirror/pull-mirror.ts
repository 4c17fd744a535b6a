// Pulls dockets from the mirror: lists them side by side, and then fetches only the objects that are new or changed.

import { looksPublished } from '../../workspace/paths/ids.ts';
import { inParallel } from '../contract/in-parallel.ts';
import { NOTES } from '../save/ledger.ts';
import { CommentUpdate } from '../update/comment-update.ts';
import type { DocketPull } from '../update/docket-pull.ts';
import { listDocket } from './list-docket.ts';
import type { Mirror } from './mirror.ts';
import { readUnseenCopies, readVersions } from './read-records.ts';
import { holdBoth, mayBeReused, reuseIn } from './reused-id.ts';

/** Each docket asks for many pages at once, and holds them in memory. */
const DOCKETS_AT_ONCE = 10;

interface Changes {
  /** How many comments have objects that are new or changed. */
  readonly total: number;
  readonly hasAnswered: boolean;
}

const changedIds = ({ id, context }: DocketPull): AsyncIterable<string> =>
  context.ledger.objects.changedIds(id, { all: context.request.force });

/** Once no comment has changed, that is noted, so that later pulls need not count until something else changes. */
async function countChanged(docket: DocketPull): Promise<number> {
  const { ledger, request } = docket.context;
  const isOrdinary = !docket.only && !request.force;
  if (isOrdinary && ledger.note(docket.id, NOTES.listingIsSeen)) return 0;
  let total = 0;
  for await (const _ of changedIds(docket)) total += 1;
  if (isOrdinary && total === 0) ledger.setNote(docket.id, NOTES.listingIsSeen, 'yes');
  return total;
}

async function findChanges(mirror: Mirror, docket: DocketPull): Promise<Changes> {
  const { ledger } = docket.context;
  const noteListed = (): void => {
    for (const id of ledger.objects.unheldIds(docket.id)) docket.noteListed(id);
  };
  try {
    const hasAnswered = await listDocket(mirror, docket);
    const total = await countChanged(docket);
    docket.contacted ||= mirror.isRemote;
    if (total > 0) noteListed();
    else if (hasAnswered) docket.endListing();
    return { total, hasAnswered };
  } catch (error) {
    noteListed();
    // A partial listing would make the files that it left out look absent.
    ledger.objects.drop(docket.id);
    throw error;
  }
}

async function fetchChanges(
  mirror: Mirror,
  docket: DocketPull,
  { total, hasAnswered }: Changes,
): Promise<void> {
  if (hasAnswered) docket.endListing();
  await docket.eachComment(changedIds(docket), { concurrency: mirror.concurrency, total }, async (id) => {
    const update = new CommentUpdate(docket, id);
    const copies = await readUnseenCopies(mirror, update);
    const reuse = mayBeReused(update, copies) && reuseIn(id, await readVersions(mirror, update));
    await (reuse ? holdBoth(update, reuse) : update.apply(copies));
  });
  await countChanged(docket);
}

/** One failure stops no other docket. */
export async function pullFromMirror(
  mirror: Mirror,
  dockets: readonly DocketPull[],
  signal: AbortSignal,
): Promise<void> {
  const found = new Map<DocketPull, Changes>();
  const published = dockets.filter(({ id }) => looksPublished(id));
  await inParallel(published, { concurrency: DOCKETS_AT_ONCE, signal }, (docket) =>
    docket.attempt(async () => void found.set(docket, await findChanges(mirror, docket))),
  );
  for (const docket of published) {
    const changes = found.get(docket);
    if (changes?.total) await docket.attempt(() => fetchChanges(mirror, docket, changes));
  }
}
