// Proposes subjects from a docket's distinct texts, and then reads the texts again to count and quote each one.

import type { Submitters } from '../submitters/submitters.ts';
import { type CountedSubject, countSubjects } from './count-subjects.ts';
import { distinctTexts, type Source } from './distinct-texts.ts';
import { Names } from './names.ts';
import type { Sample } from './sample.ts';
import { LONGEST_SENTENCE, Wording } from './sentences.ts';
import { type Corpus, subjectsIn } from './subjects.ts';
import type { Statement } from './terms.ts';
import { openSentencesOf, type UnderTopic } from './under-topic.ts';
import { Lexicon } from './words.ts';

// A long letter uses nearly every word, so only this many of its sentences are weighed, from all through it.
const MOST_SENTENCES_WEIGHED = 150;
// The same for the whole sample, shared out evenly.
const MOST_SENTENCES = 100_000;

export interface Recurring {
  /** How many comments of the sample were read, and how many distinct texts they gave. */
  readonly read: number;
  readonly texts: number;
  readonly subjects: readonly CountedSubject[];
}

export interface Search {
  readonly sample: Sample;
  readonly submitters: Submitters;
  readonly titles: readonly string[];
  readonly underTopic: UnderTopic;
  readonly limit: number;
}

const spread = <Item>(items: readonly Item[], most: number): Item[] =>
  items.filter((_, at) => (at * most) % items.length < most);

async function corpusOf(source: Source, search: Search): Promise<Corpus & Omit<Recurring, 'subjects'>> {
  const { comments } = search.sample;
  const most = Math.min(MOST_SENTENCES_WEIGHED, Math.ceil(MOST_SENTENCES / comments.length));
  const [names, wording, statements] = [new Names(source.docket), new Wording(), [] as Statement[]];
  const lexicon = new Lexicon();
  let [read, texts, writers] = [0, 0, 0];
  for await (const text of distinctTexts(source, comments)) {
    read++;
    if (!text) continue;
    texts++;
    const { found, sentences } = text;
    if (!search.submitters.isFromOrganization(found))
      names.addPerson(lexicon.wordsIn(search.submitters.nameOf(found) ?? ''));
    for (const sentence of spread(sentences, 2 * most))
      names.addNamedIn(lexicon.wordsIn(sentence.text.slice(0, LONGEST_SENTENCE)));
    // A talking point that travels outside its group, or a stock opening, is weighed once.
    const own = wording.add(spread(openSentencesOf(text, search.underTopic), most));
    for (const sentence of own) statements.push({ writer: writers, words: lexicon.wordsIn(sentence.text) });
    if (own.length > 0) writers++;
  }
  const title = new Set(search.titles.flatMap((one) => lexicon.wordsIn(one)).map(({ key }) => key));
  return { statements, writers, names, title, read, texts };
}

export async function recurringIn(source: Source, search: Search): Promise<Recurring> {
  const { read, texts, ...corpus } = await corpusOf(source, search);
  const subjects = subjectsIn(corpus, search.limit);
  return {
    read,
    texts,
    subjects:
      subjects.length > 0 ? await countSubjects(source, search.sample, search.underTopic, subjects) : [],
  };
}
