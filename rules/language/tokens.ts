// Divides a query into words, phrases and the parentheses that group them.

import type { Wording } from './query.ts';
import { wordsOf } from './words.ts';

export const SYNTAXES = ['full', 'plain'] as const;
export type Syntax = (typeof SYNTAXES)[number];

export interface Token {
  /** The token as it was typed, with any quotes and minus sign. */
  readonly source: string;
  /** Left out for a parenthesis that groups, whose source is `(`, `-(` or `)`. */
  readonly wording?: Wording;
  readonly isNegated?: boolean;
}

// Curly quotes count, since queries are pasted from word processors.
const TOKEN = /(?<minus>-(?=\S))?(?:["“”](?<phrase>[^"“”]+)["“”](?<star>\*|!(?![^\s)]))?|(?<bare>\S+))/g;
const PHRASE_OR_PARENTHESIS = /(?<=^|[\s("“”-])["“”][^"“”]+["“”]|[()]/g;
const OPERATOR = String.raw`(?:AND|OR|NOT|(?:[wW]|NEAR)?/(?:\d+|[spSP]))`;
const OPENS_FREELY = new RegExp(String.raw`(?:^|\s|(?:^|[\s()])${OPERATOR})[-(]*$`);
const CLOSES_FREELY = new RegExp(String.raw`^\)*(?:$|\s|${OPERATOR}[\s(])`);
// What stands beside a parenthesis is judged by this many characters.
const NEIGHBORHOOD = 64;

function tokenOf({ 0: source, groups = {} }: RegExpExecArray, syntax: Syntax): Token {
  const text = groups.phrase ?? groups.bare ?? '';
  const words = wordsOf(text);
  const isFull = syntax === 'full';
  const isStar = (character: string | undefined): boolean =>
    character === '*' || (isFull && character === '!');
  const prefix = words.length > 0 && (isStar(groups.star) || isStar(text.at(-1)));
  const wording: Wording = {
    kind: 'wording',
    words,
    prefix,
    typed: words.length > 0 ? text.trim() : groups.phrase?.trim() || source,
    opensSum: isFull && /^[\s(]*[$€£] ?\d/.test(text),
    closesSum: isFull && !prefix && /[$€£] ?\d[\d,.]*[\s);:?]*$/.test(text),
  };
  return { source, wording, isNegated: words.length > 0 && groups.minus !== undefined };
}

const tokensIn = (text: string, syntax: Syntax): Token[] =>
  Array.from(text.matchAll(TOKEN), (match) => tokenOf(match, syntax));

/** The parentheses of `501(r)` and `(a)(1)` are text, as is one that has no partner. */
function isGroup(text: string, open: number, close: number): boolean {
  const before = text.slice(Math.max(0, open - NEIGHBORHOOD), open);
  if (/\s/.test(text.slice(open, close)))
    return OPENS_FREELY.test(before) || wordsOf(before.slice(-1)).length === 0;
  return OPENS_FREELY.test(before) && CLOSES_FREELY.test(text.slice(close + 1, close + NEIGHBORHOOD));
}

/** Returns the offsets of the parentheses that group, ascending, and whether any parenthesis has no partner. */
export function parenthesesIn(text: string): { grouping: number[]; hasUnpaired: boolean } {
  const [opens, grouping]: [number[], number[]] = [[], []];
  let hasUnpaired = false;
  for (const { 0: found, index } of text.matchAll(PHRASE_OR_PARENTHESIS)) {
    if (found === '(') opens.push(index);
    if (found !== ')') continue;
    const open = opens.pop();
    if (open === undefined) hasUnpaired = true;
    else if (isGroup(text, open, index)) grouping.push(open, index);
  }
  return { grouping: grouping.sort((a, b) => a - b), hasUnpaired: hasUnpaired || opens.length > 0 };
}

/** Returns every token, with those that are only punctuation. */
export function tokensOf(text: string, syntax: Syntax): Token[] {
  if (syntax === 'plain' || wordsOf(text).length === 0) return tokensIn(text, syntax);
  const stretches: Token[][] = [];
  let from = 0;
  for (const at of parenthesesIn(text).grouping) {
    const before = text.slice(from, at);
    const isNegated = text[at] === '(' && /(?:^|\s)-$/.test(before);
    stretches.push(tokensIn(isNegated ? before.slice(0, -1) : before, syntax));
    stretches.push([{ source: isNegated ? '-(' : text[at]! }]);
    from = at + 1;
  }
  return [...stretches.flat(), ...tokensIn(text.slice(from), syntax)];
}

/**
 * When a query has words, tokens that are only punctuation are ignored: `§ 414.1305` should find "42 CFR 414.1305"
 * too. So are the groups that this leaves empty.
 */
export function meaningful(tokens: readonly Token[]): readonly Token[] {
  const kept: Token[] = [];
  for (const token of tokens) {
    const last = kept.at(-1);
    if (!token.wording && token.source === ')' && !last?.wording && last?.source !== ')') kept.pop();
    else if (token.wording?.words.length !== 0) kept.push(token);
  }
  return kept.length > 0 ? kept : tokens.filter(({ wording }) => wording);
}
