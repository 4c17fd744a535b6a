// Lists the passages that hold a term. The index knows only words and phrases, so for a proximity or a sum it
// names the candidates, and their text decides.

import { setImmediate } from 'node:timers/promises';
import { firstFrom } from '../../../../rules/language/first-from.ts';
import { needsNext, occurrencesIn, searchFlows } from '../../../../rules/language/occurrences.ts';
import type { Phrase } from '../../../../rules/language/phrase.ts';
import { keyOf, type Term, withForms, type Wording } from '../../../../rules/language/query.ts';
import type { Passage } from '../../../../rules/passages.ts';
import type { IndexReader } from '../../../stores/index/index-reader.ts';
import type { CommentSet } from '../../../stores/index/tables/comment-set.ts';
import { type Postings, PostingsBuilder, sumOf } from '../../../stores/index/tables/postings.ts';
import { commentOf, isHeading } from '../../../stores/index/tables/schema.ts';
import { candidatesOf } from './candidates.ts';

// Limits how much text is in memory at once.
const PASSAGES_PER_READ = 200;

/** Removes from a set the comments whose text need not be read. */
export type Narrow = (comments: CommentSet) => Promise<void>;

/** A small sum such as $1 is listed on most pages, so the few that may have it in a longer number are picked out. */
function needsReading(term: Term, passage: Passage): boolean {
  if (term.kind === 'proximity' || needsNext(passage, [term])) return true;
  const [first, last] = [term.words[0], term.words.at(-1)];
  return [`,${first}`, `.${first}`, `${last},`, `${last}.`].some((part) => passage.text.includes(part));
}

/** `listed` is how often the index has the term in the passage. */
function timesIn(term: Term, id: number, passages: ReadonlyMap<number, Passage>, listed: number): number {
  const passage = passages.get(id);
  if (!passage) return 0;
  if (!needsReading(term, passage)) return listed;
  if (isHeading(id)) return passage.text.split('\n').flatMap((field) => occurrencesIn(field, [term])).length;
  return searchFlows(passage, passages.get(id + 1), [term]).flatMap(({ occurrences }) => occurrences).length;
}

/** Looks each phrase up only once. */
export class TermFinder {
  readonly index: IndexReader;
  readonly #phrases = new Map<string, Postings>();

  constructor(index: IndexReader) {
    this.index = index;
  }

  /** The postings may leave out the comments that `narrow` removes. */
  async postingsOf(term: Term, narrow: Narrow): Promise<Postings> {
    if (term.kind === 'proximity')
      return this.#confirmed(
        term,
        await candidatesOf(this.index, term, (phrase) => this.listed(phrase)),
        narrow,
      );
    const all: Postings[] = [];
    for (const form of withForms(term)) {
      const listed = await this.listed(form);
      const isSum = form.opensSum || form.closesSum;
      all.push(isSum ? await this.#confirmed({ ...form, forms: [] }, listed, narrow) : listed);
    }
    return sumOf(all);
  }

  /** Returns what the index says of a phrase, with no text read. */
  async listed({ words, prefix, typed }: Phrase): Promise<Postings> {
    const phrase: Wording = { kind: 'wording', words, prefix, typed };
    const key = keyOf(phrase);
    if (!this.#phrases.has(key)) this.#phrases.set(key, await this.index.postingsOf(phrase));
    return this.#phrases.get(key)!;
  }

  async #confirmed(
    term: Term,
    { passages: candidates, frequencies }: Postings,
    narrow: Narrow,
  ): Promise<Postings> {
    const { index } = this;
    const found = new PostingsBuilder();
    if (candidates.length === 0) return found.postings();
    const wanted = index.setOf(candidates.map(commentOf));
    await narrow(wanted);
    const unread = candidates.filter((id) => wanted.has(commentOf(id)));
    for (let at = 0; at < unread.length; at += PASSAGES_PER_READ) {
      if (at > 0) await setImmediate();
      const ids = Array.from(unread.subarray(at, at + PASSAGES_PER_READ));
      const passages = await index.passages(ids);
      const following = [...passages].flatMap(([id, passage]) => (needsNext(passage, [term]) ? id + 1 : []));
      if (following.length > 0)
        for (const [id, next] of await index.passages(following)) passages.set(id, next);
      for (const id of ids) {
        const times = timesIn(term, id, passages, frequencies[firstFrom(candidates, id)]!);
        if (times > 0) found.add(id, times);
      }
    }
    return found.postings();
  }
}
