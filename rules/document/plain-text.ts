// Takes our Markdown syntax out of stored text, and keeps track of where each remaining character was.

import type { MarkedText, Span, SpanKind } from './marked-text.ts';
import { STRIKE } from './text-writer.ts';

/** From `start` up to but not including `end`, in UTF-16 code units. */
export type Range = readonly [start: number, end: number];

export interface NoteMark {
  /** The offset in the plain text at which the mark stood. */
  readonly at: number;
  readonly label: string;
}

/** The writer's own characters, with no note marks. Struck wording is included. */
export interface PlainText {
  readonly text: string;
  /** Ranges of `text`, ascending. */
  readonly struck: readonly Range[];
  readonly marks: readonly NoteMark[];
  /** Where each stretch of kept characters starts. `storedOffset` and `plainOffset` read this. */
  readonly kept: readonly (readonly [plain: number, stored: number])[];
}

const HEADING_PREFIX = /#+ /y;
const NOTE_PREFIX = /\[\^[^\s\]]+\]: /y;

/** Returns how many items at the start of a sorted list pass the test. */
export function countWhile<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle]!)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Returns the spans that start in a range of the stored text. */
export const spansFrom = ({ spans = [] }: MarkedText, [from, to]: Range): Span[] =>
  spans.slice(
    countWhile(spans, ([, start]) => start < from),
    countWhile(spans, ([, start]) => start < to),
  );

/** Returns the syntax that opens a heading or a note, such as `### ` or `[^3]: `. */
export function prefixOf(text: string, [kind, start]: Span): string {
  const prefix = kind === 'heading' ? HEADING_PREFIX : NOTE_PREFIX;
  prefix.lastIndex = start;
  return prefix.exec(text)?.[0] ?? '';
}

/** Returns a note's label, which is empty if it is not known. */
export const labelOfNote = (text: string, note: Span): string => prefixOf(text, note).slice(2, -3);

function syntaxOf(text: string, span: Span): Range[] {
  const [kind, start, end] = span;
  if (kind === 'heading' || kind === 'note') return [[start, start + prefixOf(text, span).length]];
  if (kind === 'mark') return [[start, end]];
  if (kind === 'escaped') {
    return Array.from({ length: (end - start) / 2 }, (_, at) => [start + 2 * at, start + 2 * at + 1]);
  }
  if (kind !== 'struck') return [];
  return [
    [start, start + STRIKE.length],
    [end - STRIKE.length, end],
  ];
}

/** Returns where a character of the plain text is in the stored text. */
export function storedOffset({ kept }: Pick<PlainText, 'kept'>, offset: number): number {
  const [plain, stored] = kept[countWhile(kept, ([start]) => start <= offset) - 1]!;
  return stored + offset - plain;
}

export const storedRange = (plain: Pick<PlainText, 'kept'>, [start, end]: Range): Range => [
  storedOffset(plain, start),
  storedOffset(plain, end - 1) + 1,
];

/** Returns the offset in the plain text that is nearest to an offset in the stored text. */
export function plainOffset({ text, kept }: Pick<PlainText, 'text' | 'kept'>, offset: number): number {
  const count = countWhile(kept, ([, start]) => start <= offset);
  if (count === 0) return 0;
  const [plain, stored] = kept[count - 1]!;
  return Math.min(plain + offset - stored, kept[count]?.[0] ?? text.length);
}

/** Reads a range of the stored text, or all of it. Spans of the `omitted` kinds lose their text too. */
export function plainTextOf(
  marked: MarkedText,
  [from, to]: Range = [0, marked.text.length],
  omitted: readonly SpanKind[] = [],
): PlainText {
  const spans = spansFrom(marked, [from, to]).filter(([, , end]) => end <= to);
  const removals = spans
    .flatMap((span): Range[] =>
      omitted.includes(span[0]) ? [[span[1], span[2]]] : syntaxOf(marked.text, span),
    )
    .sort(([a], [b]) => a - b);
  let [text, copied] = ['', from];
  const kept: [number, number][] = [[0, from]];
  for (const [start, end] of removals) {
    if (end <= copied) continue;
    text += marked.text.slice(copied, start);
    kept.push([text.length, (copied = end)]);
  }
  text += marked.text.slice(copied, to);

  const inPlain = (offset: number): number => plainOffset({ text, kept }, offset);
  const ofKind = (wanted: SpanKind): Span[] => spans.filter(([kind]) => kind === wanted);
  return {
    text,
    struck: ofKind('struck').map(([, start, end]) => [inPlain(start), inPlain(end)]),
    marks: ofKind('mark').map(([, start, end]) => ({
      at: inPlain(start),
      label: marked.text.slice(start + 2, end - 1),
    })),
    kept,
  };
}
