// Keeps withdrawn comments out of the learned file. A build loads nothing for it while the file and the index are unchanged.

import { statSync } from 'node:fs';
import type { Session } from '../../build/session/session.ts';
import { INDEX_STORE } from '../../stores/index/tables/schema.ts';
import type { Context } from '../../workspace/context.ts';
import type { Layout } from '../../workspace/paths/layout.ts';

// The stamp is saved last, so a build that was stopped after a withdrawal leaves the check to the next.
const CHECKED_STAMP = 'learned file';

/** Returns undefined if there is no file, or if it was checked in this state. */
function uncheckedState(layout: Layout, { log }: Session): string | undefined {
  const stat = statSync(layout.learned, { throwIfNoEntry: false });
  const state = stat && `${stat.size} ${stat.mtimeMs} ${log.stamp(INDEX_STORE)}`;
  return state === log.stamp(CHECKED_STAMP) ? undefined : state;
}

export async function refuseNewerLearned(layout: Layout, session: Session): Promise<void> {
  if (uncheckedState(layout, session))
    (await import('../../workspace/formats/learned-file.ts')).checkLearnedVersion(layout);
}

/** Returns what to tell the user if the file has changed. The suggestions must then be derived again. */
export async function reviewLearned(
  context: Context,
  session: Session,
  sawWithdrawal: boolean,
): Promise<string | undefined> {
  const { log, topics } = session;
  if (!uncheckedState(context.layout, session)) return undefined;
  const message = await (await import('../learning/unlearn.ts')).unlearnWithdrawn(context, sawWithdrawal);
  const state = uncheckedState(context.layout, session);
  if (state) log.atomically(() => log.saveStamp(CHECKED_STAMP, state));
  if (message) topics.rereadLearned();
  return message;
}
