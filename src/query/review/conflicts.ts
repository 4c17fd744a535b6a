// Finds where people disagree: passages that overlap, under one topic, to which they gave different positions.

import type { Position } from '../../../rules/topics/position.ts';
import { printable } from '../../safe-text.ts';
import type { StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
import { GroupReader } from '../../stores/groups/read-groups.ts';
import { type IndexPlace, openIndexReader } from '../../stores/index/open.ts';
import { Kept, MOST_TOPICS_KEPT } from '../../workspace/kept.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { inReadingOrder } from '../excerpts/coding.ts';
import { HeldExcerpts } from '../excerpts/held-excerpts.ts';
import { placeInMember } from '../excerpts/placer.ts';
import { plainCommentOf, type TextStores } from '../excerpts/stores.ts';

export interface ConflictSide {
  readonly key: string;
  /** The comment on which it was coded. In a form letter, the sides may be on different copies. */
  readonly id: string;
  readonly by: string;
  readonly position: Position;
  /** Null for the whole comment. */
  readonly quote: string | null;
}

export interface Conflict {
  readonly docket: string;
  readonly id: string;
  readonly topic: string;
  readonly sides: readonly ConflictSide[];
}

type Pair = readonly [StoredExcerpt, StoredExcerpt];

const overlaps = (a: Pick<StoredExcerpt, 'start' | 'end'>, b: StoredExcerpt): boolean =>
  a.start! < b.end! && b.start! < a.end!;

/** Yields each pair that disagrees on one comment, among the excerpts of one topic on one comment or group. */
async function* disagreements(
  { index }: TextStores,
  held: HeldExcerpts,
  excerpts: readonly StoredExcerpt[],
): AsyncGenerator<Pair> {
  const holders = new Map(
    excerpts.map(({ shared }) => [shared, new Set(shared === null ? [] : held.holdersOf(shared))]),
  );
  for (const own of excerpts) {
    let text;
    for (const other of excerpts) {
      if (other.by === own.by || other.position === own.position) continue;
      if (other.comment === own.comment) {
        if (overlaps(other, own)) yield [own, other];
      } else if (holders.get(other.shared)!.has(own.comment)) {
        text ??= await plainCommentOf(index, own.docket, own.comment);
        const place = other.anchor
          ? text && placeInMember(text, other.anchor, held.stored.wordingOf(other.shared!))
          : own;
        if (place && overlaps(place, own)) yield [own, other];
      }
    }
  }
}

function conflictOf(excerpts: ReadonlySet<StoredExcerpt>): Conflict {
  const sorted = [...excerpts].toSorted((a, b) => inReadingOrder(a, b) || a.by.localeCompare(b.by, 'en'));
  const { docket, comment: id, topic } = sorted[0]!;
  const sides = sorted
    .toSorted((a, b) => a.by.localeCompare(b.by, 'en'))
    .map(({ key, comment, by, position, anchor }) => ({
      key,
      id: comment,
      by,
      position: position!,
      quote: anchor && printable(anchor.exact),
    }));
  return { docket, id, topic, sides };
}

async function conflictsAmong(
  stores: TextStores,
  held: HeldExcerpts,
  keys: readonly string[],
): Promise<Conflict[]> {
  const excerpts = keys.map((key) => held.stored.withKey(key)!);
  // Three people who disagree on one passage are one conflict.
  const gathered = new Map<StoredExcerpt, Set<StoredExcerpt>>();
  for await (const pair of disagreements(stores, held, excerpts)) {
    const joined = new Set(pair.flatMap((excerpt) => [...(gathered.get(excerpt) ?? [excerpt])]));
    for (const excerpt of joined) gathered.set(excerpt, joined);
  }
  return Array.from(new Set(gathered.values()), conflictOf);
}

const MOST_DISPUTES_KEPT = 100_000;

const keptByTopic = new Kept<Promise<Conflict[]>>(MOST_TOPICS_KEPT);
// Comparing excerpts on different copies means reading them, so that is done only for the disputes that changed.
const keptByDispute = new Kept<Promise<Conflict[]>>(MOST_DISPUTES_KEPT);

async function conflictsUnder(stores: TextStores, held: HeldExcerpts, topic: string): Promise<Conflict[]> {
  const found: Conflict[][] = [];
  for (const { keys, state } of held.stored.disputed(topic))
    found.push(
      await keptByDispute.of(stores.layout, keys[0]!, held.stamp + state, () =>
        conflictsAmong(stores, held, keys),
      ),
    );
  return found.flat();
}

async function findConflicts(stores: TextStores, held: HeldExcerpts): Promise<Conflict[]> {
  const found: Conflict[][] = [];
  for (const topic of held.stored.topics())
    found.push(
      await keptByTopic.of(stores.layout, topic, held.revisionOf(topic), () =>
        conflictsUnder(stores, held, topic),
      ),
    );
  return found.flat();
}

export async function conflictsIn(
  place: IndexPlace,
  selection: readonly SelectedDocket[],
): Promise<Conflict[]> {
  const index = await openIndexReader(place);
  let [groups, held]: [GroupReader?, HeldExcerpts?] = [];
  try {
    const stores = { layout: place.layout, index, groups: (groups = new GroupReader(place.layout)) };
    held = await HeldExcerpts.open(stores);
    const isInScope = ({ docket, sides }: Conflict): boolean =>
      selection.some(
        ({ id, comments }) => id === docket && sides.some((side) => comments?.includes(side.id) ?? true),
      );
    return (await findConflicts(stores, held))
      .filter(isInScope)
      .toSorted((a, b) =>
        inReadingOrder({ ...a, comment: a.id, start: null }, { ...b, comment: b.id, start: null }),
      );
  } finally {
    held?.close();
    groups?.close();
    await index.close();
  }
}
