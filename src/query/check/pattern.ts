// Reads a quotation as lawyers write one: the writer's words, with ellipses and brackets for what was changed.

import { type Token, tokensOf } from '../../../rules/document/tokens.ts';

// An ellipsis may pass over a few paragraphs. Brackets stand in for a word or a short phrase.
const ELLIPSIS_TOKENS = 600;
const BRACKET_TOKENS = 10;
const MOST_ALTERED_LETTERS = 4;

/** Stands for any text up to a length, or for none. */
export interface Gap {
  readonly kind: 'gap';
  readonly most: number;
}

export interface Literal extends Token {
  /** The first word, or one after a gap, whose first letter may be in either case. */
  readonly opens?: boolean;
  /** For a word with brackets in it, such as `require[s]`: what the writer's word must look like. */
  readonly shape?: RegExp;
}

export type Element = Gap | Literal;

const ELLIPSIS = String.raw`\[ ?(?:…|\.(?: ?\.){2,}) ?\]|…|\.(?: ?\.){2,}|\*(?: ?\*){2,}`;
const BRACKETED = String.raw`(?<![\p{L}\p{N}])[\p{L}\p{N}]*(?:\[[^\][]*\][\p{L}\p{N}]*)+`;
const ALTERATION = new RegExp(`(?<ellipsis>${ELLIPSIS})|${BRACKETED}`, 'gu');
const BRACKETS = /\[[^\]]*\]/g;
const NEGATIVE_ENDING = /(?:not|n['’]t|less)$/i;

function alteredWord(typed: string, start: number): Element {
  if (!typed.replaceAll(BRACKETS, '')) {
    return { kind: 'gap', most: /^\[sic[.!]?\]$/i.test(typed) ? 1 : BRACKET_TOKENS };
  }
  const key = typed.replaceAll(/[[\]]/g, '');
  const literal: Literal = { kind: 'word', key, start, end: start + typed.length };
  if (/\d/.test(key)) return literal;
  // Brackets that open a word only change its case, since "[un]paid" is another word than "paid".
  const source = typed
    .replace(/^\[(\p{L}*)\]/u, '$1')
    .replaceAll(BRACKETS, `[\\p{L}']{0,${MOST_ALTERED_LETTERS}}`);
  const sameSense = `(?${NEGATIVE_ENDING.test(key) ? '=' : '!'}.*${NEGATIVE_ENDING.source})`;
  return { ...literal, shape: new RegExp(`^${sameSense}${source}$`, 'iu') };
}

/** Punctuation at either end, or beside a gap, belongs to the sentence that quotes, and is left out. */
function trimmed(run: readonly Literal[]): Literal[] {
  const isWord = ({ kind }: Literal): boolean => kind === 'word';
  const [first, ...rest] = run.slice(run.findIndex(isWord), run.findLastIndex(isWord) + 1);
  return first ? [{ ...first, opens: true }, ...rest] : [];
}

/** The pattern starts and ends with a word. Its offsets are in `quotation`. With `ownBrackets`, brackets are the writer's. */
export function patternOf(quotation: string, { ownBrackets = false } = {}): Element[] {
  const pattern: Element[] = [];
  let run: Literal[] = [];
  let read = 0;
  function readUpTo(end: number): void {
    for (const token of tokensOf(quotation.slice(read, end))) {
      run.push({ ...token, start: read + token.start, end: read + token.end });
    }
  }
  for (const { 0: typed, index, groups } of quotation.matchAll(ALTERATION)) {
    if (ownBrackets && !groups!.ellipsis) continue;
    readUpTo(index);
    read = index + typed.length;
    const element: Element = groups!.ellipsis
      ? { kind: 'gap', most: ELLIPSIS_TOKENS }
      : alteredWord(typed, index);
    if (element.kind !== 'gap') run.push(element);
    else {
      // The gap also takes in the punctuation that was left out on each side of it.
      pattern.push(...trimmed(run), { ...element, most: element.most + 2 });
      run = [];
    }
  }
  readUpTo(quotation.length);
  pattern.push(...trimmed(run));
  const isWord = ({ kind }: Element): boolean => kind === 'word';
  return pattern.slice(pattern.findIndex(isWord), pattern.findLastIndex(isWord) + 1);
}

export const wordCountOf = (pattern: readonly Element[]): number =>
  pattern.filter(({ kind }) => kind === 'word').length;
