// Accounts for every comment: who has read it, or why nobody has. It answers from the last build.

import { isOfficialId } from '../../../rules/comment-link.ts';
import { countUnbuilt } from '../../build/reports/last-build.ts';
import { ruleSetOf } from '../../build/session/rule-list.ts';
import { reading } from '../../build/session/session.ts';
import { type Conflict, conflictsIn } from '../../query/review/conflicts.ts';
import { type Progress, progressIn, type ReadState } from '../../query/review/progress.ts';
import type { Context } from '../../workspace/context.ts';
import { readDocketFile, withGapsOf } from '../../workspace/formats/docket-file.ts';
import { countIds } from '../../workspace/formats/id-ranges.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { isFolder, selectHeld } from '../../workspace/targets/targets.ts';

export interface ReviewOptions {
  /** Dockets or comments. The default is every tracked docket. */
  readonly targets?: readonly string[];
}

/** Each comment is in exactly one of the counts after `total`. */
export interface CommentAccount extends Readonly<Record<ReadState, number>> {
  readonly total: number;
  readonly withdrawn: number;
  /** A source lists them, but they have not been fetched. */
  readonly notHeld: number;
  /** They are held, but no build has read them. */
  readonly unbuilt: number;
}

export interface Reviewer {
  readonly name: string;
  /** The texts in the person's share, and their length in characters. */
  readonly assigned: number;
  readonly characters: number;
  /** The texts that the person has read, in their share or not. */
  readonly read: number;
  /** The texts in the person's share that nobody has read. */
  readonly unread: number;
}

export interface Review {
  /** Distinct texts. This is the sum of `read`, `withGap` and `unread`, and also of `kinds`. */
  readonly toRead: number;
  readonly read: number;
  /** Read as far as possible, but some part was not fetched or could not be read. */
  readonly withGap: number;
  readonly unread: number;
  /** The unread texts that are in nobody's share. */
  readonly unassigned: number;
  readonly kinds: { readonly letter: number; readonly addition: number; readonly comment: number };
  readonly comments: CommentAccount;
  readonly people: readonly Reviewer[];
  readonly conflicts: number;
  readonly listedConflicts: readonly Conflict[];
}

type Tally<Counts> = { -readonly [Key in keyof Counts]: Counts[Key] };

function countNotHeld(layout: Layout, { work: { docket }, only }: Progress): number {
  const whole = readDocketFile(layout, docket);
  const { gaps, pull } = only ? withGapsOf(whole, only) : whole;
  const named = new Set(gaps.map(({ id }) => id).filter((id) => id !== docket && isOfficialId(id)));
  return (
    countIds(pull.unfetched) + [...named].filter((id) => !isFolder(layout.commentFolder(docket, id))).length
  );
}

function accountFor(context: Context, dockets: readonly Progress[]): Promise<CommentAccount> {
  const { layout, config } = context;
  return reading(context, ruleSetOf(config), async (session) => {
    const counts = { read: 0, covered: 0, withGap: 0, unread: 0, withdrawn: 0, notHeld: 0, unbuilt: 0 };
    for (const progress of dockets) {
      const { work, only } = progress;
      const comments = progress.comments();
      const withdrawn = only ? only.filter((id) => work.withdrawn.has(id)).length : work.withdrawn.size;
      // The log may know of comments that the groups store lacks, as after a build that was stopped.
      const held =
        only?.length ??
        (session.log.tally(work.docket).comments ?? 0) + countUnbuilt(layout, session, work.docket);
      for (const comment of comments) counts[progress.stateOf(comment)] += 1;
      counts.withdrawn += withdrawn;
      counts.notHeld += countNotHeld(layout, progress);
      counts.unbuilt += Math.max(0, held - comments.length - withdrawn);
    }
    return { total: Object.values(counts).reduce((sum, count) => sum + count), ...counts };
  });
}

export async function review(context: Context, { targets = [] }: ReviewOptions = {}): Promise<Review> {
  const selection = selectHeld(context, targets);
  const dockets = await progressIn(context, selection);
  const counts = { toRead: 0, read: 0, withGap: 0, unread: 0, unassigned: 0 };
  const kinds = { letter: 0, addition: 0, comment: 0 };
  const people = new Map<string, Tally<Reviewer>>();
  const person = (name: string): Tally<Reviewer> =>
    people.get(name) ?? people.set(name, { name, assigned: 0, characters: 0, read: 0, unread: 0 }).get(name)!;
  for (const progress of dockets) {
    for (const item of progress.items()) {
      const [state, share] = [progress.stateOfItem(item), progress.shareOf(item)];
      counts.toRead += 1;
      counts[state] += 1;
      kinds[item.kind] += 1;
      if (state !== 'unread') for (const name of progress.readersOf(item)) person(name).read += 1;
      if (!share) counts.unassigned += Number(state === 'unread');
      else {
        const owner = person(share.person);
        owner.assigned += 1;
        owner.characters += share.length;
        owner.unread += Number(state === 'unread');
      }
    }
  }
  const listedConflicts = counts.toRead > 0 ? await conflictsIn(context, selection) : [];
  return {
    ...counts,
    kinds,
    comments: await accountFor(context, dockets),
    people: [...people.values()].toSorted((a, b) => a.name.localeCompare(b.name, 'en')),
    conflicts: listedConflicts.length,
    listedConflicts,
  };
}
