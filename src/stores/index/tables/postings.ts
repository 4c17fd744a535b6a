// Lists of the passages that contain a term. A list can have millions of ids, so these use typed arrays and
// plain loops.

import { commentOf, headingOf, PASSAGES_PER_COMMENT } from './schema.ts';

export interface Postings {
  /** The passage ids, ascending. */
  readonly passages: Float64Array;
  /** How often each passage contains the term, up to `MAX_FREQUENCY`. */
  readonly frequencies: Uint8Array;
}

export const MAX_FREQUENCY = 255;
const EARLY_POSITIONS = 16;

/** Returns postings in which every frequency is 1, for when the real frequencies are unknown. */
export const postingsWithFrequencyOne = (ids: readonly number[]): Postings => ({
  passages: Float64Array.from(ids).sort(),
  frequencies: new Uint8Array(ids.length).fill(1),
});

export class PostingsBuilder {
  #passages = new Float64Array(8);
  #frequencies = new Uint8Array(8);
  #count = 0;

  /** Passages must be added in ascending order. */
  add(passage: number, times: number): void {
    if (this.#count === this.#passages.length) this.#grow();
    this.#passages[this.#count] = passage;
    this.#frequencies[this.#count++] = times < MAX_FREQUENCY ? times : MAX_FREQUENCY;
  }

  addAll(passages: Float64Array, times: Uint8ClampedArray): void {
    while (this.#count + passages.length > this.#passages.length) this.#grow();
    this.#passages.set(passages, this.#count);
    this.#frequencies.set(times.subarray(0, passages.length), this.#count);
    this.#count += passages.length;
  }

  postings(): Postings {
    const count = this.#count;
    return { passages: this.#passages.subarray(0, count), frequencies: this.#frequencies.subarray(0, count) };
  }

  /** Grows eightfold. Space that is never written to takes no memory, and fewer copies leave less garbage. */
  #grow(): void {
    const { passages, frequencies } = this.postings();
    (this.#passages = new Float64Array(8 * this.#passages.length)).set(passages);
    (this.#frequencies = new Uint8Array(this.#passages.length)).set(frequencies);
  }
}

function sumOfTwo(one: Postings, other: Postings): Postings {
  const [a, b] = [one.passages, other.passages];
  const passages = new Float64Array(a.length + b.length);
  const frequencies = new Uint8Array(passages.length);
  let count = 0;
  for (let inA = 0, inB = 0; inA < a.length || inB < b.length; count++) {
    const passage = inB === b.length || (inA < a.length && a[inA]! < b[inB]!) ? a[inA]! : b[inB]!;
    let times = 0;
    if (inA < a.length && a[inA] === passage) times += one.frequencies[inA++]!;
    if (inB < b.length && b[inB] === passage) times += other.frequencies[inB++]!;
    passages[count] = passage;
    frequencies[count] = Math.min(times, MAX_FREQUENCY);
  }
  return { passages: passages.subarray(0, count), frequencies: frequencies.subarray(0, count) };
}

/** Returns the passages that are in any of the lists, with their frequencies added up. */
export function sumOf(all: readonly Postings[]): Postings {
  const lists = all.filter(({ passages }) => passages.length > 0);
  if (lists.length < 2) return lists[0] ?? postingsWithFrequencyOne([]);
  const middle = lists.length >> 1;
  return sumOfTwo(sumOf(lists.slice(0, middle)), sumOf(lists.slice(middle)));
}

/** Returns the postings of the first list whose passages are in the second too. */
export function common({ passages, frequencies }: Postings, { passages: others }: Postings): Postings {
  const found = new PostingsBuilder();
  for (let at = 0, next = 0; at < passages.length && next < others.length; at++) {
    while (next < others.length - 1 && others[next]! < passages[at]!) next++;
    if (others[next] === passages[at]) found.add(passages[at]!, frequencies[at]!);
  }
  return found.postings();
}

/** Takes passages in any order, and adds up the frequencies of a passage that is added more than once. */
export class PostingsSum {
  /**
   * One byte for each of the first 16 passages of each comment. Few comments have more, and those go in
   * `#late`.
   */
  readonly #early: Uint8Array;
  readonly #late = new Map<number, number>();
  readonly #lowestComment: number;

  constructor(lowestComment: number, highestComment: number) {
    this.#lowestComment = lowestComment;
    this.#early = new Uint8Array((highestComment - lowestComment + 1) * EARLY_POSITIONS);
  }

  /** A passage of a comment outside the range may be ignored. */
  add(passage: number, times: number): void {
    const comment = commentOf(passage);
    const position = passage - headingOf(comment);
    const slot = (comment - this.#lowestComment) * EARLY_POSITIONS + position;
    if (position >= EARLY_POSITIONS) this.#late.set(passage, (this.#late.get(passage) ?? 0) + times);
    else if (slot >= 0 && slot < this.#early.length)
      this.#early[slot] = Math.min(this.#early[slot]! + times, MAX_FREQUENCY);
  }

  postings(): Postings {
    const [early, late, sum] = [
      this.#early,
      Float64Array.from(this.#late.keys()).sort(),
      new PostingsBuilder(),
    ];
    const fours = new Int32Array(early.buffer);
    let next = 0;
    for (let first = 0; first < early.length; first += EARLY_POSITIONS) {
      const heading = headingOf(this.#lowestComment + first / EARLY_POSITIONS);
      // Most bytes are zero, so they are skipped four at a time.
      for (let four = first; four < first + EARLY_POSITIONS; four += 4) {
        if (fours[four >> 2] === 0) continue;
        for (let at = four; at < four + 4; at++)
          if (early[at] !== 0) sum.add(heading + at - first, early[at]!);
      }
      for (; next < late.length && late[next]! < heading + PASSAGES_PER_COMMENT; next++) {
        sum.add(late[next]!, this.#late.get(late[next]!)!);
      }
    }
    return sum.postings();
  }
}
