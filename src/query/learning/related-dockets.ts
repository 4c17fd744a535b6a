// Finds the dockets that are on the subject of the coding. A few dozen comments tell that far better than one can.

import { isOnSubject } from '../../../rules/learn/judge.ts';
import type { Learned } from '../../../rules/learn/learn.ts';
import { suggestedTextOf } from '../../../rules/suggest/comment-suggester.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { isDocketTree } from '../../workspace/paths/trees.ts';
import { plainCommentOf } from '../excerpts/stores.ts';
import { pickedById } from './gather.ts';

// A stray excerpt does not put its docket on the subject.
const FEWEST_CODED = 10;
const COMMENTS_TRIED = 40;
// Of a related docket's comments about 85% pass the test, and of an unrelated docket's under 10%.
const SHARE_ON_SUBJECT = 0.4;

async function seemsOnSubject(index: IndexReader, learned: Learned, docket: string): Promise<boolean> {
  let picked: { id: string }[] = [];
  for await (const batch of index.summariesIn(docket))
    picked = pickedById([...picked, ...batch.map(({ comment }) => ({ id: comment }))], COMMENTS_TRIED);
  const answers: boolean[] = [];
  for (const { id } of picked) {
    const text = await plainCommentOf(index, docket, id);
    if (text) answers.push(isOnSubject(learned, suggestedTextOf(text)));
  }
  return answers.filter(Boolean).length > SHARE_ON_SUBJECT * answers.length;
}

/** `codedIn` says how many comments of each docket have an excerpt. */
export async function docketsOnSubject(
  index: IndexReader,
  learned: Learned,
  codedIn: ReadonlyMap<string, number>,
): Promise<string[]> {
  const enough = Math.max(1, Math.min(FEWEST_CODED, Math.max(...codedIn.values())));
  const dockets: string[] = [];
  for (const docket of (await index.dockets()).filter(isDocketTree))
    if ((codedIn.get(docket) ?? 0) >= enough || (await seemsOnSubject(index, learned, docket)))
      dockets.push(docket);
  return dockets.toSorted();
}
