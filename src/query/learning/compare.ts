// Holds each kind of suggestion against people's coding, comment by comment.

import type { Tally } from '../../../rules/learn/train.ts';
import type { WorkComment } from '../review/work.ts';
import { WithCopies } from './copies.ts';
import { type AccuracyBasis, kindAccuracyOf, type KindAccuracy } from './measure.ts';
import type { WorkedOn } from './worked-on.ts';

export interface SuggestionKind {
  readonly by: string;
  /** Returns the topics that it can suggest in a docket. */
  readonly topicsIn: (docket: string) => readonly string[];
  /** Returns undefined if the comment is no fair test of this kind. */
  readonly suggestedIn: (worked: WorkedOn) => Promise<readonly string[] | undefined>;
}

/** The sample comes first, and then what was read. A comment is left out if a copy of it came earlier. */
export function byBasis(
  all: readonly WorkedOn[],
  sample: readonly WorkComment[],
): Map<AccuracyBasis, WorkedOn[]> {
  const [drawn, sampled, seen] = [
    new Set(sample.map(({ item }) => item)),
    new WithCopies(sample),
    new WithCopies(),
  ];
  const take = (isWanted: (worked: WorkedOn) => boolean): WorkedOn[] =>
    all.filter((worked) => isWanted(worked) && seen.add(worked.comment));
  return new Map([
    ['sample', take(({ comment, isRead }) => isRead && drawn.has(comment.item))],
    ['read', take(({ comment, isRead }) => isRead && !sampled.has(comment))],
    // While a sampled comment is being read, figures would give its suggestions away.
    ['coded', take(({ comment }) => !sampled.has(comment))],
  ]);
}

/** A suggestion in the sample can be confirmed only after the reading, when it is no longer blind. */
const codedTopicsOf = ({ own, shared }: WorkedOn, basis: AccuracyBasis): string[] =>
  [...own, ...shared()]
    .filter(({ kind, suggestedBy }) => kind === 'coded' && (basis !== 'sample' || suggestedBy === null))
    .map(({ topic }) => topic);

/** `order` lists the outline's topics. Returns undefined if no comment could be compared. */
export async function compare(
  { by, topicsIn, suggestedIn }: SuggestionKind,
  basis: AccuracyBasis,
  comments: readonly WorkedOn[],
  order: readonly string[],
): Promise<KindAccuracy | undefined> {
  const tallies = new Map<string, Tally>();
  let compared = 0;
  for (const worked of comments) {
    const topics = topicsIn(worked.comment.item.docket);
    const suggested = topics.length > 0 ? await suggestedIn(worked) : undefined;
    if (!suggested) continue;
    const coded = codedTopicsOf(worked, basis);
    compared += 1;
    for (const topic of topics) {
      if (!tallies.has(topic)) tallies.set(topic, { right: 0, wrong: 0, missed: 0 });
      if (suggested.includes(topic)) tallies.get(topic)![coded.includes(topic) ? 'right' : 'wrong'] += 1;
      else if (coded.includes(topic)) tallies.get(topic)!.missed += 1;
    }
  }
  const ordered = order
    .filter((topic) => tallies.has(topic))
    .map((topic) => [topic, tallies.get(topic)!] as const);
  return compared > 0 ? kindAccuracyOf(by, compared, new Map(ordered)) : undefined;
}
