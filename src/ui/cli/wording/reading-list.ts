// Words the blind sample, and the list of what to read next.

import type { SampleResult } from '../../../actions/review/draw-sample.ts';
import type { UnreadList } from '../../../actions/review/next-unread.ts';
import { counted, grouped } from '../../../figures.ts';
import { oneLine } from '../../../safe-text.ts';

export function describeSample({ added, released, comments }: SampleResult, size: number): string[] {
  if (size === 0) return [`Released ${counted(released, 'text')} from the blind sample.`];
  const toRead = comments.filter(({ isRead }) => !isRead).length;
  return [
    `Drew ${counted(added, 'text')} at random. The blind sample has ${grouped(comments.length)}, with ${grouped(toRead)} still to read.`,
    ...(comments.length < size ? ['Every other text has been read or coded already.'] : []),
    'Their suggestions are hidden until they are read. To list them: pipeline review --order sample',
  ];
}

export const describeUnread = ({ remaining, texts }: UnreadList): string[] => [
  ...texts.map(({ id }) => oneLine(id)),
  ...(remaining === 0 ? ['Nothing is left to read.'] : []),
  ...(remaining > texts.length
    ? [`The first ${grouped(texts.length)} of ${grouped(remaining)}. --limit 0 lists all.`]
    : []),
];
