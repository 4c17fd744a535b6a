// Lists a group's members, each with a digest of its text, and reads their texts.
// A coder saves several excerpts in a row on one letter, so both are kept until the stores change.

import { createHash } from 'node:crypto';
import { commentTextOf } from '../../../rules/topics/comment-text.ts';
import type { Roster } from '../../stores/bib/own-work/stored-excerpt.ts';
import { indexedTexts, typedTexts } from '../../stores/index/comment-texts.ts';
import { Kept } from '../../workspace/kept.ts';
import { versioned } from './stamp.ts';
import type { TextStores } from './stores.ts';

const DIGEST_CHARACTERS = 10;
const MOST_ROSTERS_KEPT = 1000;
/** This is 25,000 letters of 300 words, in each of a few groups. */
const MOST_CHARACTERS_KEPT = 50_000_000;
export const MOST_LARGE_GROUPS_KEPT = 4;
/** The texts of a smaller group are quick to read again. */
export const LARGE_GROUP = 200;

export interface Member {
  readonly comment: string;
  /** The index's own number for the comment. */
  readonly id: number;
  /** Exact copies share it. */
  readonly wording: string;
}

export interface GroupRoster extends Roster {
  readonly docket: string;
  readonly group: string;
  /** That of the stores that it was read from. */
  readonly stamp: string;
  /** In the agency's order. */
  readonly list: readonly Member[];
}

async function readRoster(
  { index, groups }: TextStores,
  stamp: string,
  docket: string,
  group: string,
): Promise<GroupRoster> {
  const wordings = groups.wordingsOf(docket, group);
  const texts = await indexedTexts(
    index,
    docket,
    wordings.map(([comment]) => comment),
  );
  const [list, members, hash] = [[] as Member[], new Map<string, string>(), createHash('sha256')];
  for (const [comment, wording] of wordings) {
    const { id, digest } = texts.get(comment) ?? {};
    if (!digest) continue;
    list.push({ comment, id: id!, wording: wording ?? comment });
    // The wording is part of it, because a build that was stopped may have left the groups behind the index.
    members.set(comment, versioned(digest.slice(0, DIGEST_CHARACTERS) + (wording?.slice(0, 4) ?? '')));
  }
  const digest = hash.update(JSON.stringify([...members])).digest('base64url');
  return { docket, group, stamp, digest, members, list };
}

const keptRosters = new Kept<Promise<GroupRoster>>(MOST_ROSTERS_KEPT);
const keptTexts = new Kept<{ readonly byId: Map<number, string>; characters: number }>(
  MOST_LARGE_GROUPS_KEPT,
);

/** `stamp` is that of the stores. A group that no longer exists has no members. */
export const rosterOf = (
  stores: TextStores,
  stamp: string,
  docket: string,
  group: string,
): Promise<GroupRoster> =>
  keptRosters.of(stores.layout, `${docket}/${group}`, stamp, () => readRoster(stores, stamp, docket, group));

/** Of exact copies, returns one. */
export const distinctAmong = (members: readonly Member[]): Member[] => [
  ...new Map(members.map((member) => [member.wording, member])).values(),
];

/** Passes on the text of each member. A null character stands between its flows, so that no match runs over them. */
export async function eachText(
  { layout, index }: TextStores,
  { docket, group, stamp, list }: GroupRoster,
  members: readonly Member[],
  visit: (id: number, text: string) => void,
): Promise<void> {
  const kept =
    list.length < LARGE_GROUP
      ? undefined
      : keptTexts.of(layout, `${docket}/${group}`, stamp, () => ({ byId: new Map(), characters: 0 }));
  const unread = new Map<number, string>();
  for (const { id, comment } of members) {
    const text = kept?.byId.get(id);
    if (text === undefined) unread.set(id, comment);
    else visit(id, text);
  }
  function take(id: number, text: string): void {
    unread.delete(id);
    visit(id, text);
    if (kept && (kept.characters += text.length) <= MOST_CHARACTERS_KEPT) kept.byId.set(id, text);
  }
  for await (const batch of typedTexts(index, [...unread.keys()]))
    for (const [id, text] of batch) take(id, text);
  for (const [id, comment] of unread) {
    const rows = await index.rowsOf({ docket, comment });
    const { text = '', flows = [] } = rows ? commentTextOf(rows) : {};
    take(id, flows.map((flow) => text.slice(...flow)).join('\0'));
  }
}
