// Reads one picture, whichever way up it is, and says whether writing on it was left unread.

import { cleanText } from '../readers/clean-text.ts';
import { markBrokenWords, mendBrokenWords } from '../readers/hyphens.ts';
import { cropped, type Picture, turned } from '../readers/picture.ts';
import { type Engine, engineFor } from './engine.ts';
import { type Box, inkOn } from './ink.ts';
import type { PageReading } from './page-reading.ts';
import { believable, type Line, linesIn, solidLength, textOf } from './words.ts';

const ILLEGIBLE = 'has writing that OCR cannot read with confidence, such as handwriting; read it by eye';

// Amounts of writing are lengths, in sides of the page: a full line of type is about 0.5.
// A signature, a logo and a date stamp together stay below this.
const STRAY_WRITING = 1;
// Five lines by hand are a gap however much is typed around them.
const PARAGRAPH = 2.5;
// On a page with nothing else, even two or three words count.
const FEW_WORDS = 0.15;

interface Attempt {
  readonly lines: readonly Line[];
  /** The marks that no believed word covers. */
  readonly unread: readonly Box[];
  readonly illegible: boolean;
}

const centreOf = ({ left, top, width, height }: Box): [number, number] => [
  left + width / 2,
  top + height / 2,
];

function covers(word: Box, mark: Box): boolean {
  const [x, y] = centreOf(mark);
  return x >= word.left && x <= word.left + word.width && y >= word.top && y <= word.top + word.height;
}

const isGap = (missed: number, all: number): boolean =>
  missed > PARAGRAPH ||
  (missed > STRAY_WRITING && missed > all * 0.25) ||
  (missed > FEW_WORDS && missed > all * 0.75);

async function attempt(engine: Engine, picture: Picture, marks: readonly Box[]): Promise<Attempt> {
  const lines = believable(linesIn(await engine.recognize(picture)));
  const words = lines.flatMap((line) => line.words);
  const unread = marks.filter((mark) => !words.some((word) => covers(word, mark)));
  const amountOf = (boxes: readonly Box[]): number =>
    boxes.reduce((sum, { width }) => sum + width, 0) / Math.sqrt(picture.width * picture.height);
  return { lines, unread, illegible: isGap(amountOf(unread), amountOf(marks)) };
}

/** A part of the page around the middle of the unread writing: enough to tell which way is up. */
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

// Two or three words.
const ENOUGH_TO_TURN = 12;

async function bestTurn(engine: Engine, sample: Picture): Promise<number> {
  let best = { turns: 0, score: ENOUGH_TO_TURN - 1 };
  for (const turns of [1, 2, 3]) {
    const score = solidLength(linesIn(await engine.recognize(turned(sample, turns))));
    if (score > best.score) best = { turns, score };
    if (score > ENOUGH_TO_TURN * 10) break;
  }
  return best.turns;
}

export async function recognize(picture: Picture, languages: readonly string[]): Promise<PageReading> {
  const { isBlank, marks } = inkOn(picture);
  if (isBlank) return { text: '' };
  const engine = await engineFor(languages);
  let best = await attempt(engine, picture, marks);
  const turns = best.illegible ? await bestTurn(engine, sampleOf(picture, best.unread)) : 0;
  if (turns > 0) {
    const upright = turned(picture, turns);
    const second = await attempt(engine, upright, inkOn(upright).marks);
    // Handwriting yields a few chance words whichever way up it is.
    const margin = second.illegible ? 2 : 1;
    if (solidLength(second.lines) > margin * solidLength(best.lines)) best = second;
  }
  const [text = ''] = mendBrokenWords([markBrokenWords(textOf(best.lines))]);
  return {
    text: cleanText(text),
    engine: engine.name,
    ...(best.illegible && { failure: { reason: ILLEGIBLE } }),
  };
}
