// Decides which texts are copies of one form letter. The answer depends on the sketches alone, never on their order.
// Each text is compared only with the shortest text that shares a band of its sketch, so the work is linear.
// A change to how it decides needs a migration that marks every docket as unsettled.

import { scramble } from '../../../../rules/groups/phrases.ts';
import { BANDS, type SketchTable } from './sketch-table.ts';

/** Near copies share this fraction of the longer text. It is well over half, so that no text is a copy of two letters. */
const NEAR_COPY_SHARE = 0.6;
/** A text that adds too much to be a near copy is an extension if it contains this fraction of the letter. */
const EXTENSION_SHARE = 0.8;
/** A copy or an extension is at most this many times as long as the letter. */
const MAX_LENGTH_RATIO = 3;

export const NONE = -1;

export function likeness(
  table: SketchTable,
  text: number,
  shorter: number,
): 'copy' | 'extension' | undefined {
  const { phrases } = table;
  if (phrases[text]! > MAX_LENGTH_RATIO * phrases[shorter]!) return undefined;
  const shared = table.shared(text, shorter);
  if (shared >= NEAR_COPY_SHARE * phrases[text]!) return 'copy';
  return shared >= EXTENSION_SHARE * phrases[shorter]! ? 'extension' : undefined;
}

/** Disjoint sets of texts. */
class Clusters {
  readonly #parent: Int32Array;

  constructor(length: number) {
    this.#parent = new Int32Array(length);
    for (let text = 0; text < length; text++) this.#parent[text] = text;
  }

  of(text: number): number {
    const parent = this.#parent;
    while (parent[text] !== text) text = parent[text] = parent[parent[text]!]!;
    return text;
  }

  join(text: number, other: number): void {
    this.#parent[this.of(text)] = this.of(other);
  }

  all(): Int32Array {
    for (let text = 0; text < this.#parent.length; text++) this.#parent[text] = this.of(text);
    return this.#parent;
  }
}

/** Replaces each text's key with the shortest text that has that key. `slots` is room for a hash table of pairs. */
function findShortest(table: SketchTable, keys: Int32Array, slots: Int32Array): void {
  const { length, phrases } = table;
  const pairs = slots.length / 2;
  slots.fill(NONE);
  for (let text = 0; text < length; text++) {
    if (phrases[text] === 0) continue;
    const key = keys[text]!;
    let slot = 2 * ((scramble(key) >>> 1) % pairs);
    while (slots[slot] !== NONE && slots[slot + 1] !== key) slot = slot + 2 === slots.length ? 0 : slot + 2;
    if (slots[slot] === NONE || table.compare(text, slots[slot]!) < 0) slots[slot] = text;
    slots[slot + 1] = key;
    keys[text] = slot;
  }
  for (let text = 0; text < length; text++) keys[text] = phrases[text] === 0 ? text : slots[keys[text]!]!;
}

export interface Clustering {
  /** For each text, a text that stands for its cluster. */
  readonly clusters: Int32Array;
  /** Set for a text that is in its cluster as an extension, and so cannot bring in a near copy of its own. */
  readonly extensions: Uint8Array;
}

/**
 * Near copies form a cluster. A text with no near copy then joins the one letter that it holds most of.
 * So neither a comment that pastes two letters nor a passage that two letters share can merge their groups.
 */
export function cluster(table: SketchTable): Clustering {
  const { length } = table;
  const clusters = new Clusters(length);
  const hasCopy = new Uint8Array(length);
  const letterIn = new Int32Array(length).fill(NONE);
  const holdsMoreOf = (text: number, letter: number, other: number): boolean =>
    other === NONE ||
    (table.shared(text, letter) - table.shared(text, other) || table.compare(other, letter)) > 0;

  const shortest = new Int32Array(length);
  const slots = new Int32Array(2 * Math.ceil(1.5 * length + 1));
  for (let band = 0; band < BANDS; band++) {
    table.writeKeys(band, shortest);
    findShortest(table, shortest, slots);
    for (let text = 0; text < length; text++) {
      const shorter = shortest[text]!;
      if (shorter === text || clusters.of(text) === clusters.of(shorter)) continue;
      const kind = likeness(table, text, shorter);
      if (kind === 'extension' && holdsMoreOf(text, shorter, letterIn[text]!)) letterIn[text] = shorter;
      if (kind !== 'copy') continue;
      clusters.join(text, shorter);
      hasCopy[text] = hasCopy[shorter] = 1;
    }
  }

  const extensions = hasCopy.map((has, text) => Number(!has && letterIn[text] !== NONE));
  extensions.forEach((isExtension, text) => isExtension && clusters.join(text, letterIn[text]!));
  return { clusters: clusters.all(), extensions };
}
