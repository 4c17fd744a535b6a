// The orders of review that serve learning: what would teach the most, and the blind sample.

import { doubtOf } from '../../../rules/learn/judge.ts';
import type { Learned } from '../../../rules/learn/learn.ts';
import { suggestedTextOf } from '../../../rules/suggest/comment-suggester.ts';
import { PipelineError } from '../../errors.ts';
import { plainCommentOf } from '../../query/excerpts/stores.ts';
import { pickedById } from '../../query/learning/gather.ts';
import { sampleIn } from '../../query/learning/sample.ts';
import { leadOf } from '../../query/review/work.ts';
import { openIndexReader } from '../../stores/index/open.ts';
import type { Context } from '../../workspace/context.ts';
import { readLearned } from '../../workspace/formats/learned-file.ts';
import type { Candidate } from './orders.ts';

// Judging every comment of a large docket would keep a person waiting, and the best of this many is nearly as good.
const MOST_JUDGED = 500;
const MOST_CHARACTERS_PER_CALL = 1_000_000;

const doubtsUnder = new WeakMap<Learned, Map<string, number>>();
const keyOf = ({ docket, id }: Omit<Candidate, 'isUnread'>): string => `${docket}/${id}`;

const sampledKeys = async (context: Context): Promise<Set<string>> =>
  new Set(
    (await sampleIn(context)).map(({ comment: { item } }) =>
      keyOf({ docket: item.docket, id: leadOf(item).id }),
    ),
  );

/** Returns the doubt about each text that has been judged, in this call or an earlier one. */
async function judge(
  context: Context,
  learned: Learned,
  texts: readonly Candidate[],
): Promise<Map<string, number>> {
  const doubts = doubtsUnder.get(learned) ?? doubtsUnder.set(learned, new Map()).get(learned)!;
  const index = await openIndexReader(context);
  try {
    let characters = 0;
    for (const text of texts.filter((one) => !doubts.has(keyOf(one)))) {
      const plain = await plainCommentOf(index, text.docket, text.id);
      doubts.set(keyOf(text), plain ? doubtOf(learned, suggestedTextOf(plain)) : 0);
      if ((characters += plain?.text.length ?? 0) > MOST_CHARACTERS_PER_CALL) break;
    }
    return doubts;
  } finally {
    await index.close();
  }
}

/** Before anything is learned, a random order teaches the most. The blind sample teaches nothing, and comes last. */
export async function teachingFirst(context: Context, texts: readonly Candidate[]): Promise<Candidate[]> {
  const [learned, drawn] = [readLearned(context.layout), await sampledKeys(context)];
  const mixed = pickedById(texts, texts.length);
  const blind = mixed.filter((text) => drawn.has(keyOf(text)));
  const open = mixed.filter((text) => !drawn.has(keyOf(text)));
  if (!learned) return [...open, ...blind];
  const unread = open.filter(({ isUnread }) => isUnread);
  // The learner is unsure of much in an unrelated docket, which says nothing of what it could teach.
  const onSubject = unread.filter(({ docket }) => learned.dockets.includes(docket));
  const doubts = await judge(
    context,
    learned,
    (onSubject.length > 0 ? onSubject : unread).slice(0, MOST_JUDGED),
  );
  // A text that was read and never judged comes first, so that the next after it is the most doubtful.
  const ranked = open
    .map((text) => ({ text, doubt: doubts.get(keyOf(text)) ?? (text.isUnread ? -1 : 2) }))
    .sort((a, b) => b.doubt - a.doubt);
  return [...ranked.map(({ text }) => text), ...blind];
}

export async function sampleOnly(context: Context, texts: readonly Candidate[]): Promise<Candidate[]> {
  const drawn = await sampledKeys(context);
  if (drawn.size === 0)
    throw new PipelineError(
      'no-sample',
      'No blind sample has been drawn.',
      'Draw one: pipeline review --sample 100',
    );
  return texts.filter((text) => drawn.has(keyOf(text)));
}
