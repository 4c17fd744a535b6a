// Says whose suggestions must not be shown: the unread comments of the blind sample, and their copies.

import { counted } from '../../figures.ts';
import { readUnreadSample } from '../../stores/bib/review/blind-sample.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { TextStores } from './stores.ts';

export type BlindTest = (docket: string, comment: string) => boolean;

export function blindTestOf({ layout, groups }: Omit<TextStores, 'index'>): BlindTest {
  const keyOf = (docket: string, comment: string): string =>
    `${docket}/${groups.groupIdOf(docket, comment) ?? comment}`;
  const unread = readUnreadSample(layout);
  const dockets = new Set(unread.map(({ docket }) => docket));
  const keys = new Set(unread.map(({ docket, comment }) => keyOf(docket, comment)));
  const known = new Map<string, boolean>();
  return (docket, comment) => {
    if (!dockets.has(docket)) return false;
    const name = `${docket}/${comment}`;
    return known.get(name) ?? known.set(name, keys.has(keyOf(docket, comment))).get(name)!;
  };
}

/** Returns what to say beside a list that the sample may have shortened. */
export function blindNotices(layout: Layout, dockets?: readonly string[]): string[] {
  const { length } = readUnreadSample(layout).filter(
    ({ docket }) => !dockets?.length || dockets.includes(docket),
  );
  if (length === 0) return [];
  return [
    `The blind sample has ${counted(length, 'unread text')}, whose suggestions are left out here, with those of any copies.`,
  ];
}
