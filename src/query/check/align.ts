// Finds the stretch of a text that a quotation is nearest to, by the fewest changes of words and signs.

import type { Range } from '../../../rules/document/plain-text.ts';
import type { Token } from '../../../rules/document/tokens.ts';
import type { Element, Literal } from './pattern.ts';

export const WORD_COST = 3;
/** The cost of a sign, or of a word's capitals. */
const SMALL_COST = 1;
const NEVER = 1000;

/** Offsets in the quotation and in the text. Either is undefined when that side has nothing there. */
export interface Change {
  readonly quoted?: Range;
  readonly original?: Range;
}

export interface Alignment {
  /** Zero when the quotation is exact. */
  readonly cost: number;
  readonly range: Range;
  readonly changes: readonly Change[];
  /** What the ellipses and brackets stand for. */
  readonly omitted: readonly Range[];
}

const costOf = ({ kind }: Token): number => (kind === 'word' ? WORD_COST : SMALL_COST);

function costOfSwap(literal: Literal, lowered: string, token: Token, loweredToken: string): number {
  if (literal.kind !== token.kind) return NEVER;
  if (literal.shape?.test(token.key)) return 0;
  if (lowered !== loweredToken) return costOf(token);
  const from = literal.opens ? 1 : 0;
  return literal.key.slice(from) === token.key.slice(from) ? 0 : SMALL_COST;
}

/** Row `i`, column `j` is the least cost of the first `i` elements, against text that ends before token `j`. */
function costRows(pattern: readonly Element[], tokens: readonly Token[]): Uint16Array[] {
  const lowered = tokens.map(({ key }) => key.toLowerCase());
  const rows = [new Uint16Array(tokens.length + 1)];
  for (const element of pattern) {
    const [above, row] = [rows.at(-1)!, new Uint16Array(tokens.length + 1)];
    if (element.kind === 'gap') {
      for (let at = 0, from = 0; at <= tokens.length; at++) {
        if (above[at]! <= above[from]! || at - from > element.most) from = at;
        row[at] = above[from]!;
      }
    } else {
      const [key, own] = [element.key.toLowerCase(), costOf(element)];
      row[0] = above[0]! + own;
      for (let at = 0; at < tokens.length; at++) {
        const swapped = above[at]! + costOfSwap(element, key, tokens[at]!, lowered[at]!);
        row[at + 1] = Math.min(swapped, above[at + 1]! + own, row[at]! + costOf(tokens[at]!));
      }
    }
    rows.push(row);
  }
  return rows;
}

const widen = (token: Token | undefined, later: Range | undefined): Range | undefined =>
  token ? [token.start, later?.[1] ?? token.end] : later;

/** Returns undefined if no stretch costs `mostCost` or less. Of equal stretches, it returns the first. */
export function align(
  pattern: readonly Element[],
  tokens: readonly Token[],
  mostCost: number,
): Alignment | undefined {
  const rows = costRows(pattern, tokens);
  const cost = rows.at(-1)!.reduce((least, next) => Math.min(least, next));
  if (cost > mostCost) return undefined;
  let end = rows.at(-1)!.indexOf(cost);
  // A wrong last word is shown against the word that the text has there.
  if (cost > 0 && rows.at(-1)![end + 1] === cost && tokens[end]!.kind === 'word') end++;

  const changes: Change[] = [];
  const omitted: Range[] = [];
  let [row, at, isOpen] = [pattern.length, end, false];
  function change(quoted: Token | undefined, original: Token | undefined): void {
    const later = isOpen ? changes.shift() : undefined;
    changes.unshift({ quoted: widen(quoted, later?.quoted), original: widen(original, later?.original) });
    isOpen = true;
  }
  while (row > 0) {
    const [element, token, here, above] = [
      pattern[row - 1]!,
      tokens[at - 1],
      rows[row]![at]!,
      rows[row - 1]!,
    ];
    if (element.kind === 'gap') {
      const from = above.lastIndexOf(here, at);
      if (from < at) omitted.unshift([tokens[from]!.start, token!.end]);
      [row, at, isOpen] = [row - 1, from, false];
      continue;
    }
    const swap = token
      ? costOfSwap(element, element.key.toLowerCase(), token, token.key.toLowerCase())
      : NEVER;
    if (token && above[at - 1]! + swap === here) {
      if (swap > 0) change(element, token);
      else isOpen = false;
      [row, at] = [row - 1, at - 1];
    } else if (above[at]! + costOf(element) === here) {
      change(element, undefined);
      row--;
    } else change(undefined, tokens[--at]);
  }
  return at < end ? { cost, range: [tokens[at]!.start, tokens[end - 1]!.end], changes, omitted } : undefined;
}
