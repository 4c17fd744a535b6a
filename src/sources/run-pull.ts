// Runs a pull.

import { PipelineError } from '../errors.ts';
import type { PullRequest, PullResult } from './contract.ts';
import { pullFromMirror } from './mirror/pull-mirror.ts';
import { canonicalId, looksPublished } from './names.ts';
import type { PullPlan } from './pull.ts';
import { locateInMirror } from './resolve.ts';
import { Session } from './session.ts';
import { audit } from './store/audit.ts';
import { DocketPull } from './store/docket-pull.ts';
import { mergeSelections } from './targets.ts';

export async function runPull(request: PullRequest, plan: PullPlan): Promise<PullResult> {
  const session = new Session(request, plan.settings);
  const { mirror } = session;
  try {
    const found = [...plan.held];
    const unknown: string[] = [];
    for (const { kind, name } of plan.sought) {
      const id = canonicalId(name);
      const item = !looksPublished(id)
        ? undefined
        : kind === 'docket' || kind === 'bare'
          ? { id }
          : mirror && (await locateInMirror(mirror, id, plan.holdings.folders));
      if (item) found.push(item);
      else unknown.push(id);
    }
    const selection = mergeSelections(found);
    const dockets = selection.map((selected) => new DocketPull(session, selected));
    for (const docket of dockets) {
      if (mirror && looksPublished(docket.id)) await docket.attempt(() => pullFromMirror(mirror, docket));
      await docket.attempt(audit);
      if (!docket.known) unknown.push(docket.id);
    }
    await session.flusher.finish();
    for (const docket of dockets) docket.save({ flushed: true });
    const known = selection.filter((_, index) => dockets[index]?.known);
    for (const id of unknown) {
      const error = new PipelineError('unknown-docket', `No source has ${id}.`, 'Check the id.');
      if (known.length === 0) throw error;
      session.faults.add(error.message);
    }
    return {
      selection: known,
      requests: session.requests,
      faults: session.faults.messages(),
      cutShort: session.budget.cutShort,
    };
  } finally {
    session.disconnect();
    session.ledger.close();
  }
}
