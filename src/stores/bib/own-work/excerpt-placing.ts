// Records which state of the other stores the excerpts were placed for. A reader that finds another state places
// them again in memory, so a crash, a restored backup or a build under way never gives it an outdated place.

import type { Connection } from '../../base/connection.ts';
import { dropUnusedPassages, writePlacements } from './excerpt-rows.ts';
import type { Placements } from './stored-excerpt.ts';

export interface Placing {
  readonly stamp: string;
  readonly revision: number;
}

/** Returns undefined if there are no excerpts. */
export const placingOf = (db: Connection): Placing | undefined =>
  db.row('SELECT stamp, revision FROM excerpt_placing WHERE EXISTS (SELECT 1 FROM excerpts)');

/** Call it before an edit that adds excerpts which were placed for `stamp`. */
export function noteEdit(db: Connection, stamp: string): void {
  const isUnchanged = (placingOf(db)?.stamp ?? stamp) === stamp;
  db.run('UPDATE excerpt_placing SET stamp = ?, revision = revision + 1', isUnchanged ? stamp : '');
}

/** Returns false if a person made an edit since `revision` was read, since that excerpt may need placing too. */
export function savePlacements(
  db: Connection,
  placements: Placements,
  { stamp, revision }: Placing,
): boolean {
  const isComplete = db.value('SELECT revision FROM excerpt_placing') === revision;
  writePlacements(db, placements);
  dropUnusedPassages(db);
  const erases = placements.excerpts.some(({ state }) => state === 'withdrawn');
  db.run(
    'UPDATE excerpt_placing SET stamp = ?, needs_erasing = needs_erasing OR ?',
    isComplete ? stamp : '',
    Number(erases),
  );
  return isComplete;
}

/** Erases withdrawn words from the file's free pages. The need is stored, so that it outlasts a crash. */
export function eraseWithdrawnWords(db: Connection): void {
  if (!db.value('SELECT needs_erasing FROM excerpt_placing')) return;
  db.eraseDeletedBytes();
  db.run('UPDATE excerpt_placing SET needs_erasing = 0');
}
