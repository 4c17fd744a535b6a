// Finds the members of a form letter that hold a passage. `findQuote` decides, and the rest only spares it work.

import { wordsOf } from '../../../rules/language/words.ts';
import { findQuote } from '../../../rules/topics/find-quote.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { commentOf } from '../../stores/index/tables/schema.ts';
import { distinctAmong, eachText, type GroupRoster, type Member } from './group-roster.ts';
import { plainCommentOf, type TextStores } from './stores.ts';

/** Reading this many comments takes about as long as one search of the index. */
const FEW = 30;
const LONGEST_PATTERN_CHARACTERS = 8000;
const PHRASE_WORDS = 6;

const BEFORE = String.raw`(?<![^\s\0]|-\s)`;
const AFTER = String.raw`(?=[.,;:!?]*(?:[\s\0]|$))`;
const [STARTS_HERE, ENDS_HERE] = [new RegExp(BEFORE, 'y'), new RegExp(AFTER, 'y')];

/** Tests for the passage letter for letter, between whole words. Most members hold it in that way. */
function literalTestOf(passage: string): (text: string) => boolean {
  const words = passage.split(/\s+/).map((word) => word.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const pattern = new RegExp(BEFORE + words.join(String.raw`\s+`) + AFTER);
  return (text) => {
    // A plain search is much quicker than the pattern, which is needed only where the white space differs.
    const at = text.indexOf(passage);
    [STARTS_HERE.lastIndex, ENDS_HERE.lastIndex] = [at, at + passage.length];
    return (at >= 0 && STARTS_HERE.test(text) && ENDS_HERE.test(text)) || pattern.test(text);
  };
}

/**
 * Keeps the members that have the passage's first words or its last. The index takes a word that was broken at a
 * line's end for two, so a member is missed if it has such a break in both.
 */
async function likelyHolders(
  index: IndexReader,
  members: readonly Member[],
  passage: string,
): Promise<Member[]> {
  const all = wordsOf(passage);
  const size = Math.min(PHRASE_WORDS, Math.ceil(all.length / 2));
  const found = index.setOf();
  for (const words of [all.slice(0, size), all.slice(-size)]) {
    const { passages } = await index.postingsOf({ words, prefix: false, typed: words.join(' ') });
    for (const id of passages) found.add(commentOf(id));
  }
  return members.filter(({ id }) => found.has(id));
}

async function holdersOfPart(
  stores: TextStores,
  roster: GroupRoster,
  members: readonly Member[],
  passage: string,
): Promise<Member[]> {
  const [{ index }, { docket }] = [stores, roster];
  const isIn = passage.length <= LONGEST_PATTERN_CHARACTERS ? literalTestOf(passage) : undefined;
  async function literally(some: readonly Member[]): Promise<Set<number>> {
    const found = new Set<number>();
    if (isIn) await eachText(stores, roster, some, (id, text) => isIn(text) && found.add(id));
    return found;
  }
  const narrowed = async (some: readonly Member[]): Promise<readonly Member[]> =>
    some.length > FEW ? likelyHolders(index, some, passage) : some;

  // The index is quick to find the few members with a rare passage, and slow to list all those with a common one.
  const isCommon = members.length <= FEW || (await literally(members.slice(0, FEW))).size > FEW / 2;
  const candidates = isCommon ? members : await narrowed(members);
  const held = await literally(candidates);
  const unsure = candidates.filter(({ id }) => !held.has(id));
  for (const { id, comment } of isCommon ? await narrowed(unsure) : unsure) {
    const text = await plainCommentOf(index, docket, comment);
    if (text && findQuote(text, passage).length > 0) held.add(id);
  }
  return candidates.filter(({ id }) => held.has(id));
}

/** Returns the members that hold every part. Of exact copies, only one is read. */
export async function holdersAmong(
  stores: TextStores,
  roster: GroupRoster,
  members: readonly Member[],
  parts: readonly string[],
): Promise<readonly Member[]> {
  const read = members.length > FEW ? distinctAmong(members) : members;
  let holders = read;
  for (const part of parts) holders = await holdersOfPart(stores, roster, holders, part);
  if (holders.length === read.length) return members;
  if (read === members) return holders;
  const held = new Set(holders.map(({ wording }) => wording));
  return members.filter(({ wording }) => held.has(wording));
}
