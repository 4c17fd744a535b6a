// Finds the texts and comments of a person's share, and those that are unread, for filters and sheets.

import { suggestion } from '../../../graph/nearest.ts';
import { usageError } from '../../errors.ts';
import type { CommentRef } from '../../stores/index/index-reader.ts';
import type { IndexPlace } from '../../stores/index/open.ts';
import { quoted } from '../../workspace/paths/ids.ts';
import { collectionOf } from '../../workspace/paths/trees.ts';
import { type Progress, progressIn } from './progress.ts';
import { leadOf } from './work.ts';

const peopleIn = (dockets: readonly Progress[]): string[] => [
  ...new Set(dockets.flatMap((progress) => [...progress.people()])),
];

/** Returns the name as it was spelled when the work was shared out, so that `ann` finds Ann's share. */
export function personWithShare(dockets: readonly Progress[], typed: string): string | undefined {
  const [people, name] = [peopleIn(dockets), typed.trim().normalize()];
  return people.includes(name) ? name : people.find((person) => person.toLowerCase() === name.toLowerCase());
}

/** Works like `personWithShare`, but throws if the person has no share. */
export function requireShare(dockets: readonly Progress[], typed: string): string {
  const person = personWithShare(dockets, typed);
  if (person !== undefined) return person;
  const people = peopleIn(dockets);
  throw usageError(
    `${quoted(typed)} has no share of the reading.`,
    people.length > 0 ? suggestion(typed, people) : 'Share it out first: pipeline review --assign ann,ben',
  );
}

/** `dockets` are those of the index, among which are the collections of documents. */
export const progressInIndexed = (place: IndexPlace, dockets: readonly string[]): Promise<Progress[]> =>
  progressIn(
    place,
    dockets.filter((docket) => collectionOf(docket) === 'comments').map((id) => ({ id })),
  );

/** Returns the one comment to read for each text of the share. */
export function commentsInShare(dockets: readonly Progress[], typed: string): CommentRef[] {
  const person = requireShare(dockets, typed);
  return dockets.flatMap((progress) =>
    progress
      .items()
      .filter((item) => progress.shareOf(item)?.person === person)
      .map((item) => ({ docket: item.docket, comment: leadOf(item).id })),
  );
}

/** With `isUnread` false, returns the comments that are read, covered, or read but for a gap. */
export const commentsByReading = (dockets: readonly Progress[], isUnread: boolean): CommentRef[] =>
  dockets.flatMap((progress) =>
    progress
      .comments()
      .filter((comment) => (progress.stateOf(comment) === 'unread') === isUnread)
      .map(({ id, item }) => ({ docket: item.docket, comment: id })),
  );
