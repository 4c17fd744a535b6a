// The blind sample as it now stands. Its suggestions are hidden until it is read, and it is never learned from.

import { readSample } from '../../stores/bib/review/blind-sample.ts';
import type { IndexPlace } from '../../stores/index/open.ts';
import { progressIn } from '../review/progress.ts';
import type { WorkComment } from '../review/work.ts';

export interface SampledComment {
  readonly comment: WorkComment;
  readonly isRead: boolean;
}

/** Leaves out the comments that have been withdrawn or removed. */
export async function sampleIn(place: IndexPlace): Promise<SampledComment[]> {
  const rows = readSample(place.layout);
  if (rows.length === 0) return [];
  const dockets = await progressIn(
    place,
    [...new Set(rows.map(({ docket }) => docket))].map((id) => ({ id })),
  );
  return rows.flatMap(({ docket, comment: id }) => {
    const progress = dockets.find(({ work }) => work.docket === docket)!;
    const comment = progress.work.comments.get(id);
    return comment ? [{ comment, isRead: progress.stateOf(comment) !== 'unread' }] : [];
  });
}
