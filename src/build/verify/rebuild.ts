// Derives a docket afresh in a temporary workspace, and compares that with what the real one holds.

import { constants, copyFileSync, existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { build } from '../../../graph/build.ts';
import type { BuildEvent } from '../../../graph/events.ts';
import { heldBack } from '../../../graph/seals.ts';
import { STORES } from '../../stores/store-list.ts';
import type { Context } from '../../workspace/context.ts';
import { DOCKET_FILE, type Layout } from '../../workspace/paths/layout.ts';
import { commentFoldersIn, sourceFilesIn } from '../../workspace/paths/listing.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { failureOf } from '../reports/failures.ts';
import { isFilledBy } from '../session/open-stores.ts';
import { type Session, writing } from '../session/session.ts';
import { type Difference, differences } from './compare.ts';
import { lendResults } from './lend-results.ts';
import { type Problem, worded } from './problem.ts';
import { fileOfStore } from './stored-rows.ts';

export interface Rebuilding {
  readonly context: Context;
  readonly session: Session;
  /** An empty workspace. */
  readonly scratch: Layout;
  readonly signal: AbortSignal;
  readonly onProgress: (done: number, total: number) => void;
}

/** A hard link would change the original's ctime, so this makes a symbolic link, or a copy if Windows refuses that. */
function linkOrCopy(from: string, to: string): void {
  try {
    symlinkSync(from, to);
  } catch {
    copyFileSync(from, to, constants.COPYFILE_FICLONE);
  }
}

function linkSourceFiles(layout: Layout, scratch: Layout, docket: string, comments: readonly string[]): void {
  const docketFile = join(layout.docketFolder(docket), DOCKET_FILE);
  mkdirSync(scratch.docketFolder(docket), { recursive: true });
  if (existsSync(docketFile)) linkOrCopy(docketFile, join(scratch.docketFolder(docket), DOCKET_FILE));
  for (const comment of comments) {
    const [from, to] = [layout.commentFolder(docket, comment), scratch.commentFolder(docket, comment)];
    mkdirSync(to);
    for (const name of sourceFilesIn(from)) linkOrCopy(join(from, name), join(to, name));
  }
}

export async function rebuildDocket(
  rebuilding: Rebuilding,
  { id, comments }: SelectedDocket,
): Promise<Problem[]> {
  const { context, session, scratch, signal, onProgress } = rebuilding;
  const { layout } = context;
  linkSourceFiles(layout, scratch, id, comments ?? commentFoldersIn(layout, id));

  const problems: Problem[] = [];
  const report = (event: BuildEvent): void => {
    if (event.kind === 'branches') onProgress(event.done, event.total);
    if (event.kind !== 'failed' && event.kind !== 'unreadable') return;
    problems.push({
      id: event.ref.branch || id,
      file: null,
      problem: `could not be derived afresh: ${failureOf(event).message}`,
    });
  };

  const jobs = availableParallelism();
  // Unset the Postgres URL, so that the rebuild cannot write to the user's database.
  const environment = { ...context.environment, PIPELINE_POSTGRES_URL: undefined };
  return writing(
    { ...context, layout: scratch, environment },
    session.rules,
    { jobs, warn: () => {}, topics: session.topics },
    async (fresh) => {
      const { postpones, lostIn, problems: lost } = lendResults(session, fresh, id, comments);
      await build(fresh, { trees: [{ tree: id, branches: comments }], jobs, signal, report, postpones });
      signal.throwIfAborted();
      const held = heldBack(session, id).map(({ name }) => name);

      // A difference is expected where a seal holds a rule back, or where a costly step could not be repeated.
      const isExcused = ({ id: name, file }: Difference): boolean => {
        const ref = { tree: id, branch: name === id ? '' : name };
        const steps = [session, fresh].flatMap(({ log }) => log.record(ref)?.steps ?? []);
        const writer = steps.find((step) => step.outputs?.some(([path]) => path === file))?.rule;
        const storeRule = session.rules.ordered.find(
          ({ store }) => store && fileOfStore(store) === file,
        )?.name;
        return session.rules
          .withDependents([...held, ...lostIn(ref.branch)])
          .includes(writer ?? storeRule ?? '');
      };
      const all = await differences(layout, scratch, id, {
        only: comments,
        environment: context.environment,
        kinds: STORES.filter((kind) => isFilledBy(session.rules, kind)),
      });
      const found = all.filter((difference) => !isExcused(difference));
      return [...lost, ...problems, ...worded(found, 'compared with a clean derivation')];
    },
  );
}
