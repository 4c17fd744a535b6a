// Holds what a model answered against the piece that it was given, and against the outline.

import { sentencesOf } from '../document/sentences.ts';
import { type Place, type PlainComment, quoteAt } from '../topics/comment-text.ts';
import { findQuote } from '../topics/find-quote.ts';
import { type Position, POSITIONS } from '../topics/position.ts';
import type { Piece } from './pieces.ts';
import type { Dropped, ModelTopic } from './question.ts';

export interface CheckedFinding {
  readonly topic: string;
  readonly position: Position | null;
  /** Cut from the comment, so none of the model's own words is ever stored. */
  readonly quote: string;
}

export interface Answer {
  readonly findings: readonly CheckedFinding[];
  readonly dropped: Dropped;
}

function liesIn(comment: PlainComment, piece: Piece, { start, end }: Place): boolean {
  let covered = start;
  for (const sentence of piece) {
    if (sentence.end <= covered) continue;
    if (sentence.start >= end || comment.text.slice(covered, sentence.start).trim()) return false;
    covered = sentence.end;
    if (covered >= end) return true;
  }
  return false;
}

/**
 * Returns where a piece has the quote, or nothing if it does not have all of it. There are several places when the
 * quote's sentences do not stand together, as where a writer has put their own words into a form letter.
 */
export function placesOf(comment: PlainComment, piece: Piece, quote: string): Place[] {
  const find = (words: string): Place | undefined =>
    findQuote(comment, words).find((place) => liesIn(comment, piece, place));
  const whole = find(quote);
  if (whole) return [whole];
  const places = sentencesOf(quote).map(({ start, end }) => find(quote.slice(start, end)));
  return places.every((place) => place !== undefined) ? places : [];
}

const folded = (value: unknown): string => (typeof value === 'string' ? value.trim().toLowerCase() : '');

export function checkedAnswer(
  answer: readonly unknown[],
  comment: PlainComment,
  piece: Piece,
  topics: readonly ModelTopic[],
): Answer {
  const findings: CheckedFinding[] = [];
  const dropped = { quotes: 0, topics: 0 };
  for (const item of answer) {
    const given = Object(item) as Readonly<Record<string, unknown>>;
    const topic =
      topics.find(({ id }) => id === given.topic) ??
      topics.find(({ id }) => folded(id) === folded(given.topic));
    if (!topic) {
      dropped.topics++;
      continue;
    }
    const places = typeof given.quote === 'string' ? placesOf(comment, piece, given.quote) : [];
    if (places.length === 0) dropped.quotes++;
    const position = POSITIONS.find((known) => known === folded(given.position)) ?? null;
    for (const { start, end } of places)
      findings.push({ topic: topic.id, position, quote: quoteAt(comment, start, end) });
  }
  return { findings, dropped };
}
