// Says whose suggestions must not be shown: the unread comments of the blind sample, and their copies.

import { readUnreadSample } from '../../stores/bib/review/blind-sample.ts';
import type { TextStores } from './stores.ts';

export type BlindTest = (docket: string, comment: string) => boolean;

export function blindTestOf({ layout, groups }: Omit<TextStores, 'index'>): BlindTest {
  const keyOf = (docket: string, comment: string): string =>
    `${docket}/${groups.groupIdOf(docket, comment) ?? comment}`;
  const unread = readUnreadSample(layout);
  const dockets = new Set(unread.map(({ docket }) => docket));
  const keys = new Set(unread.map(({ docket, comment }) => keyOf(docket, comment)));
  return (docket, comment) => dockets.has(docket) && keys.has(keyOf(docket, comment));
}
