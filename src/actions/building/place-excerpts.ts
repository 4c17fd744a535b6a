// Puts excerpts back on their words after the stores have changed, and takes the words from those that were withdrawn.

import { closingAfter } from '../../build/session/closing.ts';
import { Placer } from '../../query/excerpts/placer.ts';
import { stampOf } from '../../query/excerpts/stores.ts';
import type { BibStore } from '../../stores/bib/bib-store.ts';
import { ExcerptSnapshot } from '../../stores/bib/excerpts/excerpt-snapshot.ts';
import { GroupReader } from '../../stores/groups/read-groups.ts';
import { openIndexReader } from '../../stores/index/open.ts';
import type { Context } from '../../workspace/context.ts';

/** An edit made meanwhile calls for another round. If edits keep coming, readers place the last ones themselves. */
const MOST_ROUNDS = 3;

/** Returns how many excerpts were newly lost. */
export async function placeExcerpts(context: Context, bib: BibStore): Promise<number> {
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
  return lost;
}
