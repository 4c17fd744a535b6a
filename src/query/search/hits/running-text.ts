// Reads the pages around a passage, and quotes and places a part of their running text.

import { type Range, storedOffset } from '../../../../rules/document/plain-text.ts';
import type { Passage } from '../../../../rules/passages.ts';
import { type Piece, type RunningText, withStruckMarked } from '../../../../rules/running-text.ts';
import { flattened } from '../../../safe-text.ts';
import type { IndexReader } from '../../../stores/index/index-reader.ts';
import { isHeading } from '../../../stores/index/tables/schema.ts';
import type { Spot } from './cite.ts';

// A paragraph or a quotation is followed over this many page breaks in each direction.
const NEARBY_PAGES = 2;

/** Returns, for each id, its passage among the nearby passages of the same file. */
export async function passagesAround(
  index: IndexReader,
  ids: readonly number[],
): Promise<Map<number, { readonly own: Passage; readonly nearby: Passage[] }>> {
  const around = (id: number): number[] =>
    Array.from({ length: 2 * NEARBY_PAGES + 1 }, (_, at) => id + at - NEARBY_PAGES).filter(
      (other) => !isHeading(other),
    );
  const passages = await index.passages([...new Set(ids.flatMap(around))]);
  return new Map(
    ids.flatMap((id) => {
      const own = passages.get(id);
      if (!own) return [];
      const nearby = around(id)
        .flatMap((other) => passages.get(other) ?? [])
        .filter(({ attachment, member }) => attachment === own.attachment && member === own.member);
      return [[id, { own, nearby }]];
    }),
  );
}

/** Returns a part of the text as one line. Struck wording is written `[struck: so]`. */
export const quoteOf = (running: RunningText, range: Range): string =>
  flattened(withStruckMarked(running, range)).trim();

/** Returns where a part of the text is in its file. */
export function spotOf({ pieces }: Pick<RunningText, 'pieces'>, [from, to]: Range): Spot {
  const [first, last] = [from, to - 1].map((offset) => pieces.findLast(({ at }) => at <= offset)!) as [
    Piece,
    Piece,
  ];
  return {
    passage: first.passage,
    offset: storedOffset(first.paragraph, from - first.at),
    lastPage: last.passage.page === first.passage.page ? undefined : (last.passage.page ?? undefined),
    footnote: first.paragraph.label || (first.paragraph.kind === 'note' ? pieces[0]!.paragraph.label : ''),
  };
}
