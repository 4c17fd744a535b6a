// Tells a letter's prose from its trimmings: addresses, e-mail headers, greetings and signatures.

import { sentencesOf } from '../document/sentences.ts';

/** A sentence, or a line that is no sentence. */
export interface Piece {
  /** As written, on one line. */
  readonly text: string;
  /** False for a trimming. */
  readonly isProse: boolean;
}

const HEADER = /^\W{0,9}(from|to|cc|sent|date|subject|re|attn|fax|tel|phone|e-?mail)\s?:/i;
/** Any other short label with a figure after it, as mailing tools append. */
const LABELLED_FIGURE = /^[\p{L} ]{1,30}: ?[\d.]+$/u;
const GREETING = /^(dear|hello|hi|greetings|to whom|estimad[oa]s?)\b[^,:!]{0,80}[,:!]?$/i;
export const CLOSING =
  /^((very |most )?(sincerely|respectfully|faithfully|truly|cordially)|yours|(best |kind |warm )?regards|thanks?( you)?)( (yours|truly|submitted|sincerely))?([,.!]|,( [^\s.!?]+){1,3})?$/i;
const POINTER = /^(please |pls )?(see|find) (the |my |our )?(attach|enclos)\S*( \S+){0,2}$/i;
/** A campaign's instruction that the sender left in, such as "[Add your story here.]". */
const PLACEHOLDER = /^\[(add|insert) [^\]]*\]$/i;
const TRIMMINGS = [HEADER, LABELLED_FIGURE, GREETING, CLOSING, POINTER, PLACEHOLDER];

/** One of these words is enough to reverse a sentence. The `t` is that of "don't". */
export const STANCE_WORD = /^(not?|t|never|cannot|against|(support|oppos|agree|disagree|reject|approv)\w*)$/;

/** Whether the line has the set form of a header, a greeting or a closing. */
export const isSetPhrase = (line: string): boolean => TRIMMINGS.some((trimming) => trimming.test(line));

const SENTENCE_END = /[.!?。！？]["”’')]{0,2}$/;
const LOWER_CASE_WORD = /^["“‘'(]?[\p{Ll}\p{Lo}]['’\p{L}][^@\d/]*$/u;
/** These mark a sentence that is typed in capitals, since no name or address has them. */
const SENTENCE_WORD =
  /^(i|we|you|it|is|are|be|do|no|not|my|our|this|please|should|will|stop|the|too|oppose|support)\W*$/i;
/** A line this long that does not end a sentence was probably wrapped. */
const SHORTEST_WRAPPED_LINE = 45;
/** After the closing, an unfinished line up to this long is a name or a job title. */
const LONGEST_SIGNATURE_LINE = 60;

export function isProse(text: string): boolean {
  if (isSetPhrase(text)) return false;
  const words = text.split(' ');
  const count = (pattern: RegExp): number => words.filter((word) => pattern.test(word)).length;
  const isFinished = SENTENCE_END.test(text);
  if (count(SENTENCE_WORD) >= (isFinished ? 1 : 2)) return true;
  const lowerCase = count(LOWER_CASE_WORD);
  return isFinished ? 4 * lowerCase >= words.length : lowerCase >= 2 && 2 * lowerCase >= words.length;
}

const runsOn = (line: string, next: string): boolean =>
  !SENTENCE_END.test(line) &&
  !isSetPhrase(line) &&
  !isSetPhrase(next) &&
  (/^\p{Ll}+\b(?![@.]\w)/u.test(next) || (line.length >= SHORTEST_WRAPPED_LINE && isProse(line)));

export function piecesOf(letter: string): Piece[] {
  const lines = letter.split('\n').flatMap((line) => line.replaceAll(/\s+/g, ' ').trim() || []);
  const blocks: string[][] = [];
  lines.forEach((line, at) => {
    if (at > 0 && runsOn(lines[at - 1]!, line)) blocks.at(-1)!.push(line);
    else blocks.push([line]);
  });
  let isSignature = false;
  return blocks
    .map((block) => block.join(' '))
    .flatMap((block) => sentencesOf(block).map(({ start, end }) => block.slice(start, end)))
    .map((text) => {
      const isShortLine = text.length <= LONGEST_SIGNATURE_LINE && !SENTENCE_END.test(text);
      isSignature = CLOSING.test(text) || (isSignature && isShortLine);
      return { text, isProse: !isSignature && isProse(text) };
    });
}
