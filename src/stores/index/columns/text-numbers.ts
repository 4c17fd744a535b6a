// Numbers texts in the order in which they are first seen. For a million names that were just parsed, this is
// quicker than a Map, and smaller.

/** The public writes the texts, so the hash must not be known beforehand. */
const SEED = Math.floor(Math.random() * 2 ** 31);

function hashOf(text: string): number {
  let hash = SEED;
  for (let at = 0; at < text.length; at++) {
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x5bd1_e995);
    hash ^= hash >>> 15;
  }
  return hash;
}

export class TextNumbers {
  /** The text that has each number. */
  readonly texts: string[] = [];
  /** A hash table of pairs: a text's number plus one, and its hash. At most half of the pairs are used. */
  #slots = new Int32Array(16);

  find(text: string): number | undefined {
    const held = this.#slots[this.#slotOf(text, hashOf(text))]!;
    return held === 0 ? undefined : held - 1;
  }

  /** Gives the text the next number, unless it has one. */
  add(text: string): number {
    const hash = hashOf(text);
    const slot = this.#slotOf(text, hash);
    if (this.#slots[slot] !== 0) return this.#slots[slot]! - 1;
    const count = this.texts.push(text);
    this.#slots[slot] = count;
    this.#slots[slot + 1] = hash;
    if (4 * count > this.#slots.length) this.#grow();
    return count - 1;
  }

  #slotOf(text: string, hash: number): number {
    const slots = this.#slots;
    const mask = slots.length - 2;
    let slot = hash & mask;
    while (slots[slot] !== 0 && (slots[slot + 1] !== hash || this.texts[slots[slot]! - 1] !== text))
      slot = (slot + 2) & mask;
    return slot;
  }

  #grow(): void {
    const old = this.#slots;
    const slots = (this.#slots = new Int32Array(2 * old.length));
    const mask = slots.length - 2;
    for (let from = 0; from < old.length; from += 2) {
      if (old[from] === 0) continue;
      let slot = old[from + 1]! & mask;
      while (slots[slot] !== 0) slot = (slot + 2) & mask;
      slots[slot] = old[from]!;
      slots[slot + 1] = old[from + 1]!;
    }
  }
}
