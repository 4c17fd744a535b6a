// Tells whether a line in the shape of a greeting, a name or an address also says something.
// A wrong yes costs a reader one short line, and a wrong no hides an opinion, so both tests lean to yes.

import { wordsIn } from './phrases.ts';
import { STANCE_WORD } from './prose.ts';

const setOf = (words: string): ReadonlySet<string> => new Set(words.split(/\s+/));

/** The words of slogans, demands and verdicts, and those that only a sentence has. */
const TELLING_WORDS = setOf(
  `abolish absurd angry awful bad ban but cancel cruel dangerous deny disgrace disgraceful disgusted enough extend
  finalize fix harmful hate horrible illegal insane is keep kill lower must outrageous pass protect raise reconsider
  reduce repeal rescind ridiculous save scrap shame shameful should since stop stupid terrible this too unacceptable
  unaffordable unconstitutional unfair unjust unless veto vote we why withdraw wrong yes`,
);
const TELLING_SIGN = /[?%\p{Sc}\p{Emoji_Presentation}]/u;

/** The words that greetings, closings and pointers to a file are made of. */
const COURTESIES = setOf(
  `and at attached attachment attachments best comment comments concern cordially dear enclosed faithfully file files
  find it kind letter madam madame may my of or our please regards respectfully see sincerely sir sirs submitted thank
  thanks the to truly very warm whom you yours`,
);
const LOWER_CASE_WORD = /(?<!\S)\p{Ll}[\p{L}'’]*(?=[.,:;!]*(?!\S))/gu;

export const statesView = (line: string, ownName: ReadonlySet<string>): boolean =>
  TELLING_SIGN.test(line) ||
  // A lone "t" is an initial here.
  wordsIn(line).some(
    (word) => (word !== 't' && STANCE_WORD.test(word)) || (TELLING_WORDS.has(word) && !ownName.has(word)),
  );

/** A greeting or a closing may run on into a sentence. One stray word is more likely a name in lower case. */
export const hasOwnWords = (line: string, ownName: ReadonlySet<string>): boolean =>
  (line.match(LOWER_CASE_WORD) ?? []).filter((word) => !COURTESIES.has(word) && !ownName.has(word)).length >
  1;
