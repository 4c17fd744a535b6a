// Lists the passages that hold a term. A phrase that runs over a page break counts for the page where it starts.

import { firstFrom } from '../../../rules/language/first-from.ts';
import type { Phrase } from '../../../rules/language/phrase.ts';
import type { IndexBackend } from './tables/index-backend.ts';
import { type Postings, postingsWithFrequencyOne, sumOf } from './tables/postings.ts';
import { SEAM_WORDS, seamTerm } from './text/seams.ts';

const holds = ({ passages }: Postings, passage: number): boolean =>
  passages[firstFrom(passages, passage)] === passage;

/** Returns the passages that end with the words of the phrase before `at`, and are followed by the rest of it. */
async function brokenAt(backend: IndexBackend, term: Phrase, at: number): Promise<number[]> {
  const { words } = term;
  const startsOf = async (reach: number): Promise<number[]> =>
    Array.from((await backend.postingsOf(seamTerm(term, at, reach))).passages);
  let starts = await startsOf(1);
  if (starts.length > 0 && words.length > 2) starts = await startsOf(SEAM_WORDS);
  // A part of the phrase that is longer than the seam must be on its own page, whole.
  if (starts.length > 0 && at > SEAM_WORDS) {
    const before = await backend.postingsOf({ ...term, words: words.slice(0, at), prefix: false });
    starts = starts.filter((passage) => holds(before, passage));
  }
  if (starts.length > 0 && words.length - at > SEAM_WORDS) {
    const after = await backend.postingsOf({ ...term, words: words.slice(at) });
    starts = starts.filter((passage) => holds(after, passage + 1));
  }
  return starts;
}

export async function termPostings(backend: IndexBackend, term: Phrase): Promise<Postings> {
  const whole = await backend.postingsOf(term);
  const broken: Postings[] = [];
  for (let at = 1; at < term.words.length; at++)
    broken.push(postingsWithFrequencyOne(await brokenAt(backend, term, at)));
  return sumOf([whole, ...broken]);
}
