// Names the state of the stores that excerpts are placed against. Every build loads this, so it imports little.

import { pendingWithdrawals } from '../../workspace/formats/pending-withdrawals.ts';
import type { Layout } from '../../workspace/paths/layout.ts';

/** Raise it when a comment's plain text, or what matches in it, would change. Every excerpt is then placed again. */
const PLACING_VERSION = 1;

export const versioned = (digest: string): string => `${PLACING_VERSION}:${digest}`;

export function stampFrom(layout: Layout, indexStamp: string, groupsStamp: string): string {
  const withdrawn = pendingWithdrawals(layout).map(({ tree, branch }) => `${tree}/${branch}`);
  return versioned([indexStamp, groupsStamp, ...withdrawn].join(' '));
}
