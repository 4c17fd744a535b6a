// Applies what was learned to one comment: which passages to suggest, and how much a reading of it would teach.

import type { Finding, SuggestedText } from '../suggest/suggester.ts';
import type { Position } from '../topics/position.ts';
import { classify, type Verdict } from './classifier.ts';
import type { Learned } from './learn.ts';
import { type Stretch, stretchesOf } from './stretches.ts';
import { familiarityOf } from './subject.ts';
import { type Terms, termsOf } from './terms.ts';
import type { Vector } from './vocabulary.ts';

// A letter has a stretch for each paragraph, greetings and all, and each is a new occasion to be wrong.
// Its stretches therefore need more than a short comment's best stretch does.
const MOST_STRETCHES_WHEN_SHORT = 3;
const LETTER_CHANCE = 0.5;
const LETTER_EVIDENCE = 0.5;
// With few topics, one of them is likely even for a text that has no known word.
const LEAST_EVIDENCE = 0.05;
const POSITION_CHANCE = 0.8;
const POSITION_EVIDENCE = 0.25;
// A comment of less than this is a greeting, or "See attached".
const FEWEST_TERMS_THAT_TEACH = 20;

const termsIn = (stretches: readonly Stretch[]): Terms[] => stretches.map(({ words }) => termsOf(words));

const isFamiliar = ({ vocabulary, subjectBar }: Learned, terms: readonly Terms[]): boolean =>
  familiarityOf(vocabulary, terms) >= subjectBar;

export const isOnSubject = (learned: Learned, text: SuggestedText): boolean =>
  isFamiliar(learned, termsIn(stretchesOf(text)));

function positionOf({ positions }: Learned, vector: Vector): Position | null {
  const isSure = ({ chance, evidence }: Verdict): boolean =>
    chance >= POSITION_CHANCE && evidence >= POSITION_EVIDENCE;
  return ((positions && classify(positions, vector).find(isSure)?.name) ?? null) as Position | null;
}

/** `isDocketOnSubject` spares the comment the test of its subject, which a short comment may fail. */
export function findingsIn(learned: Learned, text: SuggestedText, isDocketOnSubject: boolean): Finding[] {
  const stretches = stretchesOf(text, learned.wholeUpTo);
  const terms = termsIn(stretches);
  if (!isDocketOnSubject && !isFamiliar(learned, terms)) return [];
  const vectors = terms.map((own) => learned.vocabulary.vectorOf(own));
  const verdicts = vectors.map((vector) =>
    classify(learned.topics, vector).filter(
      ({ chance, evidence }) => chance >= learned.topics.threshold && evidence >= LEAST_EVIDENCE,
    ),
  );
  const strengths = verdicts.map((own) =>
    Math.max(0, ...own.map(({ chance, evidence }) => chance * evidence)),
  );
  const best = stretches.length <= MOST_STRETCHES_WHEN_SHORT ? strengths.indexOf(Math.max(...strengths)) : -1;

  const findings: Finding[] = [];
  const latest = new Map<string, { finding: number; stretch: number }>();
  for (const [at, { start, end, flow }] of stretches.entries()) {
    const kept = verdicts[at]!.filter(
      ({ chance, evidence }) => at === best || (chance >= LETTER_CHANCE && evidence >= LETTER_EVIDENCE),
    );
    const position = kept.length > 0 ? positionOf(learned, vectors[at]!) : null;
    for (const { name: topic, chance } of kept) {
      const score = Math.round(chance * 100) / 100;
      const last = latest.get(topic);
      const earlier = last?.stretch === at - 1 && stretches[at - 1]!.flow === flow && findings[last.finding]!;
      if (earlier && earlier.position === position) {
        findings[last.finding] = { ...earlier, end, score: Math.max(score, earlier.score!) };
        last.stretch = at;
      } else {
        latest.set(topic, {
          finding: findings.push({ topic, start, end, position, score }) - 1,
          stretch: at,
        });
      }
    }
  }
  return findings;
}

/** Returns from 0 to 1 how unsure the classifier is of a comment, in the mean over its stretches. */
export function doubtOf(learned: Learned, text: SuggestedText): number {
  const doubts = termsIn(stretchesOf(text, learned.wholeUpTo)).map((terms) => {
    const verdicts = classify(learned.topics, learned.vocabulary.vectorOf(terms));
    const best = Math.max(...verdicts.map(({ chance }) => chance));
    const weight = Math.min(1, terms.hashes.length / FEWEST_TERMS_THAT_TEACH);
    const { threshold } = learned.topics;
    return { weight, doubt: best < threshold ? best / threshold : (1 - best) / (1 - threshold) };
  });
  const weights = doubts.reduce((sum, { weight }) => sum + weight, 0);
  return doubts.reduce((sum, { weight, doubt }) => sum + weight * doubt, 0) / Math.max(1, weights);
}
