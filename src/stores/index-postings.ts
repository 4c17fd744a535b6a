// Lists the passages that hold one word by reading FTS5's own pages. Through SQL, the list for a
// common word takes several times longer than all the rest of a search, and lacks the frequencies.
// The layout is that of "FTS5 Data Structures" in SQLite's manual. Only reads, and only version 4.

import type { Connection } from './connection.ts';

export interface Postings {
  /** Ascending. */
  readonly passages: Float64Array;
  /** Roughly how often each passage holds the term. Absent when that is not known. */
  readonly frequencies?: Uint8Array;
}

const FORMAT_VERSION = 4;
const STRUCTURE_RECORD = 10;
const PAGES_PER_SEGMENT = 2 ** 37;
const PAGE_HEADER_BYTES = 4;
// FTS5 cuts a very long word short, and only FTS5 need know where.
const LONGEST_WORD = 1000;

interface Segment {
  readonly id: number;
  readonly firstPage: number;
  readonly lastPage: number;
}

class Cursor {
  readonly bytes: Buffer;
  at: number;

  constructor(bytes: Buffer, at: number) {
    this.bytes = bytes;
    this.at = at;
  }

  varint(): number {
    let value = 0;
    for (;;) {
      const byte = this.bytes[this.at++] ?? 0;
      value = value * 128 + (byte & 127);
      if (byte < 128) return value;
    }
  }
}

/** Collects entries. An id is never used twice, so a deletion cancels its entry whichever is met first. */
class Entries {
  #ids = new Float64Array(1024);
  #sizes = new Uint8Array(1024);
  #count = 0;
  readonly #deleted = new Set<number>();

  /** An entry is an id, its size and its positions. Only the first id on a page is not a difference. */
  read(page: Buffer, start: number, end: number): void {
    const cursor = new Cursor(page, start);
    this.#makeRoom(page.length);
    for (let id = 0; cursor.at < end;) {
      id += cursor.varint();
      const size = cursor.varint() >>> 1;
      cursor.at += size;
      if (size === 0) this.#deleted.add(id);
      else {
        this.#ids[this.#count] = id;
        this.#sizes[this.#count++] = Math.min(size, 255);
      }
    }
  }

  postings(): Postings {
    const passages = this.#ids.subarray(0, this.#count);
    const frequencies = this.#sizes.subarray(0, this.#count);
    if (this.#deleted.size === 0) return { passages, frequencies };
    const deleted = Float64Array.from(this.#deleted).sort();
    let [kept, next] = [0, 0];
    for (let at = 0; at < passages.length; at++) {
      while (next < deleted.length && deleted[next]! < passages[at]!) next++;
      if (next < deleted.length && deleted[next] === passages[at]) continue;
      passages[kept] = passages[at]!;
      frequencies[kept++] = frequencies[at]!;
    }
    return { passages: passages.subarray(0, kept), frequencies: frequencies.subarray(0, kept) };
  }

  #makeRoom(more: number): void {
    if (this.#count + more <= this.#ids.length) return;
    const [ids, sizes] = [this.#ids, this.#sizes];
    (this.#ids = new Float64Array(4 * (this.#count + more))).set(ids);
    (this.#sizes = new Uint8Array(this.#ids.length)).set(sizes);
  }
}

/** Oldest first. Ids only ever rise, so their entries come in ascending order too. */
function segmentsOf(structure: Buffer): Segment[] {
  const cursor = new Cursor(structure, 4);
  const [levels] = [cursor.varint(), cursor.varint(), cursor.varint()];
  const newestLevelFirst = Array.from({ length: levels }, () => {
    const [, count] = [cursor.varint(), cursor.varint()];
    return Array.from({ length: count }, () => ({
      id: cursor.varint(),
      firstPage: cursor.varint(),
      lastPage: cursor.varint(),
    }));
  });
  return newestLevelFirst.toReversed().flat();
}

/** Where each word that begins on the page begins, and last of all where the page's content ends. */
function boundariesOf(page: Buffer): number[] {
  const footer = new Cursor(page, page.readUInt16BE(2));
  const boundaries: number[] = [];
  while (footer.at < page.length) boundaries.push((boundaries.at(-1) ?? 0) + footer.varint());
  return [...boundaries, page.readUInt16BE(2)];
}

/** Reads the word's entries if it begins on this page. Says whether they may run on to the next. */
function readOpeningPage(page: Buffer, key: Buffer, entries: Entries): boolean {
  const boundaries = boundariesOf(page);
  // A word is stored as how much it shares with the one before, and then the rest.
  let agreed = 0;
  for (let index = 0; index + 1 < boundaries.length; index++) {
    const cursor = new Cursor(page, boundaries[index]!);
    const shared = index === 0 ? 0 : cursor.varint();
    const length = shared + cursor.varint();
    if (shared > agreed) continue;
    agreed = shared;
    while (agreed < length && page[cursor.at] === key[agreed])
      [agreed, cursor.at] = [agreed + 1, cursor.at + 1];
    if (agreed !== length || length !== key.length) continue;
    entries.read(page, cursor.at, boundaries[index + 1]!);
    return index + 2 === boundaries.length;
  }
  return false;
}

function readFollowingPage(page: Buffer, entries: Entries): boolean {
  const [firstEntry, boundaries] = [page.readUInt16BE(0), boundariesOf(page)];
  // With no entry starting here, the page holds only the rest of a long list of positions.
  if (firstEntry >= PAGE_HEADER_BYTES) entries.read(page, firstEntry, boundaries[0]!);
  return boundaries.length === 1;
}

function readSegment(
  db: Connection,
  { id, firstPage, lastPage }: Segment,
  key: Buffer,
  entries: Entries,
): void {
  const listed = db.value<number>(
    'SELECT pgno >> 1 FROM words_idx WHERE segid = ? AND term <= ? ORDER BY term DESC LIMIT 1',
    id,
    key,
  );
  // A merge that is under way has already taken the pages before `firstPage`.
  const range = [Math.max(listed ?? 1, firstPage), lastPage].map((page) => id * PAGES_PER_SEGMENT + page);
  const pages = db.statement('SELECT block FROM words_data WHERE id BETWEEN ? AND ? ORDER BY id').pluck();
  let isOpening = true;
  for (const page of pages.iterate(...range) as Iterable<Buffer>) {
    if (!(isOpening ? readOpeningPage(page, key, entries) : readFollowingPage(page, entries))) return;
    isOpening = false;
  }
}

/** Call it inside a transaction. Gives nothing when the word has to be asked of FTS5 instead. */
export function readPostings(db: Connection, word: string): Postings | undefined {
  const version = db.value("SELECT v FROM words_config WHERE k = 'version'");
  const structure = db.value<Buffer>('SELECT block FROM words_data WHERE id = ?', STRUCTURE_RECORD);
  if (version !== FORMAT_VERSION || !structure || word.length > LONGEST_WORD) return undefined;
  // The leading 0 marks the main index, as opposed to an index of prefixes.
  const key = Buffer.from(`0${word}`);
  const entries = new Entries();
  for (const segment of segmentsOf(structure)) readSegment(db, segment, key, entries);
  return entries.postings();
}
