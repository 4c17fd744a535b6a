// Decides what has been read in a docket. A reading names the words that were read and not a group, so no
// regrouping can make it cover other words.

import { readReviewRows, type ReadingRow, type ShareRow } from '../../stores/bib/review/read-review.ts';
import type { IndexPlace } from '../../stores/index/open.ts';
import { readDocketFile } from '../../workspace/formats/docket-file.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { FiledRows } from './filed-rows.ts';
import { type DocketWork, leadOf, type WorkComment, workIn, type WorkItem } from './work.ts';

/**
 * - `read`: someone has read it, or has read both its form letter and what it adds.
 * - `covered`: someone has read another copy with the same body.
 * - `withGap`: it is read or covered, but some of it was not fetched or could not be read.
 */
export type ReadState = 'read' | 'covered' | 'withGap' | 'unread';

const NONE: readonly never[] = [];

export class Progress {
  readonly work: DocketWork;
  /** The comments in scope. Undefined for the whole docket. */
  readonly only: readonly string[] | undefined;
  readonly #rows: FiledRows;
  /** The comments of which a source has reported a gap, such as a newer file that is not held. */
  readonly #lacking: ReadonlySet<string>;
  readonly #judgedBodies = new Map<string, boolean>();

  constructor(work: DocketWork, rows: FiledRows, lacking: ReadonlySet<string>, only?: readonly string[]) {
    this.work = work;
    this.only = only;
    this.#rows = rows;
    this.#lacking = lacking;
  }

  /** The texts to read for the comments in scope, in order. */
  items(): readonly WorkItem[] {
    if (!this.only) return this.work.items;
    const wanted = new Set(this.comments().flatMap(({ item }) => [item, item.letter]));
    return this.work.items.filter((item) => wanted.has(item));
  }

  comments(): WorkComment[] {
    const { comments } = this.work;
    return this.only ? this.only.flatMap((id) => comments.get(id) ?? []) : [...comments.values()];
  }

  /** Includes the readings of words that have since changed. */
  readingsOf({ at }: WorkComment): readonly ReadingRow[] {
    return this.#rows.readings[at] ?? NONE;
  }

  hasGap({ id, hasGap }: WorkComment): boolean {
    return hasGap || this.#lacking.has(id);
  }

  stateOf(comment: WorkComment): ReadState {
    const isRead = this.readingsOf(comment).some(
      (row) => row.words === comment.words && this.#isComplete(row),
    );
    if (!isRead && !(comment.item.group && this.#isBodyRead(comment.body))) return 'unread';
    return this.hasGap(comment) ? 'withGap' : isRead ? 'read' : 'covered';
  }

  /** An addition is done once it has been read, even if its form letter is still to be read by someone else. */
  stateOfItem(item: WorkItem): Exclude<ReadState, 'covered'> {
    const lead = leadOf(item);
    if (this.stateOf(lead) === 'unread' && !(item.letter && this.readersOf(item).length > 0)) return 'unread';
    return this.hasGap(lead) ? 'withGap' : 'read';
  }

  /** Returns the people who have read the text as it now stands, in any of its copies. */
  readersOf({ at, letter }: WorkItem): string[] {
    const readers: string[] = [];
    for (const row of this.#rows.currentReadings[at] ?? NONE) {
      const counts = this.#isComplete(row) || (letter && row.letter === leadOf(letter).body);
      if (counts && !readers.includes(row.by)) readers.push(row.by);
    }
    return readers;
  }

  shareOf({ at }: WorkItem): ShareRow | undefined {
    return this.#rows.shares[at];
  }

  /** Returns the people who have a share of the docket. */
  people(): ReadonlySet<string> {
    return this.#rows.people;
  }

  #isComplete({ letter }: ReadingRow): boolean {
    return letter === null || this.#isBodyRead(letter);
  }

  #isBodyRead(body: string): boolean {
    if (!this.#rows.readingsByBody.has(body)) return false;
    if (!this.#judgedBodies.has(body)) this.#judgedBodies.set(body, this.#leadsToWholeReading(body));
    return this.#judgedBodies.get(body)!;
  }

  /** An addition is completed by a reading of its form letter, which may itself have been read as an addition. */
  #leadsToWholeReading(body: string): boolean {
    const bodies = new Set([body]);
    // A set's iterator also visits what is added on the way.
    for (const next of bodies) {
      for (const { letter } of this.#rows.readingsByBody.get(next) ?? NONE) {
        if (letter === null || this.#judgedBodies.get(letter)) return true;
        if (!this.#judgedBodies.has(letter)) bodies.add(letter);
      }
    }
    return false;
  }
}

/** Answers from the last build, and checks no comment's files. */
export async function progressIn(
  place: IndexPlace,
  selection: readonly SelectedDocket[],
): Promise<Progress[]> {
  const works: DocketWork[] = [];
  for (const { id } of selection) works.push(await workIn(place, id));
  const rows = readReviewRows(place.layout);
  return selection.map(({ id, comments }, at) => {
    const lacking = new Set(readDocketFile(place.layout, id).gaps.map((gap) => gap.id));
    return new Progress(works[at]!, FiledRows.of(works[at]!, rows), lacking, comments);
  });
}
