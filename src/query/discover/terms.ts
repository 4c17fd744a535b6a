// Finds the words and phrases that several writers use, and notes how each is used.

import { isEnglishWord } from '../../../rules/layout/english.ts';
import { BEFORE_NOUN, BEFORE_THING } from './plain-words.ts';
import { isCapitalized, isCoined, type Word } from './words.ts';

const LONGEST_PHRASE = 4;

/** A sentence, with the number of the text that it is from. */
export interface Statement {
  readonly writer: number;
  readonly words: readonly Word[];
}

/** A word or a phrase, in the singular and the plural. Each writer's first use alone is counted. */
export interface Term {
  readonly keys: readonly string[];
  /** The number of writers. */
  uses: number;
  inLowerCase: number;
  /** Uses as an acronym, a code or a brand. */
  coined: number;
  /** Uses as a name that follows an article, or that is a place's. */
  asThing: number;
  /** Uses that are a whole noun phrase, as far as the neighbouring words show. */
  asNoun: number;
  /** The number of writers who use it in more than one sentence. */
  repeated: number;
  /** Each wording as it was typed, with the number of its uses. */
  readonly wordings: Map<string, number>;
  /** The statement that has each writer's first use. */
  readonly statements: number[];
}

/** Calls `visit` with each phrase of a sentence. Only "of" may stand between its words. A phrase grows while `visit` returns true. */
function eachPhrase(words: readonly Word[], visit: (key: string, from: number, to: number) => boolean): void {
  for (const [from, first] of words.entries()) {
    let key = first.key;
    if (!key || !visit(key, from, from + 1)) continue;
    for (let to = from + 1; to < from + LONGEST_PHRASE && (words[to]?.joint ?? 'stop') !== 'stop'; to++) {
      const word = words[to]!;
      if (word.folded === 'of') key += ' of';
      else if (!word.key || !visit((key += ` ${word.key}`), from, to + 1)) break;
    }
  }
}

/** These follow a verb far more often than a noun. */
const OPENS_OBJECT = /^(?:the|an?|their|our|my|its|them|it|us|this|these)$/;

/** Returns how surely some words are a whole noun phrase, from 0 to 1. */
function nounnessOf(own: readonly Word[], previous: string, after: Word | undefined): number {
  if (own[0]!.joint === '-' || previous === 'to' || (own.length === 1 && !BEFORE_NOUN.has(previous)))
    return 0;
  if (!after) return 1;
  // A phrase may also describe the noun after it, as in "sea level rise".
  if (after.key) return own.length > 1 ? 0.5 : 0;
  return Number(after.joint === ' ' && !OPENS_OBJECT.test(after.folded));
}

function addUse(term: Term, words: readonly Word[], from: number, to: number): void {
  const own = words.slice(from, to);
  const before = own[0]!.joint === 'stop' ? undefined : words[from - 1];
  const after = words[to]?.joint === 'stop' ? undefined : words[to];
  const previous = before?.folded ?? '';
  // A sentence's first capital does not make a name of a phrase that opens with an ordinary word.
  const isName = (word: Word, at: number): boolean =>
    isCapitalized(word) && (from + at > 0 || own.length === 1 || !isEnglishWord(word.folded));
  // Two words in capitals are no acronyms, and may be "JANE ROE".
  const coinages = [before, ...own, after].filter((word) => word && isCoined(word)).length;
  // In "the Roe case", the article is the case's.
  const isWholeName = isCapitalized(own.at(-1)!) && !after?.key;
  term.uses++;
  term.asNoun += nounnessOf(own, previous, after);
  if (!own.some(isName)) term.inLowerCase++;
  if (coinages === 1 && own.some(isCoined) && own.every((word, at) => isCoined(word) || !isName(word, at)))
    term.coined++;
  if (isWholeName && BEFORE_THING.has(previous)) term.asThing++;
  const typed = own.map((word, at) => (at > 0 ? word.joint : '') + word.typed).join('');
  term.wordings.set(typed, (term.wordings.get(typed) ?? 0) + 1);
}

function recurringKeys(statements: readonly Statement[], fewest: number): Set<string> {
  // Each round counts only the phrases whose start recurred in the round before, which keeps the table small.
  let known = new Set<string>();
  for (const longest of [1, 2, LONGEST_PHRASE]) {
    const tallies = new Map<string, { writer: number; writers: number }>();
    for (const { writer, words } of statements) {
      eachPhrase(words, (key, from, to) => {
        if (to - from > longest || (longest > 1 && !known.has(words[to - 1]!.key))) return false;
        const tally = tallies.get(key) ?? tallies.set(key, { writer, writers: 1 }).get(key)!;
        if (tally.writer !== writer) Object.assign(tally, { writer, writers: tally.writers + 1 });
        return known.has(key) || to - from >= longest || to - from > 2;
      });
    }
    known = new Set([...tallies].flatMap(([key, { writers }]) => (writers >= fewest ? key : [])));
  }
  return known;
}

/** The statements are in order of writer. Returns the terms of at least `fewest` writers. */
export function termsIn(statements: readonly Statement[], fewest: number): Term[] {
  const terms = new Map<string, Term & { repeater?: number }>();
  for (const key of recurringKeys(statements, fewest)) {
    const counts = { uses: 0, inLowerCase: 0, coined: 0, asThing: 0, asNoun: 0, repeated: 0 };
    terms.set(key, { keys: key.split(' '), ...counts, wordings: new Map(), statements: [] });
  }
  for (const [number, { writer, words }] of statements.entries()) {
    eachPhrase(words, (key, from, to) => {
      const term = terms.get(key);
      if (!term) return false;
      const first = term.statements.at(-1);
      if (first === undefined || statements[first]!.writer !== writer) {
        term.statements.push(number);
        addUse(term, words, from, to);
      } else if (first !== number && term.repeater !== writer) {
        term.repeater = writer;
        term.repeated++;
      }
      return true;
    });
  }
  return [...terms.values()];
}
