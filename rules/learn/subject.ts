// Tells whether a comment is on the subject that was coded. A classifier cannot: it knows only which topic is nearest.

import type { Terms } from './terms.ts';
import type { Vocabulary } from './vocabulary.ts';

// A few words prove little, so every text is treated as if it had this many more unknown terms.
const DOUBT = 6;
// This share of the coded passages is less familiar than the bar. On real dockets, a lower bar lets in unrelated comments.
const SHARE_BELOW_BAR = 0.15;
const LOWEST_BAR = 0.1;

/** Returns the mean logarithm of how many coded passages have each of a text's terms. `own` passages are not counted. */
export function familiarityOf(vocabulary: Vocabulary, passages: readonly Terms[], own = 0): number {
  let [sum, terms] = [0, DOUBT];
  for (const { hashes, counts } of passages) {
    for (let at = 0; at < hashes.length; at++) {
      const frequency = vocabulary.frequencyOf(hashes[at]!) - own;
      if (frequency > 1) sum += counts[at]! * Math.log(frequency);
      terms += counts[at]!;
    }
  }
  return sum / terms;
}

/** Returns the familiarity that a comment of an uncoded docket must have. */
export function subjectBarOf(vocabulary: Vocabulary, coded: readonly Terms[]): number {
  const sorted = Float64Array.from(coded, (terms) => familiarityOf(vocabulary, [terms], 1)).toSorted();
  return Number(Math.max(LOWEST_BAR, sorted[Math.floor(SHARE_BELOW_BAR * sorted.length)] ?? 0).toFixed(3));
}
