// Reads the form-letter groups that builds have found. Reading changes nothing, and never waits for a build.

import type { BranchRef } from '../../../graph/store.ts';
import type { TextFacts } from '../../../rules/groups/text-facts.ts';
import { PipelineError } from '../../errors.ts';
import { pendingWithdrawals } from '../../workspace/formats/pending-withdrawals.ts';
import { Kept, MOST_DOCKETS_KEPT } from '../../workspace/kept.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { docketFoldersIn } from '../../workspace/paths/listing.ts';
import type { Connection } from '../base/connection.ts';
import { usingDerived } from '../base/derived-file.ts';
import { commentsNamedBy, POSTING_ORDER } from './group-id.ts';
import { beginWithout } from './hide-withdrawn.ts';
import { readRoll, type Roll } from './roll.ts';
import { openGroupsForReading } from './schema.ts';

export interface GroupSummary {
  readonly id: string;
  readonly docket: string;
  /** How many records are in the group. */
  readonly size: number;
  /** How many records have exactly the text of the representative, which is one of them. */
  readonly exact: number;
  /** How many submissions the records stand for. */
  readonly submissions: number;
  /** The agency gives no count for some record, so `submissions` is a lower bound. */
  readonly atLeast: boolean;
  /** The agency's title marks some record as a sample of a mass mailing. */
  readonly sample: boolean;
  /** The first comment with the group's commonest text. */
  readonly representative: string;
}

export interface Group extends GroupSummary {
  /** Comment ids, in the agency's order. */
  readonly members: readonly string[];
}

/** A member of a group in which a sample's title gives a running total. */
export interface TotalledMember {
  readonly comment: string;
  /** Tells the docket's groups apart. It is not the group id that users see. */
  readonly groupRowId: number;
  /** 1 if the agency gives the record's own count, and 0 otherwise. */
  readonly counted: number;
}

/** The totals of one docket. Only `built` includes withdrawn comments. */
export interface Totals {
  readonly built: number;
  readonly records: number;
  readonly groups: number;
  /** How many records are in a group. */
  readonly grouped: number;
  readonly submissions: number;
  readonly atLeast: boolean;
}

/** A comment that a build has read. */
export interface BuiltText {
  readonly comment: string;
  readonly withdrawn: boolean;
  /** Tells the docket's groups apart. Null for a comment that is in none. */
  readonly groupRowId: number | null;
  /** Undefined for a withdrawn comment, and for one that an earlier release built. */
  readonly facts: TextFacts | undefined;
}

type TextRow = [
  comment: string,
  live: number,
  group: number | null,
  words: string | null,
  body: string,
  length: number,
  hasGap: number,
];

const NO_COUNTS = { built: 0, records: 0, groups: 0, grouped: 0, submissions: 0, uncounted: 0 };

type SummaryRow = Omit<GroupSummary, 'atLeast' | 'sample'> & { atLeast: number; sample: number };

const SUMMARY =
  'name AS id, docket, size, exact, submissions, NOT counted AS atLeast, sample, representative';
const SUMMARIES = `SELECT ${SUMMARY} FROM campaigns`;
const GROUP_OF_COMMENT = 'SELECT campaign FROM signatures WHERE docket = ? AND comment = ?';

/** The page counts topics after every edit, and only a build changes a roll. */
const keptRolls = new Kept<Roll>(MOST_DOCKETS_KEPT);

const summaryFrom = (row: SummaryRow): GroupSummary => ({
  ...row,
  atLeast: row.atLeast === 1,
  sample: row.sample === 1,
});

/**
 * Reads the groups as they were when it was opened. Before the first build there are none. Close it when
 * done.
 */
export class GroupReader {
  readonly #layout: Layout;
  readonly #db: Connection | undefined;
  readonly #withdrawn: readonly BranchRef[];

  constructor(layout: Layout) {
    this.#layout = layout;
    this.#withdrawn = pendingWithdrawals(layout);
    this.#db = openGroupsForReading(layout);
    try {
      this.#read((db) => beginWithout(db, this.#withdrawn));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  /** Returns a docket's groups, largest first, by submissions and then by records. */
  groupsIn(docket: string): GroupSummary[] {
    const sql = `${SUMMARIES} WHERE docket = ? ORDER BY submissions DESC, size DESC, length(name), name`;
    return this.#read((db) => db.rows<SummaryRow>(sql, docket).map(summaryFrom)) ?? [];
  }

  hasGroupsIn(docket: string): boolean {
    return this.#read((db) => db.value('SELECT 1 FROM campaigns WHERE docket = ?', docket)) !== undefined;
  }

  /** Visits each of a docket's groups with its members, in no order. `visit` may not use this reader. */
  eachGroupIn(docket: string, visit: (group: GroupSummary, members: readonly string[]) => void): void {
    const sql = `SELECT ${SUMMARY}, (SELECT json_group_array(comment) FROM signatures WHERE campaign = campaigns.id) AS members
      FROM campaigns WHERE docket = ?`;
    this.#read((db) => {
      for (const row of db.statement(sql).iterate(docket)) {
        const { members, ...summary } = row as SummaryRow & { members: string };
        visit(summaryFrom(summary), JSON.parse(members) as string[]);
      }
    });
  }

  /** Returns the id of a comment's group. This takes one look-up, so it is quicker than `groupOf`. */
  groupIdOf(docket: string, comment: string): string | undefined {
    const sql = 'SELECT group_id FROM members WHERE docket = ? AND comment = ?';
    return this.#read((db) => db.value<string>(sql, docket, comment));
  }

  groupOf(docket: string, comment: string): GroupSummary | undefined {
    const sql = `${SUMMARIES} WHERE campaigns.id = (${GROUP_OF_COMMENT})`;
    const row = this.#read((db) => db.row<SummaryRow>(sql, docket, comment));
    return row && summaryFrom(row);
  }

  /** Takes a group's id as typed, an id that it had earlier, or the id of any member. */
  find(id: string): GroupSummary | undefined {
    for (const [docket, comment] of commentsNamedBy(id, docketFoldersIn(this.#layout))) {
      const group = this.groupOf(docket, comment);
      if (group) return group;
    }
    return undefined;
  }

  /** Works like `find`, but throws a PipelineError when there is no such group. */
  require(id: string): GroupSummary {
    const group = this.find(id);
    if (group) return group;
    throw new PipelineError(
      'unknown-group',
      `There is no group ${JSON.stringify(id)}.`,
      'To list the groups: pipeline groups',
    );
  }

  /** Returns the comment ids of the members, in the agency's order. */
  membersOf({ docket, id }: GroupSummary, { limit = -1, offset = 0 } = {}): string[] {
    const sql = `SELECT comment FROM signatures
      WHERE campaign = (SELECT id FROM campaigns WHERE docket = ? AND name = ?)
      ORDER BY ${POSTING_ORDER} LIMIT ? OFFSET ?`;
    return this.#read((db) => db.column<string>(sql, docket, id, limit, offset)) ?? [];
  }

  /** Returns the members of a group in the agency's order, each with the digest that its exact copies share. */
  wordingsOf(docket: string, groupId: string): [comment: string, wording: string | null][] {
    const sql = `SELECT json_group_array(json_array(comment, wording)) FROM (SELECT comment, wording FROM signatures
      WHERE campaign = (SELECT id FROM campaigns WHERE docket = ? AND name = ?) ORDER BY ${POSTING_ORDER})`;
    return JSON.parse(this.#read((db) => db.value<string>(sql, docket, groupId)) ?? '[]') as [
      string,
      string,
    ][];
  }

  /** Changes whenever a signature or a group does. Once every docket is grouped, it is the store's own stamp. */
  stamp(): string {
    const sql = `SELECT stamp || ifnull('+' || nullif((SELECT count(*) FROM unsettled), 0), '') FROM store`;
    return this.#read((db) => db.value<string>(sql)) ?? '';
  }

  /** Returns the members that do not have exactly the text and the files of the group's representative. */
  inexactMembersOf({ docket, id, representative }: GroupSummary): Set<string> {
    const sql = `SELECT json_group_array(comment) FROM signatures
      WHERE campaign = (SELECT id FROM campaigns WHERE docket = :docket AND name = :id) AND (wording =
        (SELECT wording FROM signatures WHERE docket = :docket AND comment = :representative)) IS NOT TRUE`;
    const members = this.#read((db) => db.value<string>(sql, { docket, id, representative }));
    return new Set(JSON.parse(members ?? '[]') as string[]);
  }

  /**
   * Returns the members of those groups in which a sample's running total may already include the other
   * records.
   */
  withRunningTotals(docket: string): TotalledMember[] {
    const sql = `SELECT comment, campaign AS groupRowId, counted FROM main.signatures INDEXED BY signatures_by_campaign
      WHERE campaign IS NOT NULL AND campaign IN
        (SELECT id FROM campaigns WHERE docket = ? AND sample AND size > 1 AND NOT counted)`;
    return this.#read((db) => db.rows<TotalledMember>(sql, docket)) ?? [];
  }

  totalsOf(docket: string): Totals {
    const sql = `SELECT count(*) AS built, count(counted) AS records, count(DISTINCT live) AS groups,
        count(live) AS grouped, total(NOT counted) AS uncounted,
        total(submissions) FILTER (WHERE live IS NULL)
          + (SELECT total(submissions) FROM campaigns WHERE docket = :docket) AS submissions
      FROM signatures LEFT JOIN (SELECT id AS live FROM campaigns) ON live = campaign WHERE docket = :docket`;
    const { uncounted, ...counts } =
      this.#read((db) => db.row<typeof NO_COUNTS>(sql, { docket })) ?? NO_COUNTS;
    return { ...counts, atLeast: uncounted > 0 };
  }

  /**
   * Returns false while a build is under way, or after one was stopped: the groups may then lack the newest
   * comments.
   */
  isSettled(docket: string): boolean {
    return this.#read((db) => db.value('SELECT 1 FROM unsettled WHERE docket = ?', docket)) === undefined;
  }

  /** Returns every built comment of a docket, in the agency's order. */
  textsIn(docket: string): BuiltText[] {
    const hidden = new Set(this.#withdrawn.flatMap(({ tree, branch }) => (tree === docket ? branch : [])));
    const rows = this.#read((db) => {
      const hasFacts = db.database.pragma('user_version', { simple: true }) !== 1;
      const sql = `SELECT json_group_array(json_array(comment, counted IS NOT NULL, campaign,
          ${hasFacts ? 'words, body, length, has_gap' : 'NULL'}))
        FROM main.signatures INDEXED BY signatures_by_docket WHERE docket = ?`;
      return JSON.parse(db.value<string>(sql, docket)!) as TextRow[];
    });
    return (rows ?? [])
      .toSorted(([a], [b]) => a.length - b.length || (a < b ? -1 : 1))
      .map(([comment, live, groupRowId, words, body, length, hasGap]) => ({
        comment,
        withdrawn: !live || hidden.has(comment),
        groupRowId,
        facts: words === null ? undefined : { words, body, length, hasGap: hasGap === 1 },
      }));
  }

  /** Returns undefined before the first build. */
  rollOf(docket: string): Roll | undefined {
    return this.#read((db) =>
      keptRolls.of(this.#layout, docket, this.revision(), () => readRoll(db, docket)),
    );
  }

  /** Changes whenever `textsIn` or the groups may have. */
  revision(): string {
    return JSON.stringify([this.stamp(), this.#withdrawn]);
  }

  close(): void {
    this.#db?.close();
  }

  #read<T>(work: (db: Connection) => T): T | undefined {
    const db = this.#db;
    return db && usingDerived(db.database.name, () => work(db));
  }
}

export function withGroups<T>(layout: Layout, work: (reader: GroupReader) => T): T {
  const reader = new GroupReader(layout);
  try {
    return work(reader);
  } finally {
    reader.close();
  }
}
