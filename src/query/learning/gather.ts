// Reads people's coding as examples to learn from, always in the same order.

import { hashOfText, scramble } from '../../../rules/groups/phrases.ts';
import { type Decision, Examples } from '../../../rules/learn/examples.ts';
import type { StoredLearning } from '../../../rules/learn/stored.ts';
import { commentTextOf, type PlainComment } from '../../../rules/topics/comment-text.ts';
import { findQuote } from '../../../rules/topics/find-quote.ts';
import type { StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { groupKeyOf } from './copies.ts';
import { isDecision, type WorkedOn } from './worked-on.ts';

export interface Gathered extends Pick<StoredLearning, 'taught'> {
  readonly examples: Examples;
  /** How many comments of each docket have an excerpt. */
  readonly codedIn: ReadonlyMap<string, number>;
}

// More comments that say "none of these topics" add time, and little else.
const MOST_UNCODED_COMMENTS = 5000;
const MOST_READ_PER_GROUP = 50;

/** Returns up to `count` items as if at random, and always the same ones. */
export const pickedById = <Item extends { readonly id: string }>(
  items: readonly Item[],
  count: number,
): Item[] =>
  items
    .map((item) => ({ item, key: scramble(hashOfText(item.id)) }))
    .sort((a, b) => a.key - b.key)
    .slice(0, count)
    .map(({ item }) => item);

const decisionOf = (
  { topic, position, kind }: StoredExcerpt,
  { start, end }: Pick<Decision, 'start' | 'end'>,
): Decision => ({ topic, position, isRejection: kind === 'rejected', start, end });

/** A passage that was coded on another copy of the form letter is not uncoded here. */
function sharedDecisionsIn(text: PlainComment, { shared }: WorkedOn): Decision[] {
  const coded = shared().filter(({ kind }) => kind === 'coded');
  const distinct = new Map(coded.map((one) => [`${one.shared} ${one.topic} ${one.position}`, one]));
  return [...distinct.values()].flatMap((excerpt) => {
    const place = excerpt.anchor
      ? findQuote(text, excerpt.anchor.exact)[0]
      : { start: 0, end: text.text.length };
    return place ? [decisionOf(excerpt, place)] : [];
  });
}

export async function gather(
  index: IndexReader,
  all: readonly WorkedOn[],
  signal?: AbortSignal,
): Promise<Gathered> {
  const uncoded = all.filter(({ own }) => !own.some(isDecision)).map(({ comment }) => comment);
  const picked = new Set(pickedById(uncoded, MOST_UNCODED_COMMENTS));
  const examples = new Examples();
  const taught: Record<string, Record<string, string | null>> = {};
  const [codedIn, readInGroup] = [new Map<string, number>(), new Map<string, number>()];
  const countIn = (counts: Map<string, number>, key: string): number =>
    counts.set(key, (counts.get(key) ?? 0) + 1).get(key)!;

  for (const worked of all) {
    signal?.throwIfAborted();
    const { comment } = worked;
    const [{ docket }, group] = [comment.item, groupKeyOf(comment)];
    const own = worked.own.filter(isDecision);
    const placed = own.filter(({ state }) => state === 'placed');
    // The words of a lost excerpt may still be there in another form, so the rest is not known to be uncoded.
    const isRead =
      worked.isRead &&
      placed.length === own.length &&
      (own.length > 0 || picked.has(comment)) &&
      (!group || countIn(readInGroup, group) <= MOST_READ_PER_GROUP);
    const rows = (isRead || placed.length > 0) && (await index.rowsOf({ docket, comment: comment.id }));
    if (!rows || !rows.comment) continue;
    const text = commentTextOf(rows);
    const decisions = placed.map((excerpt) =>
      decisionOf(excerpt, { start: excerpt.start!, end: excerpt.end! }),
    );
    if (isRead) decisions.push(...sharedDecisionsIn(text, worked));
    examples.add({ text, decisions, isRead, group });
    (taught[docket] ??= {})[comment.id] = rows.comment.posted;
    if (placed.some(({ kind }) => kind === 'coded')) countIn(codedIn, docket);
  }
  return { examples, taught, codedIn };
}
