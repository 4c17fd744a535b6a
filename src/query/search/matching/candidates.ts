// Names the passages in which a proximity may start. Reading a page costs far more than looking a word up, so
// this rules out as many as the index can.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import {
  type Proximity,
  type Term,
  withForms,
  type Wording,
  wordingsIn,
} from '../../../../rules/language/query.ts';
import type { IndexReader } from '../../../stores/index/index-reader.ts';
import { common, type Postings, sumOf } from '../../../stores/index/tables/postings.ts';
import { beforeBreak, SEAM_WORDS } from '../../../stores/index/text/seams.ts';

/** The postings of each wording in a term, and of each of their forms. */
type Lists = ReadonlyMap<Wording, Postings>;

const withPrevious = (postings: Postings): Postings =>
  sumOf([postings, { ...postings, passages: postings.passages.map((id) => id - 1) }]);

/** Returns the passages that have both sides. `widen` says which passages a wording counts for. */
function holding(term: Term, lists: Lists, widen = (postings: Postings) => postings): Postings {
  if (term.kind === 'wording') return widen(sumOf(withForms(term).map((form) => lists.get(form)!)));
  const [one, other] = term.sides.map((side) => sumOf(side.map((inner) => holding(inner, lists, widen))));
  return common(one!, other!);
}

export async function candidatesOf(
  index: IndexReader,
  term: Proximity,
  listed: (phrase: Phrase) => Promise<Postings>,
): Promise<Postings> {
  const lists = new Map<Wording, Postings>();
  for (const form of wordingsIn(term).flatMap(withForms)) lists.set(form, await listed(form));
  const [one = [], other = []] = term.sides.map((side) =>
    side
      .flatMap(wordingsIn)
      .flatMap(withForms)
      .filter((form) => lists.get(form)!.passages.length > 0),
  );
  if (one.length === 0 || other.length === 0) return sumOf([]);

  const isNested = term.sides.flat().some(({ kind }) => kind === 'proximity');
  const distance = typeof term.within === 'number' && !isNested ? term.within + 1 : Infinity;
  const onOnePage = (await index.passagesNear(one, other, distance)) ?? holding(term, lists);
  if (distance > SEAM_WORDS) {
    const onTwoPages = common(holding(term, lists, withPrevious), sumOf([...lists.values()]));
    return sumOf([onOnePage, await index.runningOn(onTwoPages.passages)]);
  }
  // A match this short that crosses a page break has one of its words in the seam.
  const inSeams: Postings[] = [];
  for (const word of new Set([...one, ...other].flatMap(({ words }) => words)))
    inSeams.push(await listed(beforeBreak(word)));
  const atBreak = sumOf(inSeams);
  const onTwoPages =
    atBreak.passages.length > 0 ? common(atBreak, holding(term, lists, withPrevious)) : atBreak;
  return sumOf([onOnePage, onTwoPages]);
}
