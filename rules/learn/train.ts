// Trains a classifier. Its chances and its threshold come from cross-validation, and never from passages it was taught.

import { calibrate, chanceOf, rivalsIn, type Trial } from './calibration.ts';
import { type Classifier, type Scorer, scorerOf, scoresOf } from './classifier.ts';
import { fitLine, type Line, meanOf } from './fit.ts';
import type { Vector } from './vocabulary.ts';

export interface Lesson {
  readonly vector: Vector;
  /** Lessons from one comment, or one form letter, share a fold. */
  readonly fold: number;
  /** Whether the passage has the label. Undefined if nobody has said. */
  readonly has: (name: string) => boolean | undefined;
}

/** How suggestions compare with a person's coding. */
export interface Tally {
  /** Suggested and coded. */
  right: number;
  /** Suggested, and not coded. */
  wrong: number;
  /** Coded, and not suggested. */
  missed: number;
}

export const FOLDS = 4;
const LOWEST_THRESHOLD = 0.25;
const LEAST_USUAL_EVIDENCE = 0.25;

interface LabelTrial extends Trial {
  readonly label: number;
  readonly evidence: number;
}

export const medianOf = (values: readonly number[]): number =>
  Float64Array.from(values).toSorted()[values.length >> 1] ?? 0;

function fitScorer(lessons: readonly Lesson[], names: readonly string[], width: number): Scorer {
  const mean = meanOf(
    lessons.map(({ vector }) => vector),
    width,
  );
  function* lines(): Generator<Line> {
    for (const name of names) {
      const [yes, no]: [Vector[], Vector[]] = [[], []];
      for (const { vector, has } of lessons) {
        const answer = has(name);
        if (answer !== undefined) (answer ? yes : no).push(vector);
      }
      yield fitLine(yes, no, mean);
    }
  }
  return scorerOf(lines(), width);
}

function crossValidate(lessons: readonly Lesson[], names: readonly string[], width: number): LabelTrial[] {
  const trials: LabelTrial[] = [];
  for (let heldOut = 0; heldOut < FOLDS; heldOut++) {
    const taught = lessons.filter(({ fold }) => fold !== heldOut);
    if (taught.length === 0) continue;
    const scorer = fitScorer(taught, names, width);
    for (const { vector, has } of lessons.filter(({ fold }) => fold === heldOut)) {
      const scores = scoresOf(scorer, vector);
      const rivalOf = rivalsIn(scores);
      for (const [label, own] of scores.entries()) {
        const isRight = has(names[label]!);
        if (isRight !== undefined)
          trials.push({ label, own, rival: rivalOf(label), isRight, evidence: own - scorer.biases[label]! });
      }
    }
  }
  return trials;
}

function talliesOf(
  trials: readonly LabelTrial[],
  labels: number,
  suggests: (trial: Trial) => boolean,
): Tally[] {
  const tallies = Array.from({ length: labels }, () => ({ right: 0, wrong: 0, missed: 0 }));
  for (const trial of trials) {
    if (suggests(trial)) tallies[trial.label]![trial.isRight ? 'right' : 'wrong']++;
    else if (trial.isRight) tallies[trial.label]!.missed++;
  }
  return tallies;
}

export const totalOf = (tallies: readonly Tally[]): Tally => ({
  right: tallies.reduce((sum, { right }) => sum + right, 0),
  wrong: tallies.reduce((sum, { wrong }) => sum + wrong, 0),
  missed: tallies.reduce((sum, { missed }) => sum + missed, 0),
});

export const f1Of = ({ right, wrong, missed }: Tally): number =>
  (2 * right) / (2 * right + wrong + missed || 1);

/** `width` is the size of the vocabulary. The tallies are those of cross-validation, in the order of `names`. */
export function train(
  lessons: readonly Lesson[],
  names: readonly string[],
  width: number,
): { classifier: Classifier; tallies: Tally[] } {
  const trials = crossValidate(lessons, names, width);
  const calibration = calibrate(trials);
  const talliesAt = (threshold: number): Tally[] =>
    talliesOf(trials, names.length, ({ own, rival }) => chanceOf(calibration, own, rival) >= threshold);
  // For true chances, the threshold that gives the best F1 is half of that F1. That is steadier than a search.
  const threshold = Number(Math.max(LOWEST_THRESHOLD, f1Of(totalOf(talliesAt(1 / 3))) / 2).toFixed(3));
  const evidence = medianOf(trials.filter(({ isRight }) => isRight).map((trial) => trial.evidence));
  const usualEvidence = Number(Math.max(LEAST_USUAL_EVIDENCE, evidence).toFixed(3));
  return {
    classifier: { names, ...fitScorer(lessons, names, width), calibration, threshold, usualEvidence },
    tallies: talliesAt(threshold),
  };
}
