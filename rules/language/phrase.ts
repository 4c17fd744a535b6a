// What the index can look up.

/** Words that must follow one another. `501(r)` is the two words `501` and `r`. */
export interface Phrase {
  /** Empty when the phrase is all punctuation, and is then looked for exactly as typed. */
  readonly words: readonly string[];
  /** The last word need only begin a word of the text. */
  readonly prefix: boolean;
  readonly typed: string;
}
