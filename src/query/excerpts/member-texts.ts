// Reads the texts of a group's members, to look for a passage in all of them. A large group's are kept in memory.

import { commentTextOf } from '../../../rules/topics/comment-text.ts';
import { lettersOf } from '../../../rules/topics/words.ts';
import { typedTexts } from '../../stores/index/comment-texts.ts';
import { Kept } from '../../workspace/kept.ts';
import type { GroupRoster, Member } from './group-roster.ts';
import type { TextStores } from './stores.ts';

/** The texts of a smaller group are quick to read again. */
export const LARGE_GROUP = 200;
export const MOST_LARGE_GROUPS_KEPT = 4;
/** For each group. This is 25,000 letters of 300 words. */
const MOST_CHARACTERS_KEPT = 50_000_000;

export class MemberText {
  /** A null character stands between flows, so that no match runs over them. */
  readonly text: string;
  readonly #hasStruck: boolean;
  #letters: string | undefined;

  constructor(text: string, hasStruck = false) {
    // A passage is cut from plain text, which has no blank line between paragraphs.
    this.text = text.replaceAll('\n\n', '\n');
    this.#hasStruck = hasStruck;
  }

  /** Takes `lettersOf` a passage. Returns false only if the text cannot have that passage, in any layout. */
  mayHave(letters: string): boolean {
    return this.#hasStruck || (this.#letters ??= lettersOf(this.text)).includes(letters);
  }
}

interface Texts {
  readonly byId: Map<number, MemberText>;
  characters: number;
}

const keptTexts = new Kept<Texts>(MOST_LARGE_GROUPS_KEPT);

function textsOf({ layout }: TextStores, { docket, group, stamp, list }: GroupRoster): Texts {
  const none = (): Texts => ({ byId: new Map(), characters: 0 });
  return list.length < LARGE_GROUP ? none() : keptTexts.of(layout, `${docket}/${group}`, stamp, none);
}

export function areInMemory(stores: TextStores, roster: GroupRoster, members: readonly Member[]): boolean {
  const { byId } = textsOf(stores, roster);
  return members.every(({ id }) => byId.has(id));
}

export async function eachText(
  stores: TextStores,
  roster: GroupRoster,
  members: readonly Member[],
  visit: (member: Member, text: MemberText) => void,
): Promise<void> {
  const [{ index }, kept] = [stores, textsOf(stores, roster)];
  const unread = new Map<number, Member>();
  for (const member of members) {
    const text = kept.byId.get(member.id);
    if (text) visit(member, text);
    else unread.set(member.id, member);
  }
  function take(id: number, text: MemberText): void {
    visit(unread.get(id)!, text);
    unread.delete(id);
    if ((kept.characters += text.text.length) <= MOST_CHARACTERS_KEPT) kept.byId.set(id, text);
  }
  for await (const batch of typedTexts(index, [...unread.keys()]))
    for (const [id, text] of batch) take(id, new MemberText(text));
  for (const { id, comment } of unread.values()) {
    const rows = await index.rowsOf({ docket: roster.docket, comment });
    const { text = '', flows = [], struck = [] } = rows ? commentTextOf(rows) : {};
    take(id, new MemberText(flows.map((flow) => text.slice(...flow)).join('\0'), struck.length > 0));
  }
}
