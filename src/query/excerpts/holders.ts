// Finds the members of a form letter that hold a passage. `findQuote` decides, and the rest only spares it work.

import { wordsOf } from '../../../rules/language/words.ts';
import { findQuote } from '../../../rules/topics/find-quote.ts';
import { lettersOf } from '../../../rules/topics/words.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { commentOf } from '../../stores/index/tables/schema.ts';
import { distinctAmong, type GroupRoster, type Member } from './group-roster.ts';
import { areInMemory, eachText, type MemberText } from './member-texts.ts';
import { plainCommentOf, type TextStores } from './stores.ts';

/** Reading this many comments takes about as long as one search of the index. */
const FEW = 30;
const LONGEST_PATTERN_CHARACTERS = 8000;
const PHRASE_WORDS = 6;

const BEFORE = String.raw`(?<![^\s\0]|-\s)`;
const AFTER = String.raw`(?=[.,;:!?]*(?:[\s\0]|$))`;
const [STARTS_HERE, ENDS_HERE] = [new RegExp(BEFORE, 'y'), new RegExp(AFTER, 'y')];

/** `findQuote` also tries a quote without these marks, which its letters would not show. */
const MARKUP = /\[struck: |\[\^|~~/;

/** Most members have the passage letter for letter, or lack its words. For any other, the test returns undefined. */
function quickTestOf(passage: string): (member: MemberText) => boolean | undefined {
  const words = passage.split(/\s+/).map((word) => word.replaceAll(/[\\^$.*+?()[\]{}|]/g, '\\$&'));
  const isShort = passage.length <= LONGEST_PATTERN_CHARACTERS;
  const pattern = isShort ? new RegExp(BEFORE + words.join(String.raw`\s+`) + AFTER) : undefined;
  const letters = MARKUP.test(passage) ? '' : lettersOf(passage);
  return (member) => {
    const { text } = member;
    const at = text.indexOf(passage);
    STARTS_HERE.lastIndex = at;
    ENDS_HERE.lastIndex = at + passage.length;
    if (at >= 0 && STARTS_HERE.test(text) && ENDS_HERE.test(text)) return true;
    // The pattern is slow, and is needed only where the white space differs.
    return member.mayHave(letters) && (pattern?.test(text) || undefined);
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
  const test = quickTestOf(passage);
  // The index is quick to find the few members with a rare passage, and slow to list all those with a common one.
  async function isRare(): Promise<boolean> {
    let holders = 0;
    await eachText(
      stores,
      roster,
      members.slice(0, FEW),
      (_, text) => (holders += Number(test(text) === true)),
    );
    return holders <= FEW / 2;
  }
  const asksIndex = members.length > FEW && !areInMemory(stores, roster, members) && (await isRare());
  const candidates = asksIndex ? await likelyHolders(stores.index, members, passage) : members;

  const [lacking, unsure] = [new Set<Member>(), [] as Member[]];
  await eachText(stores, roster, candidates, (member, text) => {
    const holds = test(text);
    if (holds === undefined) unsure.push(member);
    else if (!holds) lacking.add(member);
  });
  for (const member of unsure) {
    const text = await plainCommentOf(stores.index, roster.docket, member.comment);
    if (!text || findQuote(text, passage).length === 0) lacking.add(member);
  }
  return candidates.filter((member) => !lacking.has(member));
}

/** Returns the members that hold every part. Of exact copies, only one is read. */
export async function holdersAmong(
  stores: TextStores,
  roster: GroupRoster,
  members: readonly Member[],
  parts: readonly string[],
): Promise<readonly Member[]> {
  const distinct = members === roster.list ? roster.distinct : distinctAmong(members);
  const read = members.length > FEW ? distinct : members;
  let holders = read;
  for (const part of parts) holders = await holdersOfPart(stores, roster, holders, part);
  if (holders.length === read.length) return members;
  if (read === members) return holders;
  const held = new Set(holders.map(({ wording }) => wording));
  return members.filter(({ wording }) => held.has(wording));
}
