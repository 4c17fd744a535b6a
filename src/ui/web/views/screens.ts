// Cuts a long text into screens that a browser shows at once, and finds the place that a link cites.

import type { SpanKind } from '../../../../rules/document/marked-text.ts';
import { type ParagraphPlace, paragraphPlacesOf } from '../../../../rules/document/paragraphs.ts';
import { spansFrom } from '../../../../rules/document/plain-text.ts';
import type { IndexedAttachment, Passage } from '../../../../rules/index.ts';
import type { Place } from '../requests/links.ts';

// About 30 printed pages.
const SCREEN_CHARACTERS = 100_000;
// Each paragraph also counts this many characters for its markup, so that a million empty-looking lines do not make one screen.
const PARAGRAPH_OVERHEAD = 100;
const LONGEST_PIECE = 20_000;

/** A page, a notice's paragraph, a paragraph of a text with no pages, or a piece of any of these that is very long. */
export interface Block {
  readonly passage: Passage;
  readonly file: string | null;
  /** The paragraph's number, from 1, as citations count them. Null for a page. */
  readonly paragraph: number | null;
  readonly paragraphs: readonly ParagraphPlace[];
}

const INLINE_SPANS: ReadonlySet<SpanKind> = new Set(['struck', 'mark', 'escaped']);

function* piecesOf(passage: Passage, place: ParagraphPlace): Generator<ParagraphPlace> {
  const { text } = passage;
  let { start } = place;
  while (place.end - start > LONGEST_PIECE) {
    const longest = text.slice(start, start + LONGEST_PIECE);
    const length =
      longest.lastIndexOf('\n') + 1 ||
      longest.lastIndexOf(' ') + 1 ||
      longest.replace(/[\ud800-\udbff]$/, '').length;
    // A cut inside struck wording would show its syntax, and lose the strike.
    const end = spansFrom(passage, [start, start + length]).reduce(
      (latest, [kind, , spanEnd]) => (INLINE_SPANS.has(kind) ? Math.max(latest, spanEnd) : latest),
      start + length,
    );
    if (end >= place.end) break;
    yield { ...place, start, end };
    start = end;
  }
  yield start === place.start ? place : { ...place, start };
}

function* blocksOf(passage: Passage, file: string | null): Generator<Block> {
  const isWhole = passage.page !== null || passage.anchor !== undefined;
  let paragraphs: ParagraphPlace[] = [];
  for (const place of paragraphPlacesOf(passage)) {
    for (const piece of piecesOf(passage, place)) {
      paragraphs.push(piece);
      if (isWhole && piece.end - paragraphs[0]!.start < LONGEST_PIECE) continue;
      yield { passage, file, paragraph: isWhole ? null : place.number, paragraphs };
      paragraphs = [];
    }
  }
  if (paragraphs.length > 0) yield { passage, file, paragraph: null, paragraphs };
}

/** Returns at least one screen, which may be empty. */
export function screensOf(
  passages: readonly Passage[],
  attachments: readonly IndexedAttachment[],
): Block[][] {
  const screens: Block[][] = [[]];
  let room = SCREEN_CHARACTERS;
  for (const passage of passages) {
    for (const block of blocksOf(passage, attachments[passage.attachment ?? -1]?.file ?? null)) {
      if (room <= 0) {
        screens.push([]);
        room = SCREEN_CHARACTERS;
      }
      screens.at(-1)!.push(block);
      for (const { start, end } of block.paragraphs) room -= end - start + PARAGRAPH_OVERHEAD;
    }
  }
  return screens;
}

export const placeOf = ({ file, paragraph, passage }: Block): Place => ({
  file,
  member: passage.member,
  page: passage.page,
  paragraph,
  anchor: passage.anchor,
});

/** A field that the place leaves out matches any block, so a place with only a file leads to the file's start. */
export function isAt(block: Block, place: Place): boolean {
  const { file, member, page, paragraph, anchor } = placeOf(block);
  const isWithinFile = (place.page ?? place.paragraph ?? place.member ?? null) !== null;
  return (
    file === (place.file ?? null) &&
    (!isWithinFile || member === (place.member ?? null)) &&
    // A notice's paragraph may be cited by a later page than the one that it starts on.
    (Boolean(place.anchor) || page === (place.page ?? page)) &&
    paragraph === (place.paragraph ?? paragraph) &&
    anchor === (place.anchor ?? anchor)
  );
}

/** Returns the index of the screen that shows an offset of a passage's stored text. */
export function screenAt(screens: readonly (readonly Block[])[], passage: Passage, offset: number): number {
  const holds = (block: Block): boolean => block.passage === passage && block.paragraphs.at(-1)!.end > offset;
  return Math.max(
    0,
    screens.findIndex((blocks) => blocks.some(holds)),
  );
}
