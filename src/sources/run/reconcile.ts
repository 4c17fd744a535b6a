// Makes `supplied.txt` and the ledger agree with the comment folders, after something other than a pull has
// changed a docket's folder. A restored backup may hold fewer comments than either of them names, or more.

import { NameSet } from '../../../cache/name-set.ts';
import { PipelineError } from '../../errors.ts';
import { isSystemError } from '../../services/http/fault.ts';
import { isSafeId } from '../../workspace/paths/ids.ts';
import { commentFoldersIn } from '../../workspace/paths/listing.ts';
import { isFolder } from '../../workspace/targets/targets.ts';
import { yieldToEventLoop } from '../contract/in-parallel.ts';
import { NOTES } from '../save/ledger.ts';
import { CommentUpdate } from '../update/comment-update.ts';
import type { DocketPull } from '../update/docket-pull.ts';

/** Adds to `supplied.txt` each comment whose record a source wrote. Returns all the ids that the file then has. */
async function completeSuppliedIds(docket: DocketPull): Promise<NameSet> {
  const { request, flusher } = docket.context;
  const supplied = new NameSet();
  for await (const id of docket.suppliedIds.ids()) supplied.add(id);
  for (const id of commentFoldersIn(request.layout, docket.id)) {
    if (supplied.has(id) || !isSafeId(id)) continue;
    await yieldToEventLoop(request.signal);
    if (!isSupplied(docket, id)) continue;
    docket.suppliedIds.add(id);
    flusher.add(docket.suppliedIds.path);
    supplied.add(id);
  }
  return supplied;
}

/** The build reports a record that cannot be read. */
function isSupplied(docket: DocketPull, id: string): boolean {
  try {
    return new CommentUpdate(docket, id).held !== undefined;
  } catch (error) {
    if (isSystemError(error) || error instanceof PipelineError) return false;
    throw error;
  }
}

function forgetUnsupplied(docket: DocketPull, supplied: NameSet): void {
  const { ledger } = docket.context;
  const gone = new NameSet();
  for (const id of ledger.heldIds(docket.id)) if (!supplied.has(id)) gone.add(id);
  for (const id of gone) {
    ledger.forgetComment(docket.id, id);
    docket.noteListed(id);
  }
  if (gone.size > 0) docket.noteReplacedFiles();
}

export async function reconcile(docket: DocketPull): Promise<void> {
  const { id, suppliedIds, context } = docket;
  const isNew = !isFolder(context.request.layout.docketFolder(id));
  // A docket that no source has supplied is the user's own, and may be large.
  if (!isNew && !docket.hadSuppliedIds && !docket.state.lastPullAt) return;
  if (!isNew && context.ledger.note(id, NOTES.folder) !== suppliedIds.stamp()) {
    context.ledger.audits.forget(id);
    forgetUnsupplied(docket, await completeSuppliedIds(docket));
    docket.hadSuppliedIds = suppliedIds.exists();
  }
  docket.afterSaving(() => context.ledger.setNote(id, NOTES.folder, suppliedIds.stamp()));
}
