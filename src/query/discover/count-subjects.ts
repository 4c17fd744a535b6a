// Runs each subject's query on the distinct texts, to count them and to choose quotes.

import { wordsOf } from '../../../rules/language/words.ts';
import { suggestedTextOf } from '../../../rules/suggest/comment-suggester.ts';
import { matchingParagraphs } from '../../../rules/suggest/matching-paragraphs.ts';
import { inOwnWords } from '../../../rules/suggest/own-words.ts';
import {
  type CitedQuote,
  citedQuote,
  type DistinctText,
  distinctTexts,
  type Source,
} from './distinct-texts.ts';
import type { Sample } from './sample.ts';
import type { Sentence } from './sentences.ts';
import type { Subject } from './subjects.ts';
import { openSentencesOf, type UnderTopic } from './under-topic.ts';

const QUOTES = 3;
const MOST_QUOTES_TRIED = 20;
const BEST_QUOTE_LENGTH = 170;

export interface CountedSubject {
  readonly title: string;
  readonly query: string;
  /** How many of the distinct texts that were read have a match. */
  readonly count: number;
  readonly quotes: readonly CitedQuote[];
}

const queryOf = ({ phrases }: Subject): string =>
  phrases.map((phrase) => (/^\p{L}+$/u.test(phrase) ? phrase : `"${phrase}"`)).join(' OR ');

const spaced = (text: string): string => ` ${wordsOf(text).join(' ')} `;

/** Lower is better. A good quote is a whole sentence of middling length, with the title's words and no OCR. */
function awkwardnessOf({ text, start }: Sentence, { plain }: DistinctText, hasLead: boolean): number {
  const isWhole = /^\p{Lu}.*\p{Ll}.*[.!?]$/u.test(text);
  const isScanned = plain.pieces.findLast(({ at }) => at <= start)?.passage.ocr ?? false;
  const faults = [!isWhole, isScanned, !hasLead, /@|\d{4}/.test(text)].filter(Boolean).length;
  return faults + Math.abs(Math.log(text.length / BEST_QUOTE_LENGTH));
}

export async function countSubjects(
  source: Source,
  sample: Sample,
  underTopic: UnderTopic,
  subjects: readonly Subject[],
): Promise<CountedSubject[]> {
  const tallies = subjects.map((subject) => ({
    title: subject.title,
    query: queryOf(subject),
    phrases: subject.phrases.map(spaced),
    count: 0,
    best: [] as { awkwardness: number; quote: CitedQuote; words: string }[],
  }));
  // These are the steps by which a build will suggest passages for the query.
  const match = matchingParagraphs(tallies.map(({ query }, at) => [String(at), query]));
  for await (const text of distinctTexts(source, sample.comments)) {
    if (!text) continue;
    const findings = inOwnWords(match(suggestedTextOf(text.plain)), text.plain.text, source.notice);
    if (findings.length === 0) continue;
    const sentences = text.sentences.map((sentence) => ({ sentence, words: spaced(sentence.text) }));
    const open = new Set(openSentencesOf(text, underTopic));
    for (const topic of new Set(findings.map((finding) => finding.topic))) {
      const tally = tallies[Number(topic)]!;
      const hits = sentences.filter(({ words }) => tally.phrases.some((phrase) => words.includes(phrase)));
      if (hits.length > 0 || !text.isAddition) tally.count++;
      const [hit] = hits
        .filter(
          ({ sentence, words }) => open.has(sentence) && !tally.best.some((kept) => kept.words === words),
        )
        .slice(0, MOST_QUOTES_TRIED)
        .map((one) => ({
          ...one,
          awkwardness: awkwardnessOf(one.sentence, text, one.words.includes(tally.phrases[0]!)),
        }))
        .sort((a, b) => a.awkwardness - b.awkwardness);
      if (!hit || hit.awkwardness >= (tally.best[QUOTES - 1]?.awkwardness ?? Infinity)) continue;
      const quote = citedQuote(source, text, [hit.sentence.start, hit.sentence.end]);
      tally.best = [...tally.best, { ...hit, quote }]
        .sort((a, b) => a.awkwardness - b.awkwardness)
        .slice(0, QUOTES);
    }
  }
  return tallies.map(({ title, query, count, best }) => ({
    title,
    query,
    count,
    quotes: best.map(({ quote }) => quote),
  }));
}
