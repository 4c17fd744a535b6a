// Adds up comments and submissions in numbered rows. There may be a million rows, so none has an object of its own.

import type { GroupSummary, TotalledMember } from '../../../stores/groups/read-groups.ts';
import type { GroupColumn } from '../filters/joined-columns.ts';
import { addSubmissions, type Sum } from '../matching/submissions.ts';
import { SHARES } from './entries.ts';

/** What is tallied of each comment, by its position. */
export interface Tallied {
  readonly submissions: readonly number[];
  readonly totalled: ReadonlyMap<number, TotalledMember>;
  /** Set when the members of a group count as one comment in each row. */
  readonly groups: GroupColumn | undefined;
}

export class Tallies {
  readonly comments: Uint32Array;
  readonly submissions: Float64Array;
  readonly #tallied: Tallied;
  readonly #isUsed: Uint8Array;
  #used: number[] = [];
  /** For each row, the part of its submissions that is in groups with a running total. */
  readonly #totalled = new Map<number, Sum>();
  readonly #rowsOfGroup = new Map<GroupSummary, Set<number>>();

  constructor(rows: number, tallied: Tallied) {
    this.comments = new Uint32Array(rows);
    this.submissions = new Float64Array(rows);
    this.#isUsed = new Uint8Array(rows);
    this.#tallied = tallied;
  }

  /** The rows that anything was added to. */
  get used(): readonly number[] {
    return this.#used;
  }

  /** Returns whether the row has gained a comment. */
  add(row: number, at: number, share: number): boolean {
    if (this.#isUsed[row] === 0) this.#used.push(row);
    this.#isUsed[row] = 1;
    const all = this.#tallied.submissions[at]!;
    this.submissions[row]! += this.#gain(
      row,
      at,
      share === SHARES.all ? all : share === SHARES.one ? 1 : all - 1,
    );
    if (share === SHARES.rest || this.#isRepeat(row, this.#tallied.groups?.[at])) return false;
    this.comments[row]!++;
    return true;
  }

  /** Takes time only for the rows that were used. */
  clear(): void {
    for (const row of this.#used) this.comments[row] = this.submissions[row] = this.#isUsed[row] = 0;
    this.#used = [];
    if (this.#totalled.size > 0) this.#totalled.clear();
    if (this.#rowsOfGroup.size > 0) this.#rowsOfGroup.clear();
  }

  #gain(row: number, at: number, submissions: number): number {
    const { totalled } = this.#tallied;
    const member = totalled.size > 0 && totalled.get(at);
    if (!member) return submissions;
    const sum = this.#totalled.get(row) ?? { submissions: 0 };
    const before = sum.submissions;
    addSubmissions(sum, submissions, member);
    this.#totalled.set(row, sum);
    return sum.submissions - before;
  }

  #isRepeat(row: number, group: GroupSummary | undefined): boolean {
    if (!group) return false;
    let rows = this.#rowsOfGroup.get(group);
    if (!rows) this.#rowsOfGroup.set(group, (rows = new Set()));
    return rows.size === rows.add(row).size;
  }
}
