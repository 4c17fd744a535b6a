// Finds the docket of a comment or document that is not held yet. Its id only suggests where to look.

import type { SelectedDocket } from '../workspace/selection.ts';
import { parseRecordName, type Mirror, type MirrorFolderName } from './mirror/mirror.ts';
import { likelyDockets, looksPublished } from './names.ts';

async function mirrorLists(
  mirror: Mirror,
  docket: string,
  folder: MirrorFolderName,
  id: string,
): Promise<boolean> {
  for await (const batch of mirror.list(docket, folder, id)) {
    if (batch.some(({ name }) => parseRecordName(name)?.id === id)) return true;
  }
  return false;
}

/** The mirror files each item under the docket that its record names. */
export async function locateInMirror(
  mirror: Mirror,
  id: string,
  tracked: readonly string[],
): Promise<SelectedDocket | undefined> {
  for (const docket of new Set([...likelyDockets(id), ...tracked.filter(looksPublished)])) {
    if (await mirrorLists(mirror, docket, 'comments', id)) return { id: docket, comments: [id] };
    if (await mirrorLists(mirror, docket, 'documents', id)) return { id: docket };
  }
  return undefined;
}
