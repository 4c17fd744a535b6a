// Proves that sources are the sealed ones, and that every output and row is what was built. Changes nothing.

import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Lockfile } from '../build/seals/lockfile.ts';
import { ruleSetIn } from '../build/session/rule-list.ts';
import { reading } from '../build/session/session.ts';
import { checkCollection } from '../build/verify/check-collection.ts';
import { checkDatabases } from '../build/verify/check-databases.ts';
import { checkDocket } from '../build/verify/check-docket.ts';
import type { Problem } from '../build/verify/problem.ts';
import { rebuildDocket, type Rebuilding } from '../build/verify/rebuild.ts';
import type { Context } from '../workspace/context.ts';
import {
  checkDocketsAreReachable,
  describeBrokenLink,
  isBrokenLink,
} from '../workspace/paths/broken-links.ts';
import { Layout } from '../workspace/paths/layout.ts';
import type { SelectedDocket } from '../workspace/targets/selection.ts';
import { selectHeld } from '../workspace/targets/targets.ts';

export interface VerifyProgress {
  readonly stage: 'checking' | 'rebuilding';
  readonly docket: string;
  readonly done: number;
  readonly total: number;
}

export interface VerifyOptions {
  readonly targets?: readonly string[];
  /** Also derives everything afresh in a temporary folder, and compares. */
  readonly rebuild?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: VerifyProgress) => void;
}

export interface Verification {
  readonly ok: boolean;
  readonly dockets: readonly string[];
  readonly problems: readonly Problem[];
}

async function rebuildInScratch(
  rebuilding: Omit<Rebuilding, 'scratch'>,
  docket: SelectedDocket,
): Promise<Problem[]> {
  const scratch = new Layout(mkdtempSync(join(tmpdir(), 'pipeline-verify-')));
  try {
    return await rebuildDocket({ ...rebuilding, scratch }, docket);
  } finally {
    rmSync(scratch.root, { recursive: true, force: true });
  }
}

export async function verify(context: Context, options: VerifyOptions = {}): Promise<Verification> {
  const { targets = [], rebuild = false, signal = new AbortController().signal } = options;
  const { layout } = context;
  checkDocketsAreReachable(layout);
  const lock = await Lockfile.read(layout);
  const selection = lock.withLockedDockets(selectHeld(context, targets), targets);
  const dockets = selection.map(({ id }) => id);
  const damaged = checkDatabases(layout);
  if (damaged.length > 0) return { ok: false, dockets, problems: damaged };
  const progress =
    (stage: VerifyProgress['stage'], docket: string) =>
    (done: number, total: number): void => {
      if (stage === 'checking') signal.throwIfAborted();
      options.onProgress?.({ stage, docket, done, total });
    };

  return reading(context, ruleSetIn(context), async (session) => {
    // Keep only the first problem for each file, because the earlier checks are the more informative.
    const problems = new Map<string, Problem>();
    const note = (docket: string, found: readonly Problem[]): void => {
      for (const problem of found) {
        const place = JSON.stringify([docket, problem.id, problem.file]);
        if (!problems.has(place)) problems.set(place, problem);
      }
    };
    const checking = { layout, session, lock };
    for (const docket of selection) {
      const folder = layout.docketFolder(docket.id);
      if (isBrokenLink(folder)) {
        note(docket.id, [{ id: docket.id, file: null, problem: describeBrokenLink(layout, folder) }]);
        continue;
      }
      note(docket.id, await checkDocket(checking, docket, progress('checking', docket.id)));
      const onProgress = progress('rebuilding', docket.id);
      if (rebuild) note(docket.id, await rebuildInScratch({ context, session, signal, onProgress }, docket));
    }
    for (const tree of session.collections.treesFor(selection, targets.length === 0))
      note(tree, await checkCollection(checking, tree, progress('checking', tree)));
    return { ok: problems.size === 0, dockets, problems: [...problems.values()] };
  });
}
