// A docket's sketches side by side in one buffer, and the comparisons that grouping makes between them.

import { scramble } from '../../../../rules/groups/phrases.ts';
import { sharedPhrases, SKETCH_BYTES } from '../../../../rules/groups/sketch.ts';

const INTS = SKETCH_BYTES / 4;
const BYTES_PER_BAND = 3;

/** Texts that share half of their phrases agree in some band four times in five, and near copies nearly always. */
const NARROW_BANDS = Math.floor(SKETCH_BYTES / BYTES_PER_BAND);
/** The last band is a hash of the whole sketch, so that exact copies always meet. */
export const BANDS = NARROW_BANDS + 1;

export class SketchTable {
  readonly length: number;
  /** How many phrases each text has. Zero when it has no sketch. */
  readonly phrases: Int32Array;
  readonly #bytes: Uint8Array;
  readonly #ints: Int32Array;

  constructor(
    length: number,
    phrases: Int32Array = new Int32Array(length),
    ints: Int32Array = new Int32Array(length * INTS),
  ) {
    this.length = length;
    this.phrases = phrases;
    this.#ints = ints;
    this.#bytes = new Uint8Array(ints.buffer);
  }

  /** Fills in texts from `first` on. The sketches are in hexadecimal. */
  put(first: number, phrases: readonly number[], sketches: string): void {
    this.phrases.set(phrases, first);
    Buffer.from(this.#ints.buffer).write(sketches, first * SKETCH_BYTES, 'hex');
  }

  /** Returns a view of the first `count` texts, without copying them. */
  first(count: number): SketchTable {
    return new SketchTable(count, this.phrases, this.#ints);
  }

  /** Writes every text's key for one band into `keys`. */
  writeKeys(band: number, keys: Int32Array): void {
    for (let text = 0; text < this.length; text++)
      keys[text] = band < NARROW_BANDS ? this.#narrowKey(text, band) : this.#wholeKey(text);
  }

  /** Visits each band in which one of the first `count` texts has the same key as `text`. */
  forEachSharedBand(text: number, count: number, visit: (other: number, band: number) => void): void {
    if (this.phrases[text] === 0) return;
    const bytes = this.#bytes;
    const own = bytes.slice(text * SKETCH_BYTES, (text + 1) * SKETCH_BYTES);
    const wholeKey = this.#wholeKey(text);
    for (let other = 0; other < count; other++) {
      if (this.phrases[other] === 0) continue;
      for (
        let band = 0, at = 0, from = other * SKETCH_BYTES;
        band < NARROW_BANDS;
        band++, at += BYTES_PER_BAND
      ) {
        if (bytes[from + at] === own[at] && this.#narrowKey(other, band) === this.#narrowKey(text, band))
          visit(other, band);
      }
      if (this.#wholeKey(other) === wholeKey) visit(other, NARROW_BANDS);
    }
  }

  /** Orders texts shortest first. Ties are broken by content, never by position, so that the order of arrival cannot matter. */
  compare(a: number, b: number): number {
    let difference = this.phrases[a]! - this.phrases[b]!;
    for (let at = 0; difference === 0 && at < INTS; at++)
      difference = this.#ints[a * INTS + at]! - this.#ints[b * INTS + at]!;
    return difference;
  }

  /** Estimates how many phrases the two texts have in common. */
  shared(a: number, b: number): number {
    const ints = this.#ints;
    let agreeing = SKETCH_BYTES;
    for (let at = 0; at < INTS; at++) {
      // Four bytes at once: the top bit of each says whether it differs, and the product adds those up.
      const differing = ints[a * INTS + at]! ^ ints[b * INTS + at]!;
      const flags = ((((differing & 0x7f7f_7f7f) + 0x7f7f_7f7f) | differing) >>> 7) & 0x0101_0101;
      agreeing -= Math.imul(flags, 0x0101_0101) >>> 24;
    }
    return sharedPhrases(agreeing, this.phrases[a]! + this.phrases[b]!);
  }

  #narrowKey(text: number, band: number): number {
    const bytes = this.#bytes;
    const at = text * SKETCH_BYTES + band * BYTES_PER_BAND;
    return bytes[at]! | (bytes[at + 1]! << 8) | (bytes[at + 2]! << 16);
  }

  #wholeKey(text: number): number {
    const ints = this.#ints;
    let key = 0;
    for (let at = text * INTS; at < (text + 1) * INTS; at++) key = (Math.imul(key, 31) + ints[at]!) | 0;
    return scramble(key);
  }
}
