// Reads the text that a person is asked to read of a comment: all of it, or what it adds to its form letter.

import type { Range } from '../../../rules/document/plain-text.ts';
import { type LetterText, letterTextOf, textFactsOf } from '../../../rules/groups/text-facts.ts';
import type { IndexedComment } from '../../../rules/index.ts';
import type { PlainComment } from '../../../rules/topics/comment-text.ts';
import type { IndexReader } from '../../stores/index/index-reader.ts';
import { type IndexPlace, openIndexReader } from '../../stores/index/open.ts';
import { additionOf } from './addition.ts';
import { leadOf, type WorkComment, type WorkItem } from './work.ts';

export interface ToRead {
  readonly comment: IndexedComment;
  readonly plain: PlainComment;
  readonly ranges: readonly Range[];
  /** For an addition: the form letter's sentences that the comment lacks. */
  readonly leftOut: readonly string[];
  /** Names the words that `ranges` were cut from, and the form letter that they leave out. */
  readonly version: string;
}

/** A reading is recorded with the version that was shown, so that it never covers words that came later. */
export const versionOf = (words: string, letter: string | null): string =>
  letter ? `${words}.${letter}` : words;

export function parseVersion(version: string): { words: string; letter: string | null } {
  const [words = '', letter = null] = version.split('.');
  return { words, letter };
}

export const lengthOf = ({ ranges }: Pick<ToRead, 'ranges'>): number =>
  ranges.reduce((sum, [start, end]) => sum + end - start, 0);

export class TextsToRead {
  readonly #index: IndexReader;
  /** A form letter's additions come one after another, so one letter is enough to keep. */
  #last: { readonly item: WorkItem; readonly text: LetterText; readonly body: string } | undefined;

  constructor(index: IndexReader) {
    this.#index = index;
  }

  /** Returns undefined if the comment has been withdrawn or removed since the work was divided. */
  async of({ id, item }: WorkComment): Promise<ToRead | undefined> {
    const rows = await this.#index.rowsOf({ docket: item.docket, comment: id });
    if (!rows?.comment) return undefined;
    const text = letterTextOf(rows);
    const letter = item.letter && (await this.#letterOf(item.letter));
    const { added, leftOut } = letter
      ? additionOf(text, letter.text)
      : { added: [[0, text.plain.text.length] satisfies Range], leftOut: [] };
    const version = versionOf(textFactsOf(rows, text).words, letter?.body ?? null);
    return { comment: rows.comment, plain: text.plain, ranges: added, leftOut, version };
  }

  async #letterOf(item: WorkItem): Promise<{ text: LetterText; body: string } | undefined> {
    if (this.#last?.item === item) return this.#last;
    const rows = await this.#index.rowsOf({ docket: item.docket, comment: leadOf(item).id });
    if (!rows?.comment) return undefined;
    const text = letterTextOf(rows);
    this.#last = { item, text, body: textFactsOf(rows, text).body };
    return this.#last;
  }
}

export async function withTextsToRead<T>(
  place: IndexPlace,
  work: (texts: TextsToRead) => Promise<T>,
): Promise<T> {
  const index = await openIndexReader(place);
  try {
    return await work(new TextsToRead(index));
  } finally {
    await index.close();
  }
}
