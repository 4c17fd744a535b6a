// Reports what is wrong with the outline as a build starts. A mistake is a failure of the build, but stops nothing.

import { nearest } from '../../../graph/nearest.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import type { BuildReport } from '../../build/reports/build-report.ts';
import type { WritingSession } from '../../build/session/session.ts';
import { misnamedOutlines } from '../../workspace/formats/topics-file.ts';
import { type Layout, TOPICS_FILE } from '../../workspace/paths/layout.ts';
import { docketFoldersIn } from '../../workspace/paths/listing.ts';

function unknownDockets(layout: Layout, { list }: Outline): string[] {
  const held = docketFoldersIn(layout).map((id) => id.toUpperCase());
  const named = new Set(list.flatMap(({ dockets = [] }) => dockets));
  return [...named]
    .filter((id) => !held.includes(id.toUpperCase()))
    .map((id) => {
      const meant = nearest(id, held);
      const hint = meant ? ` Did you mean "${meant}"?` : '';
      return `${TOPICS_FILE} names the docket ${id}, which this workspace does not have.${hint}`;
    });
}

export async function checkOutline(
  layout: Layout,
  { topics }: WritingSession,
  report: BuildReport,
): Promise<void> {
  const inUse = await topics.outline();
  if (!inUse) return misnamedOutlines(layout).forEach((warning) => report.notice(warning));
  const { outline, failure, toKeep } = inUse;
  if (failure) report.noteFailure(failure);
  if (!toKeep) return;
  for (const warning of [...outline.warnings, ...unknownDockets(layout, outline)]) report.notice(warning);
  await topics.keepOutline();
}
