// Parts a form letter's text from each writer's own, so that a model is sent the form letter once.

import { fastHash } from '../../../cache/hashes.ts';
import { piecesOf } from '../../../rules/groups/prose.ts';
import { type Piece, type Sentence, textOf } from '../../../rules/model/pieces.ts';

/** More copies find more of what writers share, but break the letter into smaller requests that say less. */
export const COPIES_COMPARED = 15;

const OWN = 0;

export class SharedText {
  /** For each sentence that several copies have, by its digest: one bit for each of those copies. */
  readonly #holders = new Map<string, number>();

  /** No two copies have the same text. */
  constructor(copies: readonly Piece[]) {
    for (const [at, copy] of copies.entries()) {
      for (const digest of copy.map(({ key }) => fastHash(key)))
        this.#holders.set(digest, (this.#holders.get(digest) ?? 0) | (1 << at));
    }
    for (const [digest, bits] of this.#holders) if ((bits & (bits - 1)) === 0) this.#holders.delete(digest);
  }

  /**
   * Sentences go together when the same copies have them. So a writer who cut or changed a paragraph shares the rest
   * with everyone else. A part that is only a greeting, a name or an address is left out, unless that is all there is.
   */
  separate(sentences: Piece): Piece[] {
    const parts = new Map<number, Sentence[]>();
    for (const sentence of sentences) {
      const holders = this.#holders.get(fastHash(sentence.key)) ?? OWN;
      if (!parts.has(holders)) parts.set(holders, []);
      parts.get(holders)!.push(sentence);
    }
    const prose = [...parts.values()].filter((part) => piecesOf(textOf(part)).some(({ isProse }) => isProse));
    return prose.length > 0 ? prose : [...parts.values()];
  }
}
