// Checks the disk for supplied comments and files that the user deleted, changed or restored, or that are still to be
// fetched. It stats only the files of shards that the build's own scan does not show to be as they were last audited.

import { NameSet } from '../../../cache/name-set.ts';
import { shardOf } from '../../../cache/shard.ts';
import type { SourceGap } from '../../workspace/formats/docket-file.ts';
import { roleInCommentFolder } from '../../workspace/paths/file-roles.ts';
import { COMMENT_FILE } from '../../workspace/paths/layout.ts';
import { yieldToEventLoop } from '../contract/in-parallel.ts';
import type { ShardAudit } from '../save/audited-shards.ts';
import { isDue } from '../save/gap-list.ts';
import { stampOf } from '../save/staging.ts';
import { CommentUpdate } from '../update/comment-update.ts';
import type { DocketPull } from '../update/docket-pull.ts';

const CONCURRENCY = 8;

interface Checked {
  readonly needsUpdate: boolean;
  readonly wantsFiles?: boolean;
  /** Whether the scan watches every file of the comment. It passes over a name such as `letter.tmp`. */
  readonly isScanned?: boolean;
}

/** A file that the downloads host has denied is not asked for again until its gap says so. */
function hasDownloadDue({ gaps, context }: DocketPull, id: string, wanted: number): boolean {
  const isPutOff = ({ topic, retry }: SourceGap): boolean => topic === 'file' && !isDue(retry);
  return wanted > 0 && context.downloads !== undefined && gaps.of(id).filter(isPutOff).length < wanted;
}

function check(docket: DocketPull, id: string): Checked {
  const { ledger, request, startedMs } = docket.context;
  const [json, wanted = 0, visitedMs, checksum] = ledger.lastUpdate(docket.id, id) ?? [];
  const stamps = JSON.parse(json ?? '{}') as Record<string, string>;
  if (checksum === null || !stamps[COMMENT_FILE]) return { needsUpdate: true };
  if (visitedMs === startedMs) return { needsUpdate: false };
  if (request.force || hasDownloadDue(docket, id, wanted)) return { needsUpdate: true };
  const folder = request.layout.commentFolder(docket.id, id);
  return {
    needsUpdate: Object.entries(stamps).some(([name, stamp]) => stampOf(`${folder}/${name}`) !== stamp),
    wantsFiles: wanted > 0,
    isScanned: Object.keys(stamps).every((name) => roleInCommentFolder(name) === 'source'),
  };
}

/** Each comment that is returned counts as listed, so a deleted one is a gap even if the pull stops early. */
export async function findSuspects(docket: DocketPull): Promise<NameSet> {
  const { ledger, request } = docket.context;
  const ids = new NameSet();
  if (!docket.hadSuppliedIds) return ids;
  const suspect = (id: string): void => {
    ids.add(id);
    docket.noteListed(id);
  };

  const survey = docket.only || request.force ? undefined : await request.survey?.(docket.id);
  const digests = survey?.digests;
  const earlier = ledger.audits.of(docket.id);
  // An audit still stands if the scan gives its shard the digest that it had then.
  const standing = new Map([...earlier].filter(([shard, { digest }]) => digest === digests?.get(shard)));
  for (const id of [...standing.values()].flatMap(({ wanting }) => wanting)) {
    docket.wantsFiles = true;
    const [, wanted = 0] = ledger.lastUpdate(docket.id, id) ?? [];
    if (hasDownloadDue(docket, id, wanted)) suspect(id);
  }
  if (standing.size > 0 && standing.size === earlier.size) return ids;

  const audits = new Map<number, ShardAudit>(standing);
  for await (const id of docket.suppliedIds.ids()) {
    const shard = shardOf(id);
    if (standing.has(shard) || docket.only?.has(id) === false) continue;
    await yieldToEventLoop(request.signal);
    const { needsUpdate, wantsFiles = false, isScanned } = check(docket, id);
    const audit = audits.get(shard) ?? { digest: digests?.get(shard) ?? null, wanting: [] };
    audits.set(shard, audit);
    if (needsUpdate) suspect(id);
    if (audit.digest && (needsUpdate || !isScanned || !survey?.covers(id))) audit.digest = null;
    if (wantsFiles) audit.wanting.push(id);
    docket.wantsFiles ||= wantsFiles;
  }
  if (digests) ledger.audits.replace(docket.id, audits);
  return ids;
}

export async function updateSuspects(docket: DocketPull, unchecked: NameSet): Promise<void> {
  await docket.eachComment(unchecked, { concurrency: CONCURRENCY }, async (id) => {
    // A source may have updated the comment since it was found.
    if (!check(docket, id).needsUpdate) return unchecked.delete(id);
    const update = new CommentUpdate(docket, id);
    docket.hasLosses ||= update.needsEveryCopy;
    // A failure of the store must not keep the other sources from restoring the comment.
    const copies = await docket.context.store?.readUnseenCopies(update).catch((error: unknown) => {
      docket.fail(error, id);
    });
    try {
      if (await update.apply(copies ?? [])) unchecked.delete(id);
    } finally {
      update.reportIfLost();
    }
  });
  docket.isAudited = !docket.only && unchecked.size === 0;
}
