// Finds the form letters among a report's comments.

import { openingOf } from '../../../rules/groups/opening.ts';
import { judged } from '../../stores/groups/duplicates.ts';
import { writtenText } from '../../stores/groups/member.ts';
import type { RolledComment } from '../../stores/groups/roll.ts';
import type { CodedScope } from '../topic-counts/coded-scope.ts';
import { tallyOf } from '../topic-counts/tally.ts';

const OPENING_WORDS = 25;

/** A form letter, with those of its copies that the report covers. */
export interface Campaign {
  readonly id: string;
  readonly comments: readonly RolledComment[];
  readonly submissions: number;
  readonly opening: string;
}

/** Returns the largest first. One filer's repeated comment is no form letter, and is left out. */
export function campaignsIn({ searching, comments: all, adder, find }: CodedScope): Campaign[] {
  const { layout, groups } = searching;
  const members = new Map<number, RolledComment[]>();
  for (const comment of all) {
    if (comment.groupRowId === null) continue;
    if (!members.has(comment.groupRowId)) members.set(comment.groupRowId, []);
    members.get(comment.groupRowId)!.push(comment);
  }
  const campaigns: Campaign[] = [];
  for (const comments of members.values()) {
    const group = groups.groupOf(comments[0]!.docket, comments[0]!.comment);
    if (!group || judged(layout, groups, group).duplicate) continue;
    const shown = find(group.docket, group.representative) ?? comments[0]!;
    const words = openingOf(writtenText(layout, shown.docket, shown.comment)).split(' ', OPENING_WORDS + 1);
    const opening =
      words
        .slice(0, OPENING_WORDS)
        .join(' ')
        .slice(0, 20 * OPENING_WORDS) + (words.length > OPENING_WORDS ? ' …' : '');
    campaigns.push({ id: group.id, comments, submissions: tallyOf(comments, adder).submissions, opening });
  }
  return campaigns.sort((a, b) => b.submissions - a.submissions || a.id.localeCompare(b.id, 'en'));
}
