// Measures the company that a term keeps. Writers who raise one subject use the same words around it, and those who
// only share a turn of phrase do not.

import { stemmer } from 'stemmer';
import type { Statement, Term } from './terms.ts';

// Chance seldom gives a word this much evidence. It is half of the G-test's 10.83, for p = 0.001.
const LEAST_EVIDENCE = 5.4;
// Two terms with one companion in common are not alike, so each is given this much company that matches nothing.
const DOUBT = 0.75;

/** The stems that are unusually common beside a term, each with its evidence for one use. */
export type Company = ReadonlyMap<string, number>;

export class Surroundings {
  readonly #statements: readonly Statement[];
  readonly #stems: (readonly string[])[];
  readonly #counts = new Map<string, number>();
  readonly #total: number;

  constructor(statements: readonly Statement[]) {
    this.#statements = statements;
    this.#stems = statements.map(({ words }) => [...new Set(words.map(({ stem }) => stem))].filter(Boolean));
    for (const stems of this.#stems)
      for (const stem of stems) this.#counts.set(stem, (this.#counts.get(stem) ?? 0) + 1);
    this.#total = this.#stems.reduce((sum, { length }) => sum + length, 0);
  }

  companyOf({ keys, statements, uses }: Term): Company {
    const seen = new Map<string, number>();
    let size = 0;
    for (const number of statements) {
      const { writer } = this.#statements[number]!;
      const near = [number - 1, number, number + 1].filter((at) => this.#statements[at]?.writer === writer);
      for (const stem of new Set(near.flatMap((at) => this.#stems[at]!))) {
        seen.set(stem, (seen.get(stem) ?? 0) + 1);
        size++;
      }
    }
    for (const key of keys) seen.delete(stemmer(key));
    const company = new Map<string, number>();
    for (const [stem, times] of seen) {
      const expected = uses * (1 - Math.exp((-size / uses) * (this.#counts.get(stem)! / this.#total)));
      const evidence = times * Math.log(times / expected) - (times - expected);
      if (times > expected && times >= 3 && evidence > LEAST_EVIDENCE) company.set(stem, evidence / uses);
    }
    return company;
  }
}

export const strengthOf = (company: Company): number =>
  [...company.values()].reduce((sum, one) => sum + one, 0);

/** Returns the cosine, from 0 to 1. It is lowered where there is little company to compare. */
export function likenessOf(one: Company, other: Company): number {
  let shared = 0;
  for (const [stem, evidence] of one) shared += Math.sqrt(evidence * (other.get(stem) ?? 0));
  return shared / Math.sqrt((strengthOf(one) + DOUBT) * (strengthOf(other) + DOUBT));
}
