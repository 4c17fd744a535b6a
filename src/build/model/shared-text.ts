// Parts a form letter's text from each writer's own, so that a model is sent the form letter once.

import { fastHash } from '../../../cache/hashes.ts';
import { piecesOf } from '../../../rules/groups/prose.ts';
import { type Piece, type Sentence, textOf } from '../../../rules/model/pieces.ts';

/** Each new member of a group has this many read again, which for short letters takes about a second. */
export const COPIES_COMPARED = 500;

const OWN = 0;
/** A longer part with no prose in it is a table or a list. */
const LONGEST_SIGNATURE = 400;

function saysSomething(part: Piece): boolean {
  const text = textOf(part);
  return text.length > LONGEST_SIGNATURE || piecesOf(text).some(({ isProse }) => isProse);
}

export class SharedText {
  /** By a sentence's digest: a number that is the same for sentences that the same copies have. */
  readonly #sets = new Map<string, number>();
  /** The sets that several copies have. */
  readonly #shared = new Set<number>();
  #lastSet = OWN;

  /** No two copies have the same text. */
  add(copy: Piece): void {
    const successors = new Map<number | undefined, number>();
    for (const digest of new Set(copy.map(({ key }) => fastHash(key)))) {
      const before = this.#sets.get(digest);
      if (!successors.has(before)) successors.set(before, ++this.#lastSet);
      this.#sets.set(digest, successors.get(before)!);
      if (before !== undefined) this.#shared.add(successors.get(before)!);
    }
  }

  /** Call it after the last copy. A sentence that only one copy has needs no entry. */
  forgetUnshared(): void {
    for (const [digest, set] of this.#sets) if (!this.#shared.has(set)) this.#sets.delete(digest);
    this.#shared.clear();
  }

  /**
   * Sentences go together when the same copies have them. So a writer who cut or changed a paragraph shares the rest
   * with everyone else. A part that is only a greeting, a name or an address is left out, unless that is all there is.
   */
  separate(sentences: Piece): Piece[] {
    const parts = new Map<number, Sentence[]>();
    for (const sentence of sentences) {
      const set = this.#sets.get(fastHash(sentence.key)) ?? OWN;
      if (!parts.has(set)) parts.set(set, []);
      parts.get(set)!.push(sentence);
    }
    const kept = [...parts.values()].filter(saysSomething);
    return kept.length > 0 ? kept : [...parts.values()];
  }
}
