// Tells whether a match is in words that the writer pasted from the docket's notice.

import { runningTextOf } from '../../../../rules/document/flows.ts';
import { NoticeWords } from '../../../../rules/notice/words.ts';
import type { Passage } from '../../../../rules/passages.ts';
import type { FoundComment, IndexReader } from '../../../stores/index/index-reader.ts';
import { preparedNotices } from '../../notices/read-notices.ts';
import type { IsPasted } from './snippet.ts';

// Three words are rare enough that most matches are ruled out without reading the notice word by word.
const CLUE_WORDS = 3;
const CLUE_CHARACTERS = 80;
// This many characters on each side of a match hold enough words to tell a pasted run.
const AROUND = 300;
const WORDS = /[\p{L}\p{N}]+/gu;

/** Returns a match's first word with its neighbors, for each side. A pasted run has the match and one side's words. */
function cluesAt(text: string, start: number): string[][] {
  const wordsIn = (from: number, to: number): string[] =>
    text.slice(Math.max(0, from), to).toLowerCase().match(WORDS) ?? [];
  const [own = '', ...after] = wordsIn(start, start + CLUE_CHARACTERS);
  const before = wordsIn(start - CLUE_CHARACTERS, start);
  return [before.slice(1 - CLUE_WORDS), after.slice(0, CLUE_WORDS - 1)]
    .filter((side) => side.length > 0)
    .map((side) => [own, ...side].sort((a, b) => b.length - a.length));
}

/** A notice can have a million words, so only the pages that have a match's words are read. */
class NoticePages {
  readonly words = new NoticeWords();
  readonly #passages: readonly Passage[];
  /** The text of each passage in lower case, until it is read. */
  readonly #unread: Map<number, string>;

  constructor(passages: readonly Passage[]) {
    this.#passages = passages;
    this.#unread = new Map(passages.map(({ text }, at) => [at, text.toLowerCase()]));
  }

  readThoseWith(clues: readonly (readonly string[])[]): void {
    for (const [at, text] of this.#unread) {
      if (!clues.some((words) => words.every((word) => text.includes(word)))) continue;
      const [from, to] = [
        at - Number(this.#passages[at - 1]?.runsOn !== undefined),
        at + Number(this.#passages[at]!.runsOn !== undefined),
      ];
      this.words.add(runningTextOf(this.#passages.slice(from, to + 1)));
      this.#unread.delete(at);
    }
  }
}

const pagesOf = preparedNotices((notices) => new NoticePages(notices.flatMap(({ passages }) => passages)));

export class PastedMatches {
  readonly #index: IndexReader;
  readonly #byDocket = new Map<string, NoticePages | undefined>();

  constructor(index: IndexReader) {
    this.#index = index;
  }

  async readNoticesOf(comments: Iterable<FoundComment>): Promise<void> {
    for (const { docket, document } of comments) {
      if (document || this.#byDocket.has(docket)) continue;
      this.#byDocket.set(docket, await pagesOf(this.#index, docket));
    }
  }

  /** Call `readNoticesOf` first. Returns undefined for a docket that has no notice. */
  in(docket: string): IsPasted | undefined {
    const notice = this.#byDocket.get(docket);
    if (!notice) return undefined;
    return (text, { start, end }) => {
      notice.readThoseWith(cluesAt(text, start));
      const from = Math.max(0, start - AROUND);
      const ranges = notice.words.pastedIn(text.slice(from, end + AROUND));
      // A match may open or close with a sign, as "$5" and "501(r)" do, and a run never does.
      return ranges.some(([first, last]) => from + first <= start + 1 && end - 1 <= from + last);
    };
  }
}
