// Turns people's coding into examples to learn from. A passage counts once, however many copies of it were coded.

import { hashOfText, scramble } from '../groups/phrases.ts';
import { wordsOf } from '../language/words.ts';
import type { PlainComment } from '../topics/comment-text.ts';
import type { Position } from '../topics/position.ts';
import { type Stretch, stretchesOf } from './stretches.ts';
import { likenessOf, type Terms, termsOf } from './terms.ts';

/** An excerpt, or the rejection of a suggestion. */
export interface Decision {
  readonly topic: string;
  readonly start: number;
  readonly end: number;
  readonly position: Position | null;
  readonly isRejection: boolean;
}

export interface CodedComment {
  readonly text: PlainComment;
  readonly decisions: readonly Decision[];
  /** Someone has read all of it, so what is not coded is under no topic. */
  readonly isRead: boolean;
  /** Names its form letter, if it is a copy of one. */
  readonly group: string | undefined;
}

export interface Example {
  readonly terms: Terms;
  /** Examples of one comment, or one form letter, have the same number. */
  readonly origin: number;
  /** Whether the passage is under a topic. Null where that is in doubt. */
  readonly topics: Map<string, boolean | null>;
  /** The passage is under no topic that `topics` leaves out. */
  isSettled: boolean;
  readonly positions: Set<Position>;
}

// Two copies of a form letter's passage are the same passage if they have this share of their terms in common.
const COPY_LIKENESS = 0.6;
const MOST_COPIES_COMPARED = 200;
// One long report that was read must not outweigh all the excerpts.
const MOST_UNCODED_PER_COMMENT = 40;
const MOST_UNCODED = 10_000;
const FEWEST_CODED_WHOLE = 5;
const SHARE_OF_WHOLE = 0.9;

const overlaps = (one: Pick<Stretch, 'start' | 'end'>, other: Decision): boolean =>
  one.start < other.end && other.start < one.end;

const keyOf = ({ hashes }: Terms): number =>
  hashes.reduce((key, hash) => scramble(key ^ hash), hashes.length);

const firstByKey = (examples: readonly Example[], count: number): Example[] =>
  examples
    .map((example) => ({ example, key: keyOf(example.terms) }))
    .sort((a, b) => a.key - b.key)
    .slice(0, count)
    .map(({ example }) => example);

/** A confirmation outranks a rejection, and both outrank a doubt. */
const RANKS = [undefined, null, false, true];

function note({ topics }: Example, topic: string, answer: boolean | null): void {
  if (RANKS.indexOf(answer) > RANKS.indexOf(topics.get(topic))) topics.set(topic, answer);
}

export function answerOf({ topics, isSettled }: Example, topic: string): boolean | undefined {
  const answer = topics.get(topic);
  return answer === undefined ? (isSettled ? false : undefined) : (answer ?? undefined);
}

export const isCoded = ({ topics }: Example): boolean => [...topics.values()].includes(true);

/** Add the comments in a fixed order, and the examples are the same whatever the order of the coding. */
export class Examples {
  readonly #byTerms = new Map<string, Example>();
  readonly #byGroup = new Map<string, Example[]>();
  /** The length of each excerpt that is the whole of a comment of several stretches. */
  readonly #codedWhole: number[] = [];
  #codedInPart = 0;

  add({ text, decisions, isRead, group }: CodedComment): void {
    const origin = hashOfText(group ?? text.text);
    const exampleOf = (words: readonly string[]): Example => ({
      terms: termsOf(words),
      origin,
      topics: new Map(),
      isSettled: false,
      positions: new Set(),
    });
    const excerpts = decisions.filter(({ isRejection }) => !isRejection);
    for (const decision of decisions.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
      const example = exampleOf(wordsOf(text.text.slice(decision.start, decision.end)));
      for (const other of excerpts)
        if (overlaps(decision, other) && other.topic !== decision.topic) note(example, other.topic, null);
      note(example, decision.topic, !decision.isRejection);
      example.isSettled = !decision.isRejection;
      if (decision.position && !decision.isRejection) example.positions.add(decision.position);
      this.#keep(example, group);
    }
    if (!isRead && (text.paragraphs.length < 2 || excerpts.length === 0)) return;

    const words = text.paragraphs.map((paragraph) => wordsOf(paragraph.text));
    const stretches = stretchesOf({ comment: text, words });
    if (stretches.length > 1 && excerpts.length > 0) this.#noteHabit(text, excerpts, words.flat().length);
    if (!isRead) return;
    const uncoded = stretches.filter((stretch) => !excerpts.some((excerpt) => overlaps(stretch, excerpt)));
    for (const example of firstByKey(
      uncoded.map((stretch) => exampleOf(stretch.words)),
      MOST_UNCODED_PER_COMMENT,
    )) {
      // A reader who has coded a topic once may pass over the rest of what the letter says on it.
      for (const { topic } of excerpts) note(example, topic, null);
      example.isSettled = true;
      this.#keep(example, group);
    }
  }

  all(): Example[] {
    const examples = [...this.#byTerms.values()];
    const isDecided = ({ topics }: Example): boolean =>
      [...topics.values()].some((answer) => answer !== null);
    const uncoded = examples.filter((example) => !isDecided(example));
    return [...examples.filter(isDecided), ...firstByKey(uncoded, MOST_UNCODED)];
  }

  /** Returns the length up to which the coders take a comment whole, or 0 if they pick passages. */
  wholeUpTo(): number {
    const lengths = this.#codedWhole.toSorted((a, b) => a - b);
    const isHabit = lengths.length >= FEWEST_CODED_WHOLE && lengths.length > this.#codedInPart;
    return isHabit ? lengths[Math.floor(SHARE_OF_WHOLE * lengths.length)]! : 0;
  }

  #noteHabit({ text }: PlainComment, excerpts: readonly Decision[], words: number): void {
    if (excerpts.every(({ start, end }) => end - start >= SHARE_OF_WHOLE * text.length))
      this.#codedWhole.push(words);
    else this.#codedInPart++;
  }

  #keep(example: Example, group: string | undefined): void {
    const { hashes } = example.terms;
    if (hashes.length === 0) return;
    const key = Buffer.from(hashes.buffer, hashes.byteOffset, hashes.byteLength).toString('latin1');
    const copies = (group && this.#byGroup.get(group)) || [];
    const same =
      this.#byTerms.get(key) ?? copies.find(({ terms }) => likenessOf(terms, example.terms) >= COPY_LIKENESS);
    if (same) {
      for (const [topic, answer] of example.topics) note(same, topic, answer);
      for (const position of example.positions) same.positions.add(position);
      same.isSettled ||= example.isSettled;
      return;
    }
    this.#byTerms.set(key, example);
    if (group && copies.length < MOST_COPIES_COMPARED) this.#byGroup.set(group, [...copies, example]);
  }
}
