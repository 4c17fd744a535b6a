// Ranks the terms that recur by how much each looks like a subject, and merges those that name the same one.

import { stemmer } from 'stemmer';
import { wordsOf } from '../../../rules/language/words.ts';
import { isEnglishWord } from '../../../rules/layout/english.ts';
import { type Company, likenessOf, strengthOf, Surroundings } from './company.ts';
import type { Names } from './names.ts';
import { VAGUE_WORDS } from './plain-words.ts';
import { type Statement, type Term, termsIn } from './terms.ts';

export const FEWEST_WRITERS = 3;
const MOST_CANDIDATES = 1500;
const MOST_TERMS_MERGED = 5;
const MOST_WORDINGS = 3;
// Merging can lift a subject, so this many are formed before the best are taken.
const FEWEST_RANKED = 50;
// The figures below were chosen by reading the results on USCIS-2006-0044 and CFPB-2023-0038.
/** How alike the company of two terms must be for them to merge, by the stems that they share. */
const LIKENESS = { sameStem: 0.15, related: 0.3, unrelated: 0.4 } as const;
/** A term counts in full once this share of its uses are plainly as a noun. */
const NOUN_SHARE = { phrase: 0.6, word: 0.4 } as const;
/** A phrase says more than a word does, and is used by fewer writers. */
const PHRASE_WEIGHT = 3;
const STRONG_COMPANY = 2;
/** With fewer writers, two terms keep the same company merely by being in the same letters. */
const FEWEST_WRITERS_COMPARED = 8;

export interface Subject {
  readonly title: string;
  /** Each has only letters, digits, spaces, hyphens and parentheses. The subject is wherever any of them is. */
  readonly phrases: readonly string[];
}

interface Candidate {
  readonly term: Term;
  readonly stems: readonly string[];
  readonly company: Company;
  readonly score: number;
}

export interface Corpus {
  readonly statements: readonly Statement[];
  readonly writers: number;
  readonly names: Names;
  /** The words of the docket's title, in the singular. */
  readonly title: ReadonlySet<string>;
}

const contentOf = ({ keys }: Term): string[] => keys.filter((key) => key !== 'of');

function mayBeSubject(term: Term, { names, title, writers }: Corpus): boolean {
  const { keys, uses, inLowerCase } = term;
  // The whole docket is about its title, though one word of the title may be a subject for some.
  const mayBeTitle = keys.length > 1 || 5 * uses > writers;
  if (contentOf(term).every((key) => VAGUE_WORDS.has(key) || (mayBeTitle && title.has(key)))) return false;
  if (names.mayBePerson(term) || names.isAgency(term)) return false;
  // A short word in lower case that no dictionary has is usually OCR's.
  return (
    2 * inLowerCase < uses || keys.every((key) => key.length > 5 || /\d/.test(key) || isEnglishWord(key))
  );
}

/** Returns how many writers use the term as a noun, with less weight for a term that nearly all of them use. */
function reachOf(term: Term, { writers }: Corpus): number {
  const { uses, asNoun } = term;
  const isPhrase = term.keys.length > 1;
  const asSubject = Math.min(1, asNoun / uses / (isPhrase ? NOUN_SHARE.phrase : NOUN_SHARE.word)) ** 2;
  return uses * Math.log(1 + writers / uses) * asSubject * (isPhrase ? PHRASE_WEIGHT : 1);
}

/** Drops each term that is nearly always part of one longer phrase, as "percentage rate" is. */
function withoutFragments(terms: readonly Term[]): Term[] {
  const mostInLonger = new Map<string, number>();
  for (const { keys, uses } of terms) {
    for (const part of [keys.slice(1), keys.slice(0, -1)].map((some) =>
      some.join(' ').replace(/^of | of$/, ''),
    ))
      mostInLonger.set(part, Math.max(uses, mostInLonger.get(part) ?? 0));
  }
  return terms.filter(({ keys, uses }) => (mostInLonger.get(keys.join(' ')) ?? 0) < 0.9 * uses);
}

function candidatesIn(corpus: Corpus): Candidate[] {
  const surroundings = new Surroundings(corpus.statements);
  return withoutFragments(termsIn(corpus.statements, FEWEST_WRITERS))
    .filter((term) => term.asNoun > 0 && mayBeSubject(term, corpus))
    .map((term) => ({ term, reach: reachOf(term, corpus) }))
    .sort((a, b) => b.reach - a.reach)
    .slice(0, MOST_CANDIDATES)
    .map(({ term, reach }) => {
      const company = surroundings.companyOf(term);
      // A writer comes back to a subject, and not to a turn of phrase.
      const dwelling = (term.repeated + 1) / (term.uses + 10);
      // Company counts only up to a point, because a few like letters can make it very strong.
      const score = reach * Math.sqrt(0.2 + Math.min(strengthOf(company), 3)) * Math.sqrt(dwelling);
      return { term, stems: contentOf(term).map(stemmer), company, score };
    })
    .sort((a, b) => b.score - a.score);
}

const holds = (outer: Term, inner: Term): boolean =>
  ` ${outer.keys.join(' ')} `.includes(` ${inner.keys.join(' ')} `);

const isAcronymOf = ({ keys, coined, uses }: Term, phrase: Term): boolean =>
  2 * coined > uses &&
  keys.length === 1 &&
  keys[0] ===
    contentOf(phrase)
      .map((key) => key[0])
      .join('');

/** Returns the share of a term's uses that are in the same sentence as the other's. */
function shareBeside({ statements }: Term, other: Term): number {
  const others = new Set(other.statements);
  return statements.filter((number) => others.has(number)).length / statements.length;
}

const sharedStems = (one: Candidate, other: Candidate): number =>
  other.stems.filter((stem) => one.stems.includes(stem)).length;

function isSameSubject(lead: Candidate, other: Candidate): boolean {
  if (isAcronymOf(lead.term, other.term) || isAcronymOf(other.term, lead.term)) return true;
  const shared = sharedStems(lead, other);
  const likeness = likenessOf(lead.company, other.company);
  if (shared === Math.max(lead.stems.length, other.stems.length))
    return shared > 1 || likeness > LIKENESS.sameStem;
  const together = Math.min(shareBeside(lead.term, other.term), shareBeside(other.term, lead.term));
  if (shared > 0) return together > 0.5 || likeness > LIKENESS.related;
  return (
    Math.min(lead.term.uses, other.term.uses) >= FEWEST_WRITERS_COMPARED && likeness > LIKENESS.unrelated
  );
}

/** Returns the term's wordings, commonest first. Those that search cannot tell apart are given once. */
function wordingsOf({ wordings, uses, inLowerCase }: Term): string[] {
  const byWords = new Map<string, { typed: string; times: number }>();
  for (const [typed, times] of [...wordings].sort((a, b) => b[1] - a[1])) {
    const key = wordsOf(typed).join(' ');
    const known = byWords.get(key) ?? {
      typed: 2 * inLowerCase > uses ? typed.toLowerCase() : typed,
      times: 0,
    };
    byWords.set(key, { ...known, times: known.times + times });
  }
  return [...byWords.values()]
    .sort((a, b) => b.times - a.times)
    .map(({ typed }) => typed)
    .slice(0, MOST_WORDINGS);
}

/** Returns the terms of a subject's query, with the one that names it first. */
function mergedWith(lead: Candidate, alike: readonly Candidate[]): Candidate[] {
  // "Wetlands" stands for "coastal wetlands" when the word alone is a subject, and keeps the same company.
  const broader = alike.find(
    (other) =>
      holds(lead.term, other.term) &&
      strengthOf(other.company) >= STRONG_COMPANY &&
      other.score > lead.score / 10,
  );
  const merged = !broader ? [lead] : broader.term.uses > 2 * lead.term.uses ? [broader] : [lead, broader];
  for (const other of alike) {
    const isWorthAdding = other.score > lead.score / (sharedStems(lead, other) > 0 ? 10 : 3);
    // A much commoner term would turn the subject into its own.
    const fits = other.term.uses <= 1.5 * merged[0]!.term.uses && merged.length < MOST_TERMS_MERGED;
    const isNew = !merged.some(({ term }) => holds(other.term, term) || holds(term, other.term));
    if (isWorthAdding && fits && isNew) merged.push(other);
  }
  return merged;
}

function subjectOf(merged: readonly Candidate[]): Subject {
  const [lead, ...others] = merged as [Candidate, ...Candidate[]];
  const second = others.find(
    (other) => !isAcronymOf(other.term, lead.term) && sharedStems(lead, other) === 0,
  );
  const title = [lead, ...(second ? [second] : [])].map(({ term }) => wordingsOf(term)[0]).join(' and ');
  return {
    title: title.replace(/^./u, (first) => first.toUpperCase()),
    phrases: merged.flatMap(({ term }) => wordingsOf(term)),
  };
}

/** Returns the best subjects first. Each one lowers the terms that are used in or beside its sentences. */
export function subjectsIn(corpus: Corpus, limit: number): Subject[] {
  const { statements } = corpus;
  let waiting = candidatesIn(corpus);
  const subjects: { subject: Subject; weight: number }[] = [];
  const openness = new Float32Array(statements.length).fill(1);
  const openUsesOf = ({ term }: Candidate): number =>
    term.statements.reduce((sum, at) => sum + openness[at]!, 0);
  while (subjects.length < Math.max(limit, FEWEST_RANKED) && waiting.length > 0) {
    const scores = waiting.map((one) => one.score * (openUsesOf(one) / one.term.uses) ** 2);
    const lead = waiting[scores.indexOf(Math.max(...scores))]!;
    const alike = waiting.filter((other) => other !== lead && isSameSubject(lead, other));
    const merged = mergedWith(lead, alike);
    const weight = [...new Set([lead, ...merged])].reduce(
      (sum, one) => sum + (one.score * openUsesOf(one)) / one.term.uses,
      0,
    );
    subjects.push({ subject: subjectOf(merged), weight });
    for (const at of merged.flatMap(({ term }) => term.statements)) {
      for (const near of [at - 1, at + 1])
        if (statements[near]?.writer === statements[at]!.writer)
          openness[near] = Math.min(openness[near]!, 0.5);
      openness[at] = 0;
    }
    const isSpent = (other: Candidate): boolean =>
      merged.some(({ term }) => holds(other.term, term)) ||
      (alike.includes(other) && sharedStems(lead, other) > 0) ||
      openUsesOf(other) < FEWEST_WRITERS / 2;
    waiting = waiting.filter((other) => !isSpent(other));
  }
  return subjects
    .sort((a, b) => b.weight - a.weight)
    .slice(0, limit)
    .map(({ subject }) => subject);
}
