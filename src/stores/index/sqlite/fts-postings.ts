// Lists the passages that hold a word, a prefix or a phrase, by reading FTS5's own entries. Asking through
// SQL takes longer, for a common word, than a whole search may take. docs/internals/performance.md has the figures.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import type { Connection } from '../../base/connection.ts';
import { type Postings, PostingsBuilder, PostingsSum } from '../tables/postings.ts';
import { Entries } from './fts-entries.ts';
import { bytesOfEntries, type Segment, segmentsOf, stretchesOf, totalsOf } from './fts-pages.ts';

// FTS5 cuts a very long word short, so such words are left to its SQL.
const LONGEST_WORD = 1000;
// FTS5 adds this to each step from one position to the next.
const STEP_OFFSET = 2;
// An entry takes about three bytes, and one more for each time that the passage has the word.
const STOP_WORD_BYTES_PER_PASSAGE = 4;
const FEWEST_PASSAGES_FOR_STOP_WORDS = 50_000;

function collected(entries: Entries, found: PostingsBuilder | PostingsSum): Postings {
  while (entries.turnPage()) entries.addPageTo(found);
  return found.postings();
}

/** In a large index, counting a word such as "the" costs more than all the rest of a search. */
function isStopWord(db: Connection, segments: readonly Segment[], word: string): boolean {
  const { passages } = totalsOf(db);
  if (passages < FEWEST_PASSAGES_FOR_STOP_WORDS) return false;
  return bytesOfEntries(db, segments, word) > passages * STOP_WORD_BYTES_PER_PASSAGE;
}

/** A stop word's positions are close together, so nearly all take one byte, and their size is taken as their number. */
function stopWordPostings(entries: Entries): Postings {
  const found = new PostingsBuilder();
  while (entries.turnPage()) found.addAll(entries.ids.subarray(0, entries.count), entries.sizes);
  return found.postings();
}

/** Ids start over with each word that has the prefix, so they must be added up out of order. */
const sumOverComments = (db: Connection): PostingsSum =>
  new PostingsSum(
    db.value('SELECT min(id) FROM comments') ?? 0,
    db.value('SELECT max(id) FROM comments') ?? 0,
  );

/** Finds a phrase in one passage after another. Marking its possible starts is quicker than merging lists of positions. */
class PhraseMarks {
  /** For each position where the phrase could start, the number of the last call to `follow` whose word fitted. */
  #marks = new Int32Array(1024);
  #turn = 0;

  /** Returns how many starts still fit, given that this word must come `distance` words after the start. */
  follow(word: Entries, entry: number, distance: number): number {
    const { bytes } = word;
    const end = word.ends[entry]!;
    let marks = this.#marks;
    const turn = ++this.#turn;
    let fitting = 0;
    for (let at = word.starts[entry]!, place = 0 - distance; at < end;) {
      let step = bytes[at++]!;
      if (step > 127) {
        step = (step & 127) << 7;
        while (bytes[at]! > 127) step = (step + (bytes[at++]! & 127)) << 7;
        step += bytes[at++]!;
      }
      place += step - STEP_OFFSET;
      if (place >= marks.length) marks = this.#grow(place);
      if (distance > 0 && (place < 0 || marks[place] !== turn - 1)) continue;
      marks[place] = turn;
      fitting++;
    }
    return fitting;
  }

  #grow(place: number): Int32Array<ArrayBuffer> {
    const marks = new Int32Array(2 * place);
    marks.set(this.#marks);
    return (this.#marks = marks);
  }
}

/** Matches until one word's page runs out, and returns that word's index. `entries` holds each word's place on its page. */
function matchPages(
  words: readonly Entries[],
  entries: Int32Array,
  marks: PhraseMarks,
  found: PostingsBuilder,
): number {
  const [first] = words as [Entries];
  for (; entries[0]! < first.count; entries[0]!++) {
    const id = first.ids[entries[0]!]!;
    let fitting = 1;
    for (let distance = 1; distance < words.length && fitting > 0; distance++) {
      const word = words[distance]!;
      let entry = entries[distance]!;
      while (entry < word.count && word.ids[entry]! < id) entry++;
      if (entry === word.count) return distance;
      entries[distance] = entry;
      if (word.ids[entry] !== id) fitting = 0;
    }
    for (let distance = 0; distance < words.length && fitting > 0; distance++) {
      fitting = marks.follow(words[distance]!, entries[distance]!, distance);
    }
    if (fitting > 0) found.add(id, fitting);
  }
  return 0;
}

/** Stops only when one word has been read to its end, so every deletion of a matching passage has been seen. */
function phrasePostings(words: readonly Entries[]): Postings {
  const [found, marks, entries] = [new PostingsBuilder(), new PhraseMarks(), new Int32Array(words.length)];
  for (;;) {
    const spent = matchPages(words, entries, marks, found);
    if (!words[spent]!.turnPage()) return found.postings();
    entries[spent] = 0;
  }
}

/** An id is never used twice, so a deletion cancels its entry whichever is met first. */
function withoutDeleted(postings: Postings, ids: readonly number[]): Postings {
  if (ids.length === 0) return postings;
  const deleted = Float64Array.from(ids).sort();
  const { passages, frequencies } = postings;
  let [kept, next] = [0, 0];
  for (let at = 0; at < passages.length; at++) {
    while (next < deleted.length && deleted[next]! < passages[at]!) next++;
    if (next < deleted.length && deleted[next] === passages[at]) continue;
    passages[kept] = passages[at]!;
    frequencies[kept++] = frequencies[at]!;
  }
  return { passages: passages.subarray(0, kept), frequencies: frequencies.subarray(0, kept) };
}

/** Must be called inside a transaction. Returns undefined if the term has to be looked up through SQL instead. */
export function readPostings(db: Connection, { words, prefix }: Omit<Phrase, 'typed'>): Postings | undefined {
  const segments = segmentsOf(db);
  const isPhrase = words.length > 1;
  if (!segments || (isPhrase && prefix) || words.some((word) => word.length > LONGEST_WORD)) return undefined;
  const deleted: number[] = [];
  const entries = words.map((word) => new Entries(stretchesOf(db, segments, word, prefix), deleted));
  const [first] = entries as [Entries];
  const postings = isPhrase
    ? phrasePostings(entries)
    : !prefix && isStopWord(db, segments, words[0]!)
      ? stopWordPostings(first)
      : collected(first, prefix ? sumOverComments(db) : new PostingsBuilder());
  return withoutDeleted(postings, deleted);
}
