// Finds the passage that a person means, or says what is wrong with their quote.

import { type Place, placeAt, type PlainComment, flowAt } from '../../../rules/topics/comment-text.ts';
import { findQuote, wholeWordsAt } from '../../../rules/topics/find-quote.ts';
import { PipelineError, usageError } from '../../errors.ts';
import { checkCount } from '../../option-checks.ts';
import { oneLine } from '../../safe-text.ts';

// Comparing takes time and memory in proportion to the quote's length times the file's.
const LONGEST_COMPARED_CHARACTERS = 2000;

export interface PassageChoice {
  /** The passage's words. Without them or `end`, the excerpt is the whole comment. */
  readonly quote?: string;
  /** An offset in the comment's plain text. Of several places that have the quote, the nearest to it is taken. */
  readonly start?: number;
  /** With `start` and no quote: where the passage ends. A word that the range cuts is taken whole. */
  readonly end?: number;
}

async function notInComment(id: string, text: PlainComment, quote: string): Promise<PipelineError> {
  const [{ compare }, { patternOf }] = await Promise.all([
    import('../../query/check/compare.ts'),
    import('../../query/check/pattern.ts'),
  ]);
  const opening = oneLine(quote).slice(0, LONGEST_COMPARED_CHARACTERS);
  const pattern = patternOf(opening);
  const nearest =
    pattern.length > 0 && compare(opening, pattern, [...new Set(text.pieces.map(({ passage }) => passage))]);
  const spansFlows = findQuote({ ...text, flows: [[0, text.text.length]] }, quote).length > 0;
  if (spansFlows) return acrossFlowsError(id);
  return new PipelineError(
    'quote-not-found',
    `The quote is not in ${id}, word for word.`,
    nearest
      ? `The nearest passage is: "${nearest.quote}"`
      : `No passage is near it. To read the comment, run: pipeline show ${id}`,
  );
}

const acrossFlowsError = (id: string): PipelineError =>
  new PipelineError(
    'quote-not-found',
    `The passage runs from one file or note of ${id} into another.`,
    'Code each part by itself.',
  );

/** Returns null for the whole comment. `repeats` is how many places have the quote. */
export async function choosePassage(
  id: string,
  text: PlainComment,
  { quote, start, end }: PassageChoice,
): Promise<{ readonly place: Place | null; readonly repeats: number }> {
  checkCount('start', start, 0);
  checkCount('end', end, (start ?? 0) + 1);
  if (quote === undefined && end === undefined) return { place: null, repeats: 1 };
  if (end !== undefined && quote === undefined && end > text.text.length)
    throw usageError(
      `The text of ${id} ends before ${end}.`,
      'Read the comment again, since it may have changed.',
    );
  const range = quote === undefined ? wholeWordsAt(text, start ?? 0, end!) : undefined;
  const words = quote ?? text.text.slice(...range!);
  if (!/[\p{L}\p{N}]/u.test(words))
    throw usageError('The quote has no words.', 'Give some words of the comment, or no quote for all of it.');
  if (range && range[1] > flowAt(text, range[0])[1]) throw acrossFlowsError(id);
  if (range) return { place: placeAt(text, ...range), repeats: 1 };

  const places = findQuote(text, words);
  if (places.length === 0) throw await notInComment(id, text, words);
  const distanceOf = (place: Place): number =>
    start === undefined
      ? Number(text.text.slice(place.start, place.end) !== words.trim())
      : Math.abs(place.start - start);
  const place = places.reduce((best, next) => (distanceOf(next) < distanceOf(best) ? next : best));
  return { place, repeats: start === undefined ? places.length : 1 };
}
