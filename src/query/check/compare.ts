// Holds a quotation against the pages of one file, and says how the nearest passage differs from it.

import { asAmended } from '../../../rules/document/flows.ts';
import type { Range } from '../../../rules/document/plain-text.ts';
import { tokensOf } from '../../../rules/document/tokens.ts';
import type { Passage } from '../../../rules/passages.ts';
import { type RunningText, runningTextsOf } from '../../../rules/running-text.ts';
import { flattened } from '../../safe-text.ts';
import type { Spot } from '../search/hits/cite.ts';
import { quoteOf, spotOf } from '../search/hits/running-text.ts';
import { align, type Alignment, WORD_COST } from './align.ts';
import { type Element, patternOf, wordCountOf } from './pattern.ts';

// A passage in which a larger share of the words differ is another passage, and not a misquoted one.
const MOST_CHANGED = 0.42;
// Struck wording costs less than any other change, and yet is never exact.
const STRUCK_COST = 0.5;
const NEGATION = /\b(?:not|no|never|neither|nor|cannot|without|unless|except)\b|n['’]t\b/i;
const SHORT_OMISSION_WORDS = 5;
const ALTERED_WORD = /\]\p{L}|\p{L}\[/u;
const OWN_WORDS = /(?<![\p{L}\p{N}])\[[^\][]+\](?![\p{L}\p{N}])/gu;

export interface Difference {
  /** Empty when the quotation leaves words out. */
  readonly quoted: string;
  /** Empty when the quotation adds words. */
  readonly original: string;
}

export interface Comparison {
  /** Zero when the quotation is exact. */
  readonly cost: number;
  readonly quote: string;
  readonly spot: Spot;
  readonly differences: readonly Difference[];
  readonly notices: readonly string[];
}

/** Tries the text as its writer would have it, and then with the struck wording. */
function nearestIn(pattern: readonly Element[], running: RunningText): Alignment[] {
  const mostCost = wordCountOf(pattern) * WORD_COST * MOST_CHANGED;
  const amended = align(pattern, tokensOf(asAmended(running)), mostCost);
  const printed = running.struck.length > 0 ? align(pattern, tokensOf(running.text), mostCost) : undefined;
  return [amended ?? [], printed ? { ...printed, cost: printed.cost + STRUCK_COST } : []].flat();
}

/** A long omission often has some "not" in it, and so only one at its start counts. */
function negationIn(omission: string): string[] {
  const words = omission.split(' ');
  if (words.length <= SHORT_OMISSION_WORDS) return NEGATION.test(omission) ? [omission] : [];
  return NEGATION.test(words[0]!) ? [`${words.slice(0, SHORT_OMISSION_WORDS).join(' ')} …`] : [];
}

/** Returns the words in brackets that bring in a negation or a figure. */
const weightyAdditions = (quotation: string, quote: string): string[] =>
  (quotation.match(OWN_WORDS) ?? []).filter(
    (own) => NEGATION.test(own) || (/\d/.test(own) && !quote.includes(own)),
  );

function describe(quotation: string, running: RunningText, alignment: Alignment): Comparison {
  const { cost, range, changes, omitted } = alignment;
  const quote = quoteOf(running, range);
  const negations = omitted.flatMap((gap) => negationIn(quoteOf(running, gap)));
  const shown = (part: Range | undefined): string => (part ? flattened(quotation.slice(...part)) : '');
  return {
    cost,
    quote,
    spot: spotOf(running, range),
    differences: changes.map(({ quoted, original }) => ({
      quoted: shown(quoted),
      original: original ? quoteOf(running, original) : '',
    })),
    notices: [
      ...(Number.isInteger(cost) ? [] : ['It quotes wording that the writer struck out.']),
      ...negations.map((words) => `It leaves out "${words}", which may change the meaning.`),
      ...weightyAdditions(quotation, quote).map((own) => `It adds "${own}", which may change the meaning.`),
    ],
  };
}

/** Returns undefined if no passage is near. */
export function compare(
  quotation: string,
  pattern: readonly Element[],
  passages: readonly Passage[],
): Comparison | undefined {
  // A letter that quotes someone else may itself have "[e]ven".
  const asWritten = ALTERED_WORD.test(quotation) ? [patternOf(quotation, { ownBrackets: true })] : [];
  const [best] = runningTextsOf(passages)
    .flatMap((running) =>
      [pattern, ...(ALTERED_WORD.test(running.text) ? asWritten : [])]
        .flatMap((one) => nearestIn(one, running))
        .map((alignment) => ({ running, alignment })),
    )
    .sort((a, b) => a.alignment.cost - b.alignment.cost);
  return best && describe(quotation, best.running, best.alignment);
}
