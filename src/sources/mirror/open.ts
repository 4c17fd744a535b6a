// Opens the mirror for one pull.

import { SourceFault } from '../../services/http/fault.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { isBlockPage } from '../downloads/block-page.ts';
import type { SourceClient } from '../run/source.ts';
import { discard, stage } from '../save/staging.ts';
import type { ObjectStore } from '../update/object-store.ts';
import type { PullContext } from '../update/pull-context.ts';
import { BucketMirror } from './bucket-mirror.ts';
import { FolderMirror } from './folder-mirror.ts';
import {
  MIRROR,
  type Mirror,
  type MirrorFolderName,
  type MirrorSettings,
  parseRecordName,
} from './mirror.ts';
import { pullFromMirror } from './pull-mirror.ts';
import { readUnseenCopies } from './read-records.ts';

async function lists(mirror: Mirror, docket: string, folder: MirrorFolderName, id: string): Promise<boolean> {
  for await (const page of mirror.list(docket, folder, id)) {
    if (page.objects().some(({ name }) => parseRecordName(name)?.id === id)) return true;
  }
  return false;
}

/** The mirror files each item under the docket that the item's record names. */
async function locate(
  mirror: Mirror,
  id: string,
  candidates: readonly string[],
): Promise<SelectedDocket | undefined> {
  for (const docket of candidates) {
    if (await lists(mirror, docket, 'comments', id)) return { id: docket, comments: [id] };
    if (await lists(mirror, docket, 'documents', id)) return { id: docket };
  }
  return undefined;
}

const storeOf = (mirror: Mirror): ObjectStore => ({
  readUnseenCopies: (update) => readUnseenCopies(mirror, update),
  async fetchFile(docket, object, path, declared) {
    const staged = await mirror.read(docket, object, (chunks) => stage(path, chunks));
    if (staged.size === object.size && !isBlockPage(staged, declared)) {
      return { staged, source: MIRROR, etag: mirror.isRemote ? object.version : undefined };
    }
    discard(staged);
    if (staged.size === object.size) return undefined;
    throw new SourceFault('The mirror sent a file of another size than it listed.');
  },
});

export function openMirror(settings: MirrorSettings, context: PullContext): SourceClient {
  const mirror =
    'folder' in settings
      ? new FolderMirror(settings.folder, context.request.signal)
      : new BucketMirror(context.connect({ name: 'The mirror', url: settings.url }, 'mirror'));
  return {
    pull: (dockets) => pullFromMirror(mirror, dockets, context.request.signal),
    locate: (id, candidates) => locate(mirror, id, candidates),
    store: storeOf(mirror),
  };
}
