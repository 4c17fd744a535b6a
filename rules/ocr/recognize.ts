// Reads one picture, whichever way up it is, and says whether writing on it was left unread.

import { median } from '../layout/page.ts';
import { type Box, cropped, type Picture, turned } from '../readers/picture.ts';
import type { Drawing } from '../readers/reader.ts';
import { type Engine, engineFor } from './engine.ts';
import { erased } from './erase.ts';
import { type Ink, inkOn } from './ink.ts';
import { hasSpanish, languageGap, otherLanguageOf } from './language.ts';
import { evenlyLit } from './lighting.ts';
import type { PageReading } from './page-reading.ts';
import { positionsOf } from './positions.ts';
import { printedRowsAmong } from './printed-rows.ts';
import { acceptedLines, type Line, linesIn, confidentLength, textOf } from './words.ts';

const ILLEGIBLE = 'writing that OCR cannot read with confidence, such as handwriting';
const UNREAD_PRINT =
  'print that OCR cannot read with confidence; if it is in another language, add that to ocr.languages in the config';

// An amount of writing is its total length divided by the page's side. A full line of type is about 0.5.
// A signature, a logo and a date stamp together stay below this.
const STRAY_WRITING = 1;
// Five handwritten lines are a gap, however much is typed around them.
const PARAGRAPH = 2.5;
// On a page with nothing else, even two or three words count.
const FEW_WORDS = 0.15;
const MOSTLY_PAPER = 0.75;
// This many typed spans may be no more than a stamp or a caption, on a photograph.
const STAMP_SPANS = 3;
// This many confident characters outside a scanner's text are words that it skipped.
const ENOUGH_TO_READ = 8;
// Print that is smaller than this share of the page's own is a letterhead's address, or the wording of a seal.
const SMALL_PRINT = 0.75;

interface Reader {
  readonly engine: Engine;
  /** The page has typed text, which has been erased from the picture. */
  readonly amidText: boolean;
}

interface Attempt {
  readonly picture: Picture;
  readonly ink: Ink;
  readonly turned?: true;
  /** Every line, whatever the engine's confidence. */
  readonly seen: readonly Line[];
  readonly lines: readonly Line[];
  /** The marks that no accepted word covers. */
  readonly unread: readonly Box[];
  readonly illegible: boolean;
  /** Some of those marks make up a line of print. */
  readonly dropsPrint: boolean;
  readonly mayBeTurned: boolean;
}

const centreOf = ({ left, top, width, height }: Box): [number, number] => [
  left + width / 2,
  top + height / 2,
];

function isCovered(mark: Box, words: readonly Box[]): boolean {
  const [x, y] = centreOf(mark);
  return words.some(
    ({ left, top, width, height }) => y >= top && y <= top + height && x >= left && x <= left + width,
  );
}

function isGap(missed: number, all: number, paperShare: number): boolean {
  if (missed > PARAGRAPH) return true;
  // Confetti, twigs and the edges of things in a photograph pass for a little writing.
  if (paperShare < MOSTLY_PAPER) return false;
  return missed > STRAY_WRITING ? missed > all * 0.25 : missed > FEW_WORDS && missed > all * 0.75;
}

const amountOf = (marks: readonly Box[], { width, height }: Picture): number =>
  marks.reduce((sum, mark) => sum + mark.width, 0) / Math.sqrt(width * height);

async function attempt(
  { engine, amidText }: Reader,
  picture: Picture,
  ink: Ink = inkOn(picture),
): Promise<Attempt> {
  const { marks, paperShare } = ink;
  const seen = linesIn(await engine.recognize(picture));
  const lines = acceptedLines(seen, amidText);
  const words = lines.flatMap((line) => line.words);
  const unread = marks.filter((mark) => !isCovered(mark, words));
  const missed = amountOf(unread, picture);
  // Typed text counts for a little, so that a signature under it is no gap, but an unreadable table in it is.
  const all = amountOf(marks, picture) + (amidText ? STRAY_WRITING : 0);
  return {
    picture,
    ink,
    seen,
    lines,
    unread,
    illegible: isGap(missed, all, paperShare),
    dropsPrint: printedRowsAmong(unread, SMALL_PRINT * median(marks.map(({ height }) => height))) > 0,
    mayBeTurned: missed > FEW_WORDS && missed > all / 2,
  };
}

/** Crops the page around the middle of the unread writing. That is enough to tell which way is up. */
function sampleOf(picture: Picture, marks: readonly Box[]): Picture {
  const size = { width: Math.ceil(picture.width * 0.45), height: Math.ceil(picture.height * 0.35) };
  const middle = marks.toSorted((a, b) => a.top - b.top)[marks.length >> 1];
  const [, y] = middle ? centreOf(middle) : [0, picture.height / 2];
  const across = marks.filter(({ top }) => Math.abs(top - y) < size.height / 2).map(({ left }) => left);
  const x = across.toSorted((a, b) => a - b)[across.length >> 1] ?? picture.width / 2;
  const start = (centre: number, length: number, whole: number): number =>
    Math.round(Math.max(0, Math.min(centre - length / 2, whole - length)));
  return cropped(picture, start(x, size.width, picture.width), start(y, size.height, picture.height), size);
}

// A rotation must yield this many confident characters, which is two or three words.
const ENOUGH_TO_TURN = 12;

async function bestTurn(engine: Engine, sample: Picture): Promise<number> {
  let best = { turns: 0, score: ENOUGH_TO_TURN - 1 };
  for (const turns of [1, 2, 3]) {
    const score = confidentLength(linesIn(await engine.recognize(turned(sample, turns))));
    if (score > best.score) best = { turns, score };
    if (score > ENOUGH_TO_TURN * 10) break;
  }
  return best.turns;
}

function betterOf(first: Attempt, second: Attempt): Attempt {
  // Handwriting yields a few words by chance, whatever its rotation or lighting.
  const margin = second.illegible ? 2 : 1;
  return confidentLength(second.lines) > margin * confidentLength(first.lines) ? second : first;
}

async function upright(reader: Reader, picture: Picture, ink: Ink): Promise<Attempt> {
  let best = await attempt(reader, picture, ink);
  const lit = evenlyLit(picture, ink.tiles);
  if (lit) best = betterOf(best, await attempt(reader, lit));
  if (!best.mayBeTurned && !best.illegible) return best;
  const shown = lit ?? picture;
  const turns = await bestTurn(reader.engine, sampleOf(shown, best.unread));
  return turns === 0
    ? best
    : betterOf(best, { ...(await attempt(reader, turned(shown, turns))), turned: true });
}

/** Spanish gets a second reading, since reading every page in two languages would take half as long again. */
async function inItsLanguage(first: Attempt, reader: Reader, languages: readonly string[]): Promise<Attempt> {
  if (languages.includes('spa') || !hasSpanish(first.seen)) return first;
  const second = await attempt(
    { ...reader, engine: await engineFor(['spa', 'eng']) },
    first.picture,
    first.ink,
  );
  return confidentLength(second.lines) >= 0.95 * confidentLength(first.lines)
    ? { ...first, ...second }
    : first;
}

async function read(picture: Picture, languages: readonly string[], amidText: boolean): Promise<PageReading> {
  const ink = inkOn(picture);
  if (ink.isBlank) return { text: '' };
  const reader = { engine: await engineFor(languages), amidText };
  const best = await inItsLanguage(await upright(reader, picture, ink), reader, languages);
  const { width, height } = best.picture;
  const language = await otherLanguageOf(best.picture, best.seen, languages);
  const unread = best.dropsPrint ? UNREAD_PRINT : best.illegible && ILLEGIBLE;
  const reason = language ? languageGap(language) : unread;
  return {
    text: textOf(best.lines),
    placed: { width, height, lines: positionsOf(best.lines, width), ...(best.turned && { turned: true }) },
    engine: reader.engine.name,
    ...(reason && { failure: { reason } }),
    ...(language && { foreign: true }),
  };
}

/** Reads only what the page's typed text does not cover, which is quick, and leaves that text as it is. */
export async function recognize(drawing: Drawing, languages: readonly string[]): Promise<PageReading> {
  const { typed = [], scanned } = drawing;
  if (typed.length === 0) return read(drawing, languages, false);
  const rest = erased(drawing, typed);
  if (!scanned) return read(rest, languages, typed.length > STAMP_SPANS);
  // A scanner's text may lie a little off the print. So the rest only shows whether to read the page whole.
  const { marks } = inkOn(rest);
  const amount = amountOf(marks, rest);
  if (amount < FEW_WORDS / 2) return { text: '' };
  if (amount < STRAY_WRITING && printedRowsAmong(marks, 0) === 0) {
    const seen = linesIn(await (await engineFor(languages)).recognize(rest));
    if (confidentLength(seen) < ENOUGH_TO_READ) return { text: '' };
  }
  return read(drawing, languages, false);
}
