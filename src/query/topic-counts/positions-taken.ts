// Gathers the positions that some comments take on each topic, for an index or a matrix.

import { COUNTED_POSITIONS, type CountedPosition } from '../../../rules/topics/position.ts';
import type { RolledComment } from '../../stores/groups/roll.ts';
import type { CodedScope } from './coded-scope.ts';

export interface PositionsTaken {
  /** In the order of `COUNTED_POSITIONS`. Either may be empty. */
  readonly confirmed: readonly CountedPosition[];
  readonly suggested: readonly CountedPosition[];
}

/** `topicsOf` returns the topics that an excerpt under a topic counts for. */
export function positionsTaken(
  { shownMarksOf, isSelected }: CodedScope,
  comments: readonly RolledComment[],
  topicsOf: (id: string) => readonly string[] = (id) => [id],
): Map<string, PositionsTaken> {
  const taken = new Map<string, Record<keyof PositionsTaken, Set<CountedPosition>>>();
  for (const mark of comments.flatMap(shownMarksOf).filter(isSelected)) {
    for (const id of topicsOf(mark.topic)) {
      if (!taken.has(id)) taken.set(id, { confirmed: new Set(), suggested: new Set() });
      taken.get(id)![mark.suggested ? 'suggested' : 'confirmed'].add(mark.position);
    }
  }
  const inOrder = (positions: Set<CountedPosition>): CountedPosition[] =>
    COUNTED_POSITIONS.filter((one) => positions.has(one));
  return new Map(
    Array.from(taken, ([id, { confirmed, suggested }]) => [
      id,
      { confirmed: inOrder(confirmed), suggested: inOrder(suggested) },
    ]),
  );
}

/** Returns words such as "oppose, change" or "raised; more suggested: support". */
export function describePositions({ confirmed, suggested }: PositionsTaken): string {
  const wordsFor = (positions: readonly CountedPosition[]): string =>
    positions.filter((position) => position !== 'unset').join(', ');
  return [
    confirmed.length > 0 && (wordsFor(confirmed) || 'raised'),
    suggested.length > 0 &&
      [confirmed.length > 0 ? 'more suggested' : 'suggested', wordsFor(suggested)].filter(Boolean).join(': '),
  ]
    .filter(Boolean)
    .join('; ');
}
