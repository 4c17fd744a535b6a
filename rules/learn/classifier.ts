// What was learned about one set of labels, such as the topics, and its verdict on a passage.

import { type Calibration, chanceOf, rivalsIn } from './calibration.ts';
import type { Line } from './fit.ts';
import type { Vector } from './vocabulary.ts';

/** Every label's line, stored by term, so that a passage is scored for all the labels in one pass. */
export interface Scorer {
  /** Where each term's entries start in `labels` and `weights`, and last where they end. */
  readonly starts: Int32Array;
  readonly labels: Uint16Array;
  /** In units of `WEIGHT_UNIT`. */
  readonly weights: Int8Array;
  readonly biases: readonly number[];
}

export interface Classifier extends Scorer {
  readonly names: readonly string[];
  readonly calibration: Calibration;
  /** Suggesting from this chance up gives the best F1. */
  readonly threshold: number;
  /** The median of `evidence` for a right label. */
  readonly usualEvidence: number;
}

export interface Verdict {
  readonly name: string;
  readonly chance: number;
  /** What the passage's words add to the label's score, as a share of what is usual. */
  readonly evidence: number;
}

// Most weights round to 0 in this unit, and are not stored.
const WEIGHT_UNIT = 1 / 24;

export function scorerOf(lines: Iterable<Line>, width: number): Scorer {
  const starts = new Int32Array(width + 1);
  const rounded = Array.from(lines, ({ weights, bias }) => {
    const [columns, units]: [number[], number[]] = [[], []];
    for (let column = 0; column < width; column++) {
      const unit = Math.round(weights[column]! / WEIGHT_UNIT);
      if (unit === 0) continue;
      columns.push(column);
      units.push(Math.max(-127, Math.min(127, unit)));
      starts[column + 1]!++;
    }
    return { columns, units, bias: Number(bias.toFixed(3)) };
  });
  for (let column = 0; column < width; column++) starts[column + 1]! += starts[column]!;
  const [labels, weights] = [new Uint16Array(starts[width]!), new Int8Array(starts[width]!)];
  const next = starts.slice();
  for (const [label, { columns, units }] of rounded.entries()) {
    for (let at = 0; at < columns.length; at++) {
      const entry = next[columns[at]!]!++;
      labels[entry] = label;
      weights[entry] = units[at]!;
    }
  }
  return { starts, labels, weights, biases: rounded.map(({ bias }) => bias) };
}

export function scoresOf({ starts, labels, weights, biases }: Scorer, { columns, values }: Vector): number[] {
  const scores = biases.slice();
  for (let at = 0; at < columns.length; at++) {
    const value = values[at]! * WEIGHT_UNIT;
    const end = starts[columns[at]! + 1]!;
    for (let entry = starts[columns[at]!]!; entry < end; entry++)
      scores[labels[entry]!]! += value * weights[entry]!;
  }
  return scores;
}

/** Returns a verdict for each label, in the order of `names`. */
export function classify(classifier: Classifier, vector: Vector): Verdict[] {
  const scores = scoresOf(classifier, vector);
  const rivalOf = rivalsIn(scores);
  return classifier.names.map((name, label) => ({
    name,
    chance: chanceOf(classifier.calibration, scores[label]!, rivalOf(label)),
    evidence: (scores[label]! - classifier.biases[label]!) / classifier.usualEvidence,
  }));
}
