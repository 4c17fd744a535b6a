// Precision and recall of suggestions, with their intervals. The unit is a topic in a comment.

import { type Tally, totalOf } from '../../../rules/learn/train.ts';

/** A share from 0 to 1, with its 95% Wilson interval. */
export interface Estimate {
  readonly value: number;
  readonly low: number;
  readonly high: number;
}

export interface Figures extends Readonly<Tally> {
  /** The share of the suggestions that a person coded too. Null if nothing was suggested. */
  readonly precision: Estimate | null;
  /** The share of people's coding that was suggested. Null if nothing was coded. */
  readonly recall: Estimate | null;
}

export interface KindAccuracy extends Figures {
  /** `query`, `notice`, `learned`, `model`, or an assistant's name. */
  readonly by: string;
  /** How many distinct comments were compared. For `cross-validation`, how many passages. */
  readonly compared: number;
  /** Only the topics that this kind can suggest, in the outline's order. */
  readonly topics: readonly (Figures & { readonly topic: string })[];
}

const BASES = {
  sample: {
    title: 'A blind random sample',
    caveat: 'The readers did not see the suggestions. Only this basis stands for the docket as a whole.',
  },
  read: {
    title: 'Other comments that were read in full',
    caveat:
      'They were not drawn at random, and their readers could see the suggestions, which flatters both figures.',
  },
  coded: {
    title: 'Comments that were coded, but not read in full',
    caveat:
      'A suggestion that nobody confirmed counts as wrong. Recall is only the share of this coding that was suggested: it cannot tell what everyone missed.',
  },
  'cross-validation': {
    title: 'Cross-validation on the passages that were learned from',
    caveat:
      'Each passage was judged without itself. A person chose the passages, so whole letters may do worse.',
  },
} as const;

export type AccuracyBasis = keyof typeof BASES;

export interface Measurement {
  readonly basis: AccuracyBasis;
  readonly title: string;
  /** How the figures may mislead. Print it wherever they are printed. */
  readonly caveat: string;
  readonly kinds: readonly KindAccuracy[];
}

export interface Accuracy {
  /** The most trustworthy is first. Empty if there is nothing to measure against. */
  readonly measurements: readonly Measurement[];
  /** The blind sample in scope. `toRead` of its comments count only once they have been read. */
  readonly sample: { readonly drawn: number; readonly toRead: number };
}

const Z = 1.96;
const rounded = (share: number): number => Math.round(share * 1000) / 1000;

export function estimateOf(hits: number, trials: number): Estimate | null {
  if (trials === 0) return null;
  const middle = (hits + Z ** 2 / 2) / (trials + Z ** 2);
  const reach = (Z * Math.sqrt((hits * (trials - hits)) / trials + Z ** 2 / 4)) / (trials + Z ** 2);
  return {
    value: rounded(hits / trials),
    low: rounded(Math.max(0, middle - reach)),
    high: rounded(middle + reach),
  };
}

export const figuresOf = ({ right, wrong, missed }: Tally): Figures => ({
  right,
  wrong,
  missed,
  precision: estimateOf(right, right + wrong),
  recall: estimateOf(right, right + missed),
});

export const kindAccuracyOf = (
  by: string,
  compared: number,
  tallies: ReadonlyMap<string, Tally>,
): KindAccuracy => ({
  by,
  compared,
  ...figuresOf(totalOf([...tallies.values()])),
  topics: Array.from(tallies, ([topic, tally]) => ({ topic, ...figuresOf(tally) })),
});

export const measurementOf = (basis: AccuracyBasis, kinds: readonly KindAccuracy[]): Measurement => ({
  basis,
  ...BASES[basis],
  kinds,
});
