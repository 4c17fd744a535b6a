// Turns the scores of a passage into the chance of each label, by a logistic curve that all the labels share.

/** The weights of a label's own score and of its best rival's score, and a constant. */
export type Calibration = readonly [own: number, rival: number, constant: number];

export interface Trial {
  readonly own: number;
  readonly rival: number;
  readonly isRight: boolean;
}

// Little coding says little about the curve, which then stays near what real reviews give.
const USUAL: Calibration = [2.5, -2, -0.5];
const PULL_TO_USUAL = 1;
const ROUNDS = 8;
// A score below the margin means no more than a score at it.
const LOWEST_RIVAL = -1;

export const chanceOf = ([a, b, c]: Calibration, own: number, rival: number): number =>
  1 / (1 + Math.exp(-(a * own + b * rival + c)));

/** Returns a function that gives, for a label, the best score among the others. */
export function rivalsIn(scores: ArrayLike<number>): (label: number) => number {
  let [best, second] = [LOWEST_RIVAL, LOWEST_RIVAL];
  for (let at = 0; at < scores.length; at++) {
    second = Math.max(second, Math.min(best, scores[at]!));
    best = Math.max(best, scores[at]!);
  }
  return (label) => (scores[label] === best ? second : best);
}

type Triple = [number, number, number];

const determinantOf = ([[a, b, c], [d, e, f], [g, h, i]]: readonly [Triple, Triple, Triple]): number =>
  a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g);

/** One step of Newton's method, solved by Cramer's rule. */
function improve(curve: Calibration, trials: readonly Trial[]): Calibration {
  const slope = curve.map((weight, at) => PULL_TO_USUAL * (weight - USUAL[at]!)) as Triple;
  const bend = [0, 1, 2].map((row) => [0, 0, 0].with(row, PULL_TO_USUAL)) as [Triple, Triple, Triple];
  for (const { own, rival, isRight } of trials) {
    const chance = chanceOf(curve, own, rival);
    const inputs = [own, rival, 1];
    for (let row = 0; row < 3; row++) {
      slope[row]! += (chance - Number(isRight)) * inputs[row]!;
      for (let at = 0; at < 3; at++) bend[row]![at]! += chance * (1 - chance) * inputs[row]! * inputs[at]!;
    }
  }
  const step = curve.map((_, at) => determinantOf(bend.with(at, slope) as typeof bend) / determinantOf(bend));
  // A long step can overshoot, where the curve is nearly flat.
  const length = Math.max(1, Math.hypot(...step));
  return curve.map((weight, at) => weight - step[at]! / length) as Triple;
}

/** The trials must be scores of passages that the scorer was not taught. */
export function calibrate(trials: readonly Trial[]): Calibration {
  let curve = USUAL;
  for (let round = 0; round < ROUNDS; round++) curve = improve(curve, trials);
  return curve.map((weight) => Number(weight.toFixed(3))) as Triple;
}
