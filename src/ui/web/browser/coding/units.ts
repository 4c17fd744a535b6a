// Moves and resizes a selection by paragraphs, sentences and words. It works on offsets, and knows no elements.

import { sentencesOf } from '../../../../../rules/document/sentences.ts';

/** Offsets in the comment's plain text, from `start` up to but not including `end`. */
export interface Stretch {
  readonly start: number;
  readonly end: number;
}

export interface Paragraph {
  /** Names the file's body, or the note, that it is in. A selection stays within one flow. */
  readonly flow: string;
  readonly start: number;
  readonly text: string;
}

interface UnitInFlow extends Stretch {
  readonly flow: string;
  readonly paragraph: Stretch;
}

export type Unit = 'paragraph' | 'sentence' | 'word';

const CUTTERS: Record<Unit, (text: string) => Stretch[]> = {
  paragraph: (text) => [{ start: 0, end: text.length }],
  sentence: sentencesOf,
  word: (text) =>
    // Chinese and Japanese have no spaces, so each of their characters is a step.
    Array.from(
      text.matchAll(/[\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]|[^\s\p{sc=Han}\p{sc=Hira}\p{sc=Kana}]+/gu),
      ({ index, 0: word }) => ({ start: index, end: index + word.length }),
    ),
};

function trimmed({ start: offset, text }: Paragraph, { start, end }: Stretch): Stretch {
  const words = text.slice(start, end);
  return { start: offset + end - words.trimStart().length, end: offset + start + words.trimEnd().length };
}

/** Returns the units in the order of the text, without the white space around them. */
export const unitsOf = (paragraphs: readonly Paragraph[], unit: Unit): UnitInFlow[] =>
  paragraphs
    .flatMap((each) => {
      const paragraph = trimmed(each, { start: 0, end: each.text.length });
      return CUTTERS[unit](each.text).map((cut) => ({ ...trimmed(each, cut), flow: each.flow, paragraph }));
    })
    .filter(({ start, end }) => start < end)
    .sort((a, b) => a.start - b.start);

/** Returns undefined when the selection cannot change in that way. */
export type Step = (units: readonly UnitInFlow[], from: Stretch) => Stretch | undefined;

const isSame = (a: Stretch, b: Stretch): boolean => a.start === b.start && a.end === b.end;

/** Goes past the selection, or into it if it is a whole paragraph of several sentences. */
export const next: Step = (units, from) =>
  units.find((unit) => unit.start >= from.end || (isSame(unit.paragraph, from) && !isSame(unit, from)));

export const previous: Step = (units, from) => units.findLast(({ start }) => start < from.start);

function inFlowOf(units: readonly UnitInFlow[], start: number): UnitInFlow[] {
  const own = units.find(({ end }) => end > start);
  return units.filter(({ flow }) => flow === own?.flow);
}

export const addAfter: Step = (units, { start, end }) => {
  const added = inFlowOf(units, start).find((unit) => unit.end > end);
  return added && { start: start === end ? added.start : start, end: added.end };
};

export const addBefore: Step = (units, { start, end }) => {
  const added = inFlowOf(units, start).findLast((unit) => unit.start < start);
  return added && { start: added.start, end: start === end ? added.end : end };
};

export const dropLast: Step = (units, { start, end }) => {
  const last = units.findLast((unit) => unit.end < end && unit.end > start);
  return last && { start, end: last.end };
};

export const dropFirst: Step = (units, { start, end }) => {
  const first = units.find((unit) => unit.start > start && unit.start < end);
  return first && { start: first.start, end };
};
