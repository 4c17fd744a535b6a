// Files a docket's readings and shares under the texts that they are of. Only new rows are filed, and a walk over
// the whole docket then looks nothing up by name.

import type { ReadingRow, ReviewRows, ShareRow } from '../../stores/bib/review/read-review.ts';
import type { DocketWork } from './work.ts';

export class FiledRows {
  /** By a comment's `at`, oldest first. */
  readonly readings: (ReadingRow[] | undefined)[];
  /** By an item's `at`. The share is stored on one copy, and the copy to read may have changed since. The latest holds. */
  readonly shares: (ShareRow | undefined)[];
  /** The readings that may complete a body. A change of layout can move a body's edge, so those of its present copies count too. */
  readonly readingsByBody = new Map<string, ReadingRow[]>();
  /** By an item's `at`: the readings of its copies as they now stand. */
  readonly currentReadings: (ReadingRow[] | undefined)[];
  readonly people = new Set<string>();
  readonly #work: DocketWork;
  readonly #rows: ReviewRows;
  readonly #filed = { readings: 0, shares: 0 };

  static readonly #latest = new WeakMap<DocketWork, FiledRows>();

  private constructor(work: DocketWork, rows: ReviewRows) {
    this.#work = work;
    this.#rows = rows;
    this.readings = Array.from({ length: work.comments.size });
    this.shares = Array.from({ length: work.items.length });
    this.currentReadings = this.shares.map(() => undefined);
  }

  static of(work: DocketWork, rows: ReviewRows): FiledRows {
    const known = FiledRows.#latest.get(work);
    const isCurrent = known && known.#rows.readings === rows.readings && known.#rows.shares === rows.shares;
    const filed = isCurrent ? known : new FiledRows(work, rows);
    FiledRows.#latest.set(work, filed);
    for (const row of rows.readings.slice(filed.#filed.readings)) filed.#fileReading(row);
    for (const row of rows.shares.slice(filed.#filed.shares)) filed.#fileShare(row);
    Object.assign(filed.#filed, { readings: rows.readings.length, shares: rows.shares.length });
    return filed;
  }

  #fileReading(row: ReadingRow): void {
    const { docket, comments, versions } = this.#work;
    if (row.docket !== docket) return;
    this.#fileUnder(row.body, row);
    const comment = comments.get(row.comment);
    if (!comment) return;
    (this.readings[comment.at] ??= []).push(row);
    if (row.words !== comment.words) return;
    (this.currentReadings[comment.item.at] ??= []).push(row);
    if (row.body !== comment.body && versions.get(comment.body) === comment.item)
      this.#fileUnder(comment.body, row);
  }

  #fileUnder(body: string, row: ReadingRow): void {
    if (!this.readingsByBody.get(body)?.push(row)) this.readingsByBody.set(body, [row]);
  }

  #fileShare(row: ShareRow): void {
    if (row.docket !== this.#work.docket) return;
    this.people.add(row.person);
    const item = this.#work.comments.get(row.comment)?.item;
    if (item) this.shares[item.at] = row;
  }
}
