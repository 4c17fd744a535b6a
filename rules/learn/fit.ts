// Fits the linear score of one label: a support vector machine, plus the direction of the label's centroid.

import { scramble } from '../groups/phrases.ts';
import type { Vector } from './vocabulary.ts';

export interface Line {
  readonly weights: Float32Array;
  readonly bias: number;
}

// These were chosen by cross-validation, on the half of two coded reviews that the benchmark teaches.
const COST = 0.25;
const CENTROID_WEIGHT = 3;
const PASSES = 8;
// An example this far beyond the margin seldom comes back, so later passes skip it.
const SETTLED_MARGIN = 1.15;

function dot(weights: Float32Array, { columns, values }: Vector): number {
  let sum = 0;
  for (let at = 0; at < columns.length; at++) sum += weights[columns[at]!]! * values[at]!;
  return sum;
}

function add(weights: Float32Array, { columns, values }: Vector, times: number): void {
  for (let at = 0; at < columns.length; at++) weights[columns[at]!]! += times * values[at]!;
}

/** The order depends only on `pass`, so the same examples give the same weights. */
function shuffle(order: number[], pass: number): void {
  for (let at = order.length - 1; at > 0; at--) {
    const other = (scramble(at * PASSES + pass) >>> 0) % (at + 1);
    const moved = order[at]!;
    order[at] = order[other]!;
    order[other] = moved;
  }
}

/** Dual coordinate descent on the squared hinge loss. The rarer side costs more, so that both weigh the same. */
function fitMachine(yes: readonly Vector[], no: readonly Vector[], width: number): Line {
  const weights = new Float32Array(width);
  const vectors = [...yes, ...no];
  const duals = new Float64Array(vectors.length);
  const yesSlack = 1 / (2 * COST * Math.max(1, no.length / yes.length));
  const noSlack = 1 / (2 * COST * Math.max(1, yes.length / no.length));
  let order = [...vectors.keys()];
  let bias = 0;
  for (let pass = 0; pass < PASSES; pass++) {
    shuffle(order, pass);
    const unsettled: number[] = [];
    for (const at of order) {
      const sign = at < yes.length ? 1 : -1;
      const slack = sign > 0 ? yesSlack : noSlack;
      const margin = sign * (dot(weights, vectors[at]!) + bias);
      // A vector's squared length is at most 1, and the bias adds 1.
      const change = Math.max(-duals[at]!, (1 - margin - slack * duals[at]!) / (2 + slack));
      if (change !== 0 || pass < 2 || margin < SETTLED_MARGIN) unsettled.push(at);
      if (change === 0) continue;
      duals[at]! += change;
      bias += sign * change;
      add(weights, vectors[at]!, sign * change);
    }
    order = unsettled;
  }
  return { weights, bias };
}

/** `mean` is the mean of all the vectors. The centroid steadies a label that has few examples. */
export function fitLine(yes: readonly Vector[], no: readonly Vector[], mean: Float32Array): Line {
  if (yes.length === 0 || no.length === 0) return { weights: new Float32Array(mean.length), bias: -1 };
  const { weights, bias } = fitMachine(yes, no, mean.length);
  const centroid = meanOf(yes, mean.length);
  let squares = 0;
  for (let at = 0; at < mean.length; at++) squares += (centroid[at]! -= mean[at]!) ** 2;
  const scale = squares > 0 ? CENTROID_WEIGHT / Math.sqrt(squares) : 0;
  for (let at = 0; at < mean.length; at++) weights[at]! += scale * centroid[at]!;
  return { weights, bias };
}

export function meanOf(vectors: readonly Vector[], width: number): Float32Array {
  const mean = new Float32Array(width);
  for (const vector of vectors) add(mean, vector, 1 / vectors.length);
  return mean;
}
