// Keeps withdrawn comments out of the learned file. A build loads nothing for it while the file and the index are unchanged.

import { statSync } from 'node:fs';
import type { BuildReport } from '../../build/reports/build-report.ts';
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

/** Returns true if the file has changed. The suggestions must then be derived again. */
export async function reviewLearned(
  context: Context,
  session: Session,
  report: BuildReport,
  sawWithdrawal: boolean,
): Promise<boolean> {
  const { layout } = context;
  const { log, topics } = session;
  if (!uncheckedState(layout, session)) return false;
  const [{ unlearnWithdrawn }, { isLearnedDamaged }, { RELEARN }] = await Promise.all([
    import('../learning/unlearn.ts'),
    import('../../workspace/formats/learned-file.ts'),
    import('../../../rules/learn/stored.ts'),
  ]);
  const message = await unlearnWithdrawn(context, sawWithdrawal);
  // A damaged file gets no stamp, so every build reports it.
  if (isLearnedDamaged(layout)) {
    report.noteFailure({
      message: `data/learned.json is damaged, so nothing is suggested from it. ${RELEARN}`,
    });
    return false;
  }
  const state = uncheckedState(layout, session);
  if (state) log.atomically(() => log.saveStamp(CHECKED_STAMP, state));
  if (!message) return false;
  report.notice(message);
  topics.rereadLearned();
  return true;
}
