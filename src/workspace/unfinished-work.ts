// Says when the index may lack comments, so that an answer from a part of a docket does not pass for the whole.

import { isBuildUnfinished } from './exclusively.ts';
import { isUnfinishedPull, readDocketFile, unfetchedGaps } from './formats/docket-file.ts';
import { isBadSourceFile } from './formats/json-file.ts';
import type { Layout } from './paths/layout.ts';
import { docketFoldersIn } from './paths/listing.ts';

const MOST_DOCKETS_NAMED = 3;

function isPartlyPulled(layout: Layout, docket: string): boolean {
  try {
    const file = readDocketFile(layout, docket);
    return file.gaps.some((gap) => isUnfinishedPull(docket, gap)) || !unfetchedGaps(file).next().done;
  } catch (error) {
    // Builds and `status` report a file that cannot be read.
    if (isBadSourceFile(error)) return false;
    throw error;
  }
}

/** An empty list of dockets stands for all of them. Call this before reading the index, which only gains meanwhile. */
export function noticeOfUnfinishedWork(layout: Layout, dockets: readonly string[] = []): string | undefined {
  const partial = (dockets.length > 0 ? dockets : docketFoldersIn(layout)).filter((docket) =>
    isPartlyPulled(layout, docket),
  );
  const others = partial.length - MOST_DOCKETS_NAMED;
  const names = partial.slice(0, MOST_DOCKETS_NAMED).join(', ') + (others > 0 ? ` and ${others} more` : '');
  if (names) return `The pull of ${names} has not finished, so some comments are left out.`;
  return isBuildUnfinished(layout)
    ? 'A build has not finished, so some comments may be left out.'
    : undefined;
}
