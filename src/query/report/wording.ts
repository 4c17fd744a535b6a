// The phrases that several parts of a report share.

import type { CountedPosition } from '../../../rules/topics/position.ts';
import { counted, grouped } from '../../figures.ts';
import type { Tally } from '../topic-counts/tally.ts';
import type { Heading, Paragraph } from './model.ts';

export const POSITION_LABELS: Readonly<Record<CountedPosition, string>> = {
  support: 'Support',
  oppose: 'Oppose',
  change: 'Ask for a change',
  none: 'Take no side',
  unset: 'Position not recorded',
};

export const paragraph = (text: string, role?: Paragraph['role']): Paragraph => ({
  kind: 'paragraph',
  text,
  role,
});

export const part = (text: string, anchor: string): Heading & { anchor: string } => ({
  kind: 'heading',
  level: 1,
  text,
  anchor,
});

/** Returns "a", "a and b" or "a, b, and c". */
export const listed = (items: readonly string[]): string => new Intl.ListFormat('en-US').format(items);

/** Returns a count with a verb that agrees with it, such as "1 comment is". */
export const agreeing = (count: number, noun: string | null, one: string, many: string): string =>
  `${noun ? counted(count, noun) : grouped(count)} ${count === 1 ? one : many}`;

/** Gives the distinct comments and the submissions only where they differ from the records. */
export function describeTally({ records, distinct, submissions }: Tally, atLeast: boolean): string {
  const others = [
    distinct !== records && `${grouped(distinct)} distinct`,
    submissions !== records && `${atLeast ? 'at least ' : ''}${counted(submissions, 'submission')}`,
  ].filter(Boolean);
  return `${counted(records, 'comment')}${others.length > 0 ? ` (${others.join('; ')})` : ''}`;
}
