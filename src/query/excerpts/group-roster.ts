// Lists a group's members, each with a digest of its text.
// A coder saves several excerpts in a row on one letter, so the list is kept until the stores change.

import { createHash } from 'node:crypto';
import type { Roster } from '../../stores/bib/own-work/stored-excerpt.ts';
import { indexedTexts } from '../../stores/index/comment-texts.ts';
import { Kept } from '../../workspace/kept.ts';
import { versioned } from './stamp.ts';
import type { TextStores } from './stores.ts';

const DIGEST_CHARACTERS = 10;
const MOST_ROSTERS_KEPT = 1000;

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
  /** Of exact copies, it has one. */
  readonly distinct: readonly Member[];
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
  return { docket, group, stamp, digest, members, list, distinct: distinctAmong(list) };
}

const keptRosters = new Kept<Promise<GroupRoster>>(MOST_ROSTERS_KEPT);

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
