// Applies the steps of a sheet, and counts what was taken and what was not.

import { PipelineError } from '../../errors.ts';
import { oneLine } from '../../safe-text.ts';
import type { CodedRow } from './coded-rows.ts';
import { digestOf } from './row-meaning.ts';
import type { Outcome, Step, Stores } from './steps.ts';

export interface SkippedRow {
  /** Such as `row 7`. */
  readonly place: string;
  readonly id: string;
  readonly reason: string;
}

/** `read` counts readings, `confirmed` and `rejected` count suggestions, and the others count excerpts. */
export interface TakenRows extends Readonly<Record<Outcome, number>> {
  /** What the workspace already had. */
  readonly unchanged: number;
  /** In the order of the sheet. */
  readonly skipped: readonly SkippedRow[];
}

const TAKEN_BEFORE = 'The row was taken in before, and what it did has since been changed or undone.';

export class Tally {
  readonly #rows: readonly CodedRow[];
  readonly #restore: boolean;
  readonly #counts = { added: 0, changed: 0, removed: 0, confirmed: 0, rejected: 0, read: 0, unchanged: 0 };
  readonly #reasons = new Map<CodedRow, Set<string>>();

  constructor(rows: readonly CodedRow[], restore: boolean) {
    this.#rows = rows;
    this.#restore = restore;
  }

  skip(row: CodedRow, reason: string): void {
    this.#reasons.set(row, (this.#reasons.get(row) ?? new Set<string>()).add(oneLine(reason)));
  }

  isSkipped(row: CodedRow): boolean {
    return this.#reasons.has(row);
  }

  /** Returns undefined, and notes the reason, if the row is at fault. */
  async attempt<T>(row: CodedRow, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work();
    } catch (error) {
      this.#blame(row, error);
      return undefined;
    }
  }

  /** A step is taken only once, so taking a sheet again never brings back what was undone since. */
  take(stores: Stores, person: string, steps: readonly (readonly [CodedRow, Step])[]): void {
    const firsts = new Map<string, readonly [CodedRow, Step]>();
    for (const [row, step] of steps) {
      const first = firsts.get(step.subject);
      if (first) {
        if (first[1].says !== step.says)
          this.skip(row, `It codes the same passage as ${first[0].place}, differently. Keep one.`);
        continue;
      }
      firsts.set(step.subject, [row, step]);
      const digest = digestOf(person, row.cells.checksum ?? '', step.subject, step.says);
      const change = step.changeIn(stores);
      const objection =
        change && !this.#restore && (stores.review.wasTaken(digest) ? TAKEN_BEFORE : change.overrules);
      if (objection) {
        this.skip(row, `${objection} To take the row all the same, add --restore.`);
        continue;
      }
      try {
        change?.apply();
        stores.review.noteTaken(digest);
        this.#counts[change?.outcome ?? 'unchanged'] += 1;
      } catch (error) {
        this.#blame(row, error);
      }
    }
  }

  result(): TakenRows {
    const skipped = this.#rows.flatMap((row) =>
      Array.from(this.#reasons.get(row) ?? [], (reason) => ({
        place: row.place,
        id: row.cells.id ?? '',
        reason,
      })),
    );
    return { ...this.#counts, skipped };
  }

  /** A damaged or locked database is no fault of one row. */
  #blame(row: CodedRow, error: unknown): void {
    if (!(error instanceof PipelineError) || /^(damaged|database)-/.test(error.code)) throw error;
    this.skip(row, error.message);
  }
}
