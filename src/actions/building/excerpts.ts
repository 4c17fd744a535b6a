// After a build, brings the excerpts up to date. When no store has changed, it reads only their stamps.

import type { WritingSession } from '../../build/session/session.ts';
import { counted } from '../../figures.ts';
import { stampFrom } from '../../query/excerpts/stamp.ts';
import { GROUPS_STORE } from '../../stores/groups/schema.ts';
import { INDEX_STORE } from '../../stores/index/tables/schema.ts';
import type { Context } from '../../workspace/context.ts';

/** Returns what to tell the user, if any excerpt was lost. */
export async function updateExcerpts(
  context: Context,
  { bib, stores }: WritingSession,
): Promise<string | undefined> {
  const placedFor = bib.placing()?.stamp;
  const stampOf = async (store: string): Promise<string> => (await stores.get(store)?.stamp()) ?? '';
  const isCurrent =
    placedFor === undefined ||
    placedFor === stampFrom(context.layout, await stampOf(INDEX_STORE), await stampOf(GROUPS_STORE));
  const lost = isCurrent ? 0 : await (await import('./place-excerpts.ts')).placeExcerpts(context, bib);
  bib.eraseWithdrawnWords();
  if (lost === 0) return undefined;
  return `The words of ${counted(lost, 'excerpt')} can no longer be found. To list what is lost, run: pipeline topics`;
}
