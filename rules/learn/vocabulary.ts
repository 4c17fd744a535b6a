// The terms that learning knows, and the TF-IDF vector of a passage over them.

import { isPair, type Terms } from './terms.ts';

/** A sparse vector. Its columns are places in a vocabulary. */
export interface Vector {
  readonly columns: Int32Array;
  readonly values: Float32Array;
}

// A term of one passage teaches next to nothing, and may be a name or an address.
const FEWEST_PASSAGES = 2;
const MOST_TERMS = 60_000;
// A pair says less than a stem, since its stems are counted too.
const PAIR_WEIGHT = 0.5;

export class Vocabulary {
  /** How many passages the terms were counted in. */
  readonly passages: number;
  /** In ascending order. */
  readonly hashes: Int32Array;
  /** For each term, how many passages had it. */
  readonly frequencies: Int32Array;
  readonly #columns = new Map<number, number>();
  readonly #rarities: Float32Array;

  constructor(passages: number, hashes: Int32Array, frequencies: Int32Array) {
    [this.passages, this.hashes, this.frequencies] = [passages, hashes, frequencies];
    for (const [column, hash] of hashes.entries()) this.#columns.set(hash, column);
    this.#rarities = Float32Array.from(frequencies, (frequency) => this.#rarity(frequency));
  }

  static of(passages: readonly Terms[]): Vocabulary {
    const counted = new Map<number, number>();
    for (const { hashes } of passages)
      for (const hash of hashes) counted.set(hash, (counted.get(hash) ?? 0) + 1);
    const kept: number[] = [];
    counted.forEach((count, hash) => count >= FEWEST_PASSAGES && kept.push(hash));
    if (kept.length > MOST_TERMS) kept.sort((a, b) => counted.get(b)! - counted.get(a)! || a - b);
    const hashes = Int32Array.from(kept.slice(0, MOST_TERMS)).toSorted();
    return new Vocabulary(
      passages.length,
      hashes,
      hashes.map((hash) => counted.get(hash)!),
    );
  }

  frequencyOf(hash: number): number {
    const column = this.#columns.get(hash);
    return column === undefined ? 0 : this.frequencies[column]!;
  }

  /** Unknown terms count toward the vector's length, so a passage on another subject has little weight anywhere. */
  vectorOf({ hashes, counts }: Terms): Vector {
    const [columns, values] = [new Int32Array(hashes.length), new Float32Array(hashes.length)];
    const unknown = this.#rarity(1);
    let [known, squares] = [0, 0];
    for (let at = 0; at < hashes.length; at++) {
      const column = this.#columns.get(hashes[at]!);
      const rarity = column === undefined ? unknown : this.#rarities[column]!;
      const times = counts[at] === 1 ? 1 : 1 + Math.log(counts[at]!);
      const value = times * rarity * (isPair(hashes[at]!) ? PAIR_WEIGHT : 1);
      squares += value * value;
      if (column === undefined) continue;
      columns[known] = column;
      values[known++] = value;
    }
    const length = Math.sqrt(squares);
    for (let at = 0; at < known; at++) values[at]! /= length;
    return { columns: columns.subarray(0, known), values: values.subarray(0, known) };
  }

  #rarity(frequency: number): number {
    return 1 + Math.log((this.passages + 1) / (frequency + 1));
  }
}
