// Lists the comments that people have read or coded, each with what was decided about it.

import type { ExcerptSnapshot } from '../../stores/bib/excerpts/excerpt-snapshot.ts';
import type { StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import type { IndexPlace } from '../../stores/index/open.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { withCodings } from '../excerpts/coding-reader.ts';
import { type Progress, progressIn } from '../review/progress.ts';
import type { WorkComment } from '../review/work.ts';
import { whileSearching } from '../search/matching/searching.ts';

export interface WorkedOn {
  readonly comment: WorkComment;
  /** Someone has read all of its text. */
  readonly isRead: boolean;
  /** The excerpts, rejections and assistants' suggestions that were made on this very comment. */
  readonly own: readonly StoredExcerpt[];
  /** Those that were made on other copies of its form letter, in passages that it has too. */
  readonly shared: () => readonly StoredExcerpt[];
}

export const isDecision = ({ kind }: StoredExcerpt): boolean => kind !== 'suggested';

function listsBy(
  excerpts: readonly StoredExcerpt[],
  column: 'comment' | 'shared',
): Map<string | null, StoredExcerpt[]> {
  const lists = new Map<string | null, StoredExcerpt[]>();
  for (const excerpt of excerpts)
    if (!lists.get(excerpt[column])?.push(excerpt)) lists.set(excerpt[column], [excerpt]);
  return lists;
}

/** Returns the comments in scope in the order of their ids. Of the copies of a text that was read, one stands for the rest. */
function workedOnIn(progress: Progress, stored: ExcerptSnapshot): WorkedOn[] {
  const { docket } = progress.work;
  const excerpts = stored.excerpts({ docket }).filter(({ state }) => state !== 'withdrawn');
  const [byComment, byPassage] = [listsBy(excerpts, 'comment'), listsBy(excerpts, 'shared')];
  const comments = progress.comments().sort((a, b) => (a.id < b.id ? -1 : 1));
  return comments.flatMap((comment) => {
    const { id, item } = comment;
    const own = byComment.get(id) ?? [];
    const isRead = progress.stateOf(comment) !== 'unread';
    const standsForItem = progress.only !== undefined || item.comments[0] === comment;
    if (!own.some(isDecision) && !(isRead && standsForItem)) return [];
    const shared = (): StoredExcerpt[] =>
      (item.group ? stored.passagesHeldBy(docket, item.group, id).sort() : [])
        .flatMap((passage) => byPassage.get(passage) ?? [])
        .filter((excerpt) => excerpt.comment !== id);
    return [{ comment, isRead, own, shared }];
  });
}

/** The list and the index are good only until `work` ends. */
export async function withWorkedOn<T>(
  place: IndexPlace,
  selection: readonly SelectedDocket[],
  work: (worked: readonly WorkedOn[], index: IndexReader) => Promise<T>,
): Promise<T> {
  const dockets = await progressIn(place, selection);
  return whileSearching(place, {}, (readers) =>
    withCodings(readers, ({ held }) =>
      work(
        dockets.flatMap((progress) => workedOnIn(progress, held.stored)),
        readers.index,
      ),
    ),
  );
}
