// Tries the mirror: lists one docket's comments, and reads one of them.

import { type Finding, warning, works } from '../../finding.ts';
import { readBody } from '../../services/http/service.ts';
import { type CheckContext, KNOWN } from '../contract/check-context.ts';
import { parseJson } from '../contract/json-fields.ts';
import { BucketMirror } from './bucket-mirror.ts';
import { FolderMirror } from './folder-mirror.ts';
import { type Mirror, type MirrorSettings, parseRecordName } from './mirror.ts';

async function readOneComment(mirror: Mirror, docket: string, place: string): Promise<Finding> {
  for await (const page of mirror.list(docket, 'comments', '')) {
    const object = page.objects().find(({ name }) => parseRecordName(name)?.isTombstone === false);
    if (!object) continue;
    if (parseJson(await mirror.read(docket, object, readBody)) !== undefined)
      return works(`Read a comment of ${docket} from ${place}.`);
    return warning(
      `A comment of ${docket} from ${place} is not JSON.`,
      'Check that nothing on your network answers in its place.',
    );
  }
  return warning(
    `There are no comments of ${docket} in ${place}.`,
    'If there should be, check PIPELINE_MIRROR, or sources.mirror in the config.',
  );
}

export async function checkMirror(settings: MirrorSettings, context: CheckContext): Promise<Finding> {
  const { docket, signal } = context;
  if ('url' in settings) {
    const service = context.connect({ name: 'The mirror', url: settings.url });
    return readOneComment(new BucketMirror(service), docket ?? KNOWN.docket, service.origin);
  }
  const mirror = new FolderMirror(settings.folder, signal);
  return docket ? readOneComment(mirror, docket, settings.folder) : works(`Found ${settings.folder}.`);
}
