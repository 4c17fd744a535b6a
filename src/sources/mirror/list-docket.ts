// Lists a docket in the mirror. A page of the listing that is the same as in the last pull is not read.

import { isSafeId, quoted } from '../../workspace/paths/ids.ts';
import { documentOf, readDetail } from '../api/responses.ts';
import { allEnded, inParallel } from '../contract/in-parallel.ts';
import { lineIn } from '../contract/json-fields.ts';
import { NOTES } from '../save/ledger.ts';
import type { OwnedObject } from '../save/listed-objects.ts';
import type { DocketPull } from '../update/docket-pull.ts';
import {
  type ListingPage,
  MIRROR,
  type Mirror,
  type MirrorFolderName,
  ownerOfFile,
  parseRecordName,
} from './mirror.ts';
import { readJson } from './read-records.ts';

/** Up to this many named comments are each listed by their own prefix. */
const MOST_PREFIXES = 10;

// The mirror runs behind the agency, and the API's newest rows do not show every change, such as a replaced file.
// So the mirror is listed this often even when the API has no news.
const LONGEST_UNLISTED_MS = 24 * 3_600_000;

const COMMENT_FOLDERS = ['comments', 'comments_attachments'] as const;

type List = (
  folder: MirrorFolderName,
  prefix: string,
  earlier?: ReadonlyMap<string, string>,
) => AsyncIterable<ListingPage>;

/** Returns the objects that belong to the comments being pulled. A misnamed record becomes a gap. */
function ownedObjectsIn(page: ListingPage, docket: DocketPull): { owned: OwnedObject[]; hasGap: boolean } {
  const owned: OwnedObject[] = [];
  let hasGap = false;
  for (const object of page.objects()) {
    const isRecord = object.folder === 'comments';
    const id = isRecord ? parseRecordName(object.name)?.id : ownerOfFile(object.name);
    if (id === undefined || docket.only?.has(id) === false) continue;
    docket.known ||= isRecord;
    if (isSafeId(id)) owned.push([id, object]);
    else if (isRecord) {
      const reason = `The mirror's ${quoted(object.name)} is not named for a comment, so it is left out.`;
      docket.gaps.set(docket.id, MIRROR, encodeURIComponent(object.name), { status: 'failed', reason });
      hasGap = true;
    }
  }
  return { owned, hasGap };
}

async function listNamedComments(list: List, docket: DocketPull, only: ReadonlySet<string>): Promise<void> {
  const listFolder = async (folder: MirrorFolderName): Promise<void> => {
    for (const prefix of only.size <= MOST_PREFIXES ? only : ['']) {
      for await (const page of list(folder, prefix)) {
        for (const owned of ownedObjectsIn(page, docket).owned)
          docket.context.ledger.objects.add(docket.id, ...owned);
      }
    }
  };
  await allEnded(COMMENT_FOLDERS.map(listFolder));
}

/** Leaves in the ledger just the pages that the mirror has answered with, even if the listing fails part of the way. */
async function listEveryComment(list: List, docket: DocketPull): Promise<void> {
  const { ledger, request, startedMs } = docket.context;
  const earlier = ledger.objects.pageDigests(docket.id);
  const unlisted = new Set(earlier.keys());
  const listFolder = async (folder: MirrorFolderName): Promise<void> => {
    for await (const page of list(folder, '', earlier)) {
      unlisted.delete(page.name);
      if (docket.known && !request.force && earlier.get(page.name) === page.digest) continue;
      const { owned, hasGap } = ownedObjectsIn(page, docket);
      ledger.setNote(docket.id, NOTES.listingIsSeen, '');
      // Each listing finds its gaps afresh, so a page with a gap must be read every time.
      ledger.objects.savePage(docket.id, page.name, hasGap ? '' : page.digest, owned);
    }
  };
  try {
    await allEnded(COMMENT_FOLDERS.map(listFolder));
    ledger.setNote(docket.id, NOTES.mirrorListedMs, String(startedMs));
  } finally {
    if (unlisted.size > 0) ledger.setNote(docket.id, NOTES.listingIsSeen, '');
    for (const name of unlisted) ledger.objects.deletePage(docket.id, name);
    ledger.objects.usePages(docket.id);
  }
}

function mayGoUnlisted({ id, isCurrent, context: { ledger, startedMs } }: DocketPull): boolean {
  if (!isCurrent || !ledger.note(id, NOTES.listingIsSeen)) return false;
  return Math.abs(startedMs - Number(ledger.note(id, NOTES.mirrorListedMs) ?? 0)) < LONGEST_UNLISTED_MS;
}

/** Reads the docket's own record, or the records of its documents. */
async function readMetadata(
  mirror: Mirror,
  list: List,
  docket: DocketPull,
  folder: MirrorFolderName,
): Promise<void> {
  const { ledger, request } = docket.context;
  const { title, documents } = docket.details.record;
  const isHeld = folder === 'docket' ? title !== null : documents.length > 0;
  const noted: [string, string][] = [];
  const titles: { modified: string; title: string | null | undefined }[] = [];
  for await (const page of list(folder, '')) {
    const records = page.objects().filter(({ name }) => parseRecordName(name)?.isTombstone === false);
    await inParallel(
      records,
      { concurrency: Math.min(mirror.concurrency, 32), signal: request.signal },
      async (object) => {
        const note = `${folder}/${object.name}`;
        docket.known = true;
        if (isHeld && !request.force && ledger.note(docket.id, note) === object.version) return;
        const item = readDetail(await readJson(mirror, docket.id, object));
        if (item && folder === 'documents') docket.details.takeDocument(documentOf(item), item.modified);
        else if (item) titles.push({ modified: item.modified ?? '', title: lineIn(item.attributes.title) });
        noted.push([note, object.version]);
      },
    );
  }
  const newest = titles.toSorted((a, b) => (a.modified < b.modified ? -1 : 1)).at(-1);
  if (newest) docket.details.takeTitle(newest.title, { replace: true });
  docket.afterSaving(() => {
    for (const [note, version] of noted) ledger.setNote(docket.id, note, version);
  });
}

/**
 * Lists the docket into the ledger. Returns whether the mirror has anything of the whole docket. The docket then has a
 * gap until the caller ends the listing, and so it does if the listing fails after the mirror has answered.
 */
export async function listDocket(mirror: Mirror, docket: DocketPull): Promise<boolean> {
  const { only } = docket;
  let hasAnswered = false;
  const list: List = async function* (folder, prefix, earlier) {
    for await (const page of mirror.list(docket.id, folder, prefix, earlier)) {
      if (!hasAnswered && !only) {
        docket.gaps.close(docket.id, ({ topic }) => topic === MIRROR);
        docket.beginListing();
        hasAnswered = true;
      }
      yield page;
    }
  };
  const listComments = async (): Promise<void> => {
    if (only) return listNamedComments(list, docket, only);
    if (!mayGoUnlisted(docket)) return listEveryComment(list, docket);
  };
  await allEnded([
    listComments(),
    ...(['docket', 'documents'] as const).map((folder) =>
      docket.attempt(() => readMetadata(mirror, list, docket, folder)),
    ),
  ]);
  return hasAnswered;
}
