// Lists a group's members, each with a digest of its text, and reads what they typed.
// A coder saves several excerpts in a row on one letter, so both are kept until the stores change.

import { createHash } from 'node:crypto';
import type { Roster } from '../../stores/bib/own-work/stored-excerpt.ts';
import { indexedTexts, typedTexts } from '../../stores/index/comment-texts.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { versioned } from './stamp.ts';
import type { TextStores } from './stores.ts';

const DIGEST_CHARACTERS = 10;
const MOST_MEMBERS_KEPT = 200_000;
/** This is 25,000 letters of 300 words. */
const MOST_CHARACTERS_KEPT = 50_000_000;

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
  /** In the agency's order. */
  readonly list: readonly Member[];
}

async function readRoster(
  { index, groups }: TextStores,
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
  return { docket, group, digest, members, list };
}

class Kept {
  readonly stamp: string;
  readonly rosters = new Map<string, GroupRoster>();
  readonly texts = new Map<Member, string>();
  members = 0;
  characters = 0;

  constructor(stamp: string) {
    this.stamp = stamp;
  }
}

let kept = new Kept('');

/** `stamp` is that of the stores. A group that no longer exists has no members. */
export async function rosterOf(
  stores: TextStores,
  stamp: string,
  docket: string,
  group: string,
): Promise<GroupRoster> {
  const name = `${docket}/${group}`;
  const known = kept.stamp === stamp && kept.rosters.get(name);
  if (known) return known;
  const roster = await readRoster(stores, docket, group);
  if (kept.stamp !== stamp || kept.members > MOST_MEMBERS_KEPT) kept = new Kept(stamp);
  kept.members += roster.list.length;
  kept.rosters.set(name, roster);
  return roster;
}

/** Returns the ids of the members whose typed text matches. */
export async function withTypedText(
  index: IndexReader,
  members: readonly Member[],
  pattern: RegExp,
): Promise<Set<number>> {
  const matching = new Set<number>();
  const unread = new Map<number, Member>();
  for (const member of members) {
    const text = kept.texts.get(member);
    if (text === undefined) unread.set(member.id, member);
    else if (pattern.test(text)) matching.add(member.id);
  }
  for await (const batch of typedTexts(index, [...unread.keys()])) {
    for (const [id, text] of batch) {
      if (pattern.test(text)) matching.add(id);
      if ((kept.characters += text.length) <= MOST_CHARACTERS_KEPT) kept.texts.set(unread.get(id)!, text);
    }
  }
  return matching;
}
