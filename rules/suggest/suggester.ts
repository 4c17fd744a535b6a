// What a suggester is: one way to propose excerpts, prepared once for a docket and then called for each comment.

import type { Json, StepContext } from '../../graph/rule.ts';
import type { Passage } from '../passages.ts';
import type { PlainComment } from '../topics/comment-text.ts';
import type { Outline } from '../topics/topic.ts';
import type { SuggestedBy, Suggestion } from './suggestion.ts';

/** One comment's text. Every suggester receives the same object, so the words are found once. */
export interface SuggestedText {
  readonly comment: PlainComment;
  /** The words of each of the comment's paragraphs, as `wordsOf` gives them. */
  readonly words: readonly (readonly string[])[];
}

/** A range of the comment's plain text, within one flow. The rule adds its anchor and its place. */
export interface Finding extends Pick<Suggestion, 'topic'>, Partial<Pick<Suggestion, 'position' | 'score'>> {
  readonly start: number;
  readonly end: number;
}

/** Must depend on the text alone, because the answer for a form letter is used for each copy. */
export type Suggest = (text: SuggestedText) => readonly Finding[];

/** One of the docket's notices, as search has it, but without OCR. */
export interface NoticeToLink {
  /** Its Federal Register number, or else its document's id. */
  readonly id: string;
  readonly volume: number | null;
  readonly startPage: number | null;
  /** Its paragraphs, or the pages of its files. */
  readonly passages: readonly Passage[];
}

export interface NoticeSource {
  read(context: StepContext): Promise<readonly NoticeToLink[]>;
}

/** What each suggester looks for in one docket, by its name. One that has nothing to look for is left out. */
export type TopicCues = Readonly<Record<string, Json | undefined>>;

/** What a suggester may ask for besides the outline. */
export interface Materials {
  readonly notices: readonly NoticeToLink[];
  /** The bytes of the file that `topics --learn` wrote. */
  readonly learned: Uint8Array;
}

export interface Suggester<Cues = unknown, Needs extends keyof Materials = keyof Materials> {
  readonly name: Exclude<SuggestedBy, 'model'>;
  /** Raise it whenever the suggester would find something else in the same text. */
  readonly version: number;
  /** A change in these makes the suggestions stale. One that needs `learned` is off while there is no such file. */
  readonly needs?: readonly Needs[];
  /**
   * Returns all that the suggester uses of a docket's outline, so that no other edit makes anything stale.
   * Returns undefined if the outline gives it nothing to look for. Every build calls this, so it must be quick.
   */
  cuesIn(outline: Outline, docket: string): (Cues & Json) | undefined;
  /** Load any large module here, with `import()`, to keep it out of a build that has nothing to do. */
  prepare(cues: Cues, materials: Pick<Materials, Needs>): Suggest | Promise<Suggest>;
}
