// Finds a letter's body: what lies between its greeting and its signature. Copies with the same body are read
// only once, so a line stays in the body unless it is certain to be a trimming.

import type { Range } from '../document/plain-text.ts';
import { type Sentence, sentencesOf } from '../document/sentences.ts';
import type { PlainComment } from '../topics/comment-text.ts';
import { wordsIn } from './phrases.ts';
import { CLOSING, isProse, isSetPhrase } from './prose.ts';
import { hasOwnWords, statesView } from './viewpoint.ts';

/** A letterhead or a signature block fits in this many characters. */
const LONGEST_TRIMMINGS = 500;
const LONGEST_TRIMMING = 100;
const MOST_WORDS_IN_NAME = 5;

/** A subject line can state a position. */
const SUBJECT = /^\W*(subject|re)\s?:/i;
/** A street, a ZIP code, a telephone number, a date, or an e-mail address. */
const ADDRESS =
  /\d{4}|\S@\S|\bbox \d|\b(suite|apt|ste)\b|^\d.*\b(st|street|ave|avenue|rd|road|dr|drive|ln|lane|blvd|way|ct|court|pl|place|cir|circle)\b/i;

interface Piece extends Sentence {
  readonly text: string;
}

/** Returns a part of the text with the line breaks inside its paragraphs put back, since an address is made of lines. */
function linesIn({ text, pieces }: PlainComment, [start, end]: Range): string {
  let lines = text.slice(start, end);
  for (const { at, paragraph } of pieces) {
    if (at >= end || at + paragraph.text.length <= start) continue;
    const from = Math.max(at, start);
    for (const { index } of paragraph.text.slice(from - at, end - at).matchAll(/\n/g)) {
      const place = from - start + index;
      if (lines[place] === ' ') lines = `${lines.slice(0, place)}\n${lines.slice(place + 1)}`;
    }
  }
  return lines;
}

/** Returns the sentences of each line between two offsets. */
function piecesIn(comment: PlainComment, [start, end]: Range): Piece[] {
  return [...linesIn(comment, [start, end]).matchAll(/.+/g)].flatMap(({ 0: line, index }) =>
    sentencesOf(line).map((sentence) => ({
      start: start + index + sentence.start,
      end: start + index + sentence.end,
      text: line.slice(sentence.start, sentence.end).replaceAll(/\s{2,}|[^\S ]/g, ' '),
    })),
  );
}

const isAddress = (text: string): boolean => ADDRESS.test(text) && !isProse(text);

function isTrimming(pieces: readonly Piece[], at: number, ownName: ReadonlySet<string>): boolean {
  const { text } = pieces[at]!;
  if (text.length > LONGEST_TRIMMING || SUBJECT.test(text) || isProse(text)) return false;
  if (statesView(text, ownName)) return false;
  if (isSetPhrase(text)) return !hasOwnWords(text, ownName);
  if (text.includes('!')) return false;
  const words = wordsIn(text);
  if (isAddress(text) || words.every((word) => word.length === 1 || ownName.has(word))) return true;
  if (words.length > MOST_WORDS_IN_NAME) return false;
  // "Jane Roe" and "Families First" look alike, so only its neighbours and the record show that a line is a name.
  const [before = '', after = ''] = [pieces[at - 1]?.text, pieces[at + 1]?.text];
  const fitsRecord = ownName.size === 0 || words.some((word) => ownName.has(word));
  return isAddress(after) || (CLOSING.test(before) && fitsRecord);
}

/** `submitter` is the name in the record. A text that has nothing but trimmings is all body. */
export function bodyOf(comment: PlainComment, submitter: string | null): Range {
  const { text, struck } = comment;
  // Only the digest of the whole comment tells which words are struck out.
  if (struck.length > 0) return [0, text.length];
  const ownName = new Set(wordsIn(submitter ?? ''));
  const edge = LONGEST_TRIMMINGS + LONGEST_TRIMMING;
  const head = piecesIn(comment, [0, edge]);
  const first = head.find(({ end }, at) => end > LONGEST_TRIMMINGS || !isTrimming(head, at, ownName));
  const tail = piecesIn(comment, [Math.max(0, text.length - edge), text.length]);
  const last = tail.findLast(
    ({ start }, at) => text.length - start > LONGEST_TRIMMINGS || !isTrimming(tail, at, ownName),
  );
  return first && last && first.start < last.end ? [first.start, last.end] : [0, text.length];
}
