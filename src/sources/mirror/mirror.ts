// What a pull needs from a Mirrulations mirror, and how the mirror names its objects.

import { agencyOf } from '../../workspace/paths/ids.ts';
import type { ListedObject } from '../save/listed-objects.ts';
import type { Chunks } from '../save/staging.ts';

export const MIRROR = 'mirror';

export type MirrorSettings = { readonly folder: string } | { readonly url: string };

export type MirrorFolderName = ListedObject['folder'];

export interface ListingPage {
  /** Says where in the docket's listing the page starts. */
  readonly name: string;
  /** Changes whenever the page's objects do. */
  readonly digest: string;
  /** This costs far more than the digest, so it is called only for a page that has changed. */
  objects(): readonly ListedObject[];
}

export interface Mirror {
  readonly isRemote: boolean;
  /** How many comments are worth fetching at once. */
  readonly concurrency: number;
  /**
   * Lists the objects in one of a docket's folders whose names start with `prefix`.
   * `earlier` has the digests of an earlier listing's pages, by name and in order. It only makes the listing quicker.
   */
  list(
    docket: string,
    folder: MirrorFolderName,
    prefix: string,
    earlier?: ReadonlyMap<string, string>,
  ): AsyncIterable<ListingPage>;
  read<Result>(
    docket: string,
    object: ListedObject,
    consume: (chunks: Chunks) => Promise<Result>,
  ): Promise<Result>;
}

export function folderKey(docket: string, folder: MirrorFolderName, agency = agencyOf(docket)): string {
  const half = folder === 'comments_attachments' ? 'binary' : 'text';
  return `raw-data/${agency}/${docket}/${half}-${docket}/${folder}`;
}

/**
 * With no record to read the agency from, the mirror files a tombstone under the id's text up to its first hyphen.
 * Returns that folder where it is not the agency's, as for `CMS_FRDOC_0001`.
 */
export function strayTombstonesKey(docket: string, folder: MirrorFolderName): string | undefined {
  const [guessedAgency] = docket.split('-', 1);
  const isStray = folder === 'comments' && guessedAgency !== agencyOf(docket);
  return isStray ? folderKey(docket, folder, guessedAgency) : undefined;
}

const isTombstone = ({ name }: ListedObject): boolean => parseRecordName(name)?.isTombstone === true;

export async function* onlyTombstones(pages: AsyncIterable<ListingPage>): AsyncGenerator<ListingPage> {
  for await (const page of pages) yield { ...page, objects: () => page.objects().filter(isTombstone) };
}

export interface RecordName {
  readonly id: string;
  /** Zero for `ID.json`, which is the oldest copy. */
  readonly revision: number;
  /**
   * Whether the object only marks that the mirror's own fetch failed.
   * That does not mean the comment is withdrawn.
   */
  readonly isTombstone: boolean;
}

export function parseRecordName(name: string): RecordName | undefined {
  const [, id, suffixes = '', ending] = /^([^.].*?)((?:\(\d+\))*)(\.json|_UNAVAILABLE)$/.exec(name) ?? [];
  if (!id) return undefined;
  // An old bug stacked the numbers, as in ID(1)(2).json.
  const revision = Number(/(\d+)\)$/.exec(suffixes)?.[1] ?? 0);
  return { id, revision, isTombstone: ending !== '.json' };
}

/** Returns the id of the comment that a stored file belongs to. */
export const ownerOfFile = (name: string): string | undefined =>
  (/^([^.].*?)_(?:attachment_\d|content\.)/.exec(name) ?? /^([^.].*-\d+)_/.exec(name))?.[1];
