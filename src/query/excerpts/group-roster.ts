// Lists a group's members, each with a digest of its text.

import { createHash } from 'node:crypto';
import type { Roster } from '../../stores/bib/own-work/stored-excerpt.ts';
import { indexedTexts } from '../../stores/index/comment-texts.ts';
import { versioned } from './stamp.ts';
import type { TextStores } from './stores.ts';

const DIGEST_CHARACTERS = 10;
/** A coder saves several excerpts in a row on one letter, and a large group takes longer to list than to search. */
const MOST_MEMBERS_KEPT = 200_000;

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

const kept = { stamp: '', size: 0, rosters: new Map<string, GroupRoster>() };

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
  if (kept.stamp !== stamp || kept.size > MOST_MEMBERS_KEPT)
    Object.assign(kept, { stamp, size: 0, rosters: new Map() });
  kept.size += roster.list.length;
  kept.rosters.set(name, roster);
  return roster;
}
