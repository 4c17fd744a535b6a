// After a build, puts excerpts back on their words, and erases those of withdrawn comments.

import { closingAfter } from '../../build/session/closing.ts';
import type { WritingSession } from '../../build/session/session.ts';
import { counted } from '../../figures.ts';
import { Placer } from '../../query/excerpts/placer.ts';
import { stampOf } from '../../query/excerpts/stores.ts';
import { ExcerptSnapshot } from '../../stores/bib/excerpts/excerpt-snapshot.ts';
import { GroupReader } from '../../stores/groups/read-groups.ts';
import { openIndexReader } from '../../stores/index/open.ts';
import type { Context } from '../../workspace/context.ts';

/** An edit made meanwhile calls for another round. If edits keep coming, readers place the last ones themselves. */
const MOST_ROUNDS = 3;

export async function placeExcerpts(
  context: Context,
  { bib }: WritingSession,
  notice: (message: string) => void,
): Promise<void> {
  const { layout } = context;
  let lost = 0;
  const placeOnce = (): Promise<boolean> =>
    closingAfter(async (defer) => {
      const index = await openIndexReader(context);
      defer(() => index.close());
      const groups = new GroupReader(layout);
      defer(() => groups.close());
      const stored = new ExcerptSnapshot(layout);
      defer(() => stored.close());
      const [placing, stamp] = [stored.placing(), await stampOf({ layout, index, groups })];
      if (!placing || placing.stamp === stamp) return true;
      const placements = await new Placer({ layout, index, groups }, stamp, stored).refresh();
      lost += placements.excerpts.filter(
        ({ key, kind, state }) =>
          kind === 'coded' && state === 'lost' && stored.withKey(key)!.state === 'placed',
      ).length;
      return bib.savePlacements(placements, { ...placing, stamp });
    });
  for (let round = 1; !(await placeOnce()) && round < MOST_ROUNDS;) round++;
  bib.eraseWithdrawnWords();
  if (lost > 0)
    notice(
      `The words of ${counted(lost, 'excerpt')} can no longer be found. To list what is lost, run: pipeline topics`,
    );
}
