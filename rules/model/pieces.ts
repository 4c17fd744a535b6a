// Cuts a comment into the pieces that a model is asked about. Cuts fall at headings where they can.

import { sentencesOf } from '../document/sentences.ts';
import { type PlainComment, quoteAt } from '../topics/comment-text.ts';
import { wordsIn } from '../topics/words.ts';

/** Text that runs longer with no full stop is parted between words, so that it fits the smallest piece. */
const STRETCH = /\S(?:.{0,498}\S(?!\S)|\S{0,499})/gsu;
/** A shorter sentence, such as "We oppose this.", may mean something else each time. */
const SHORTEST_REPEAT = 60;
const LONGEST_REPEATED_HEADING = 200;

export interface Sentence {
  readonly start: number;
  readonly end: number;
  /** As it is sent, with struck wording marked. */
  readonly text: string;
  /** The same for two sentences that differ only in layout. */
  readonly key: string;
  readonly file: string | null;
  /** A position in the comment's paragraphs. */
  readonly paragraph: number;
  readonly isHeading: boolean;
}

/** Sentences of one comment, in order. They need not be neighbours. */
export type Piece = readonly Sentence[];

function* everySentence(comment: PlainComment): Generator<Sentence> {
  for (const [paragraph, { text: whole, start: offset, kind, file }] of comment.paragraphs.entries()) {
    for (const sentence of sentencesOf(whole)) {
      for (const { 0: stretch, index } of whole.slice(sentence.start, sentence.end).matchAll(STRETCH)) {
        const start = offset + sentence.start + index;
        const end = start + stretch.length;
        const text = quoteAt(comment, start, end);
        const key = wordsIn(text)
          .map((word) => word.key)
          .join(' ');
        yield { start, end, text, key, file, paragraph, isHeading: kind === 'heading' };
      }
    }
  }
}

/** A letter that was both typed in and attached gives its sentences once. */
export function sentencesToSend(comment: PlainComment): Sentence[] {
  const firstFiles = new Map<string, string | null>();
  return [...everySentence(comment)].filter(({ key, file }) => {
    if (!firstFiles.has(key)) firstFiles.set(key, file);
    return key.length < SHORTEST_REPEAT || firstFiles.get(key) === file;
  });
}

export const textOf = (piece: Piece): string =>
  piece
    .map(({ text, paragraph }, at) =>
      at === 0 ? text : `${paragraph === piece[at - 1]!.paragraph ? ' ' : '\n\n'}${text}`,
    )
    .join('');

/** At least the length of `textOf`. */
export const sizeOf = (piece: Piece): number => piece.reduce((sum, { text }) => sum + text.length + 2, 0);

type Break = (before: Sentence, after: Sentence) => boolean;

/** Where to cut, the best place first. */
const BREAKS: readonly Break[] = [
  (before, after) => before.file !== after.file || (after.isHeading && !before.isHeading),
  (before, after) => before.paragraph !== after.paragraph && !before.isHeading,
  () => true,
];

function runsOf(piece: Piece, isBreak: Break): Piece[] {
  const runs: Sentence[][] = [];
  for (const [at, sentence] of piece.entries()) {
    if (at === 0 || isBreak(piece[at - 1]!, sentence)) runs.push([]);
    runs.at(-1)!.push(sentence);
  }
  return runs;
}

/** Each piece of a long section opens with the section's heading, which often says what "this proposal" is. */
function cutSection(section: Piece, size: number): Piece[] {
  const heading = section.slice(
    0,
    Math.max(
      0,
      section.findIndex(({ isHeading }) => !isHeading),
    ),
  );
  if (sizeOf(heading) > Math.min(LONGEST_REPEATED_HEADING, size / 4)) return cutAt(section, size, 1);
  const body = section.slice(heading.length);
  return cutAt(body, size - sizeOf(heading), 1).map((piece) => [...heading, ...piece]);
}

function cutAt(whole: Piece, size: number, level: number): Piece[] {
  if (whole.length <= 1 || sizeOf(whole) <= size) return [whole];
  const runs = runsOf(whole, BREAKS[level]!).flatMap((run) =>
    level === 0 ? cutSection(run, size) : cutAt(run, size, level + 1),
  );
  const pieces: Sentence[][] = [];
  let room = 0;
  for (const run of runs) {
    // A run that opens with a repeated heading is not joined to the piece that already has that heading.
    if (sizeOf(run) > room || run[0]!.start <= pieces.at(-1)!.at(-1)!.start) {
      pieces.push([]);
      room = size;
    }
    for (const sentence of run) pieces.at(-1)!.push(sentence);
    room -= sizeOf(run);
  }
  return pieces;
}

/** Every sentence is in some piece. A piece has at most `size` characters, or else is a single sentence under its heading. */
export const cut = (sentences: Piece, size: number): Piece[] =>
  sentences.length > 0 ? cutAt(sentences, size, 0) : [];
