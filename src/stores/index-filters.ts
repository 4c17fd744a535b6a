// Turns a search's filters into an SQL condition on the index's `comments` table.

import { easternDay } from '../../rules/dates.ts';
import type { Filters } from '../search/options.ts';
import type { Query, Term } from '../search/query.ts';
import { spellingsOfState } from '../search/states.ts';
import { labelColumn } from './index-columns.ts';

export interface Condition {
  readonly sql: string;
  readonly values: readonly (string | number)[];
}

const DAY_MS = 86_400_000;

const condition = (sql: string, ...values: (string | number)[]): Condition => ({ sql, values });

const oneOf = (column: string, values: readonly string[]): Condition =>
  condition(`${column} IN (${values.map(() => '?').join(', ')})`, ...values);

/** Halves the list at each level, because SQLite limits how deep an expression may be. */
function joined(operator: 'AND' | 'OR', conditions: readonly Condition[]): Condition {
  if (conditions.length === 1) return conditions[0]!;
  const middle = conditions.length >> 1;
  const [left, right] = [
    joined(operator, conditions.slice(0, middle)),
    joined(operator, conditions.slice(middle)),
  ];
  return condition(`(${left.sql} ${operator} ${right.sql})`, ...left.values, ...right.values);
}

function affiliationConditions({ required, excluded }: Query): Condition[] {
  const needle = ({ words, prefix }: Term): string => ` ${words.join(' ')}${prefix ? '' : ' '}`;
  const holds = (term: Term): Condition => condition('instr(affiliations, ?)', needle(term));
  return [
    ...required.map((terms) => joined('OR', terms.map(holds))),
    ...excluded.map((term) => condition('NOT instr(affiliations, ?)', needle(term))),
  ];
}

/** Agencies' names run long, as in "Health Care Industry - PI015", so part of one will do if it is not itself a name. */
const categoryCondition = (words: string): Condition =>
  condition(
    `iif(EXISTS (SELECT 1 FROM comments WHERE category = ?), category = ?, instr(' ' || category || ' ', ?))`,
    words,
    words,
    ` ${words} `,
  );

const inBib = (where: string, value: string): Condition =>
  condition(
    `id IN (SELECT found.id FROM bib.origins CROSS JOIN comments AS found
      ON found.docket = origins.docket AND found.comment = origins.name WHERE +kind = 'comment' AND ${where})`,
    value,
  );

const tagCondition = (tag: string): Condition =>
  inBib(
    'item_id IN (SELECT item_id FROM bib.item_tags JOIN bib.tags ON tags.id = tag_id WHERE tags.name = ?)',
    tag,
  );

/** The instant at which an Eastern day begins: 04:00 UTC in summer, and 05:00 in winter. */
function easternMidnight(day: string): string {
  const summer = `${day}T04:00:00Z`;
  return easternDay(summer) === day ? summer : `${day}T05:00:00Z`;
}

function dayConditions({ date, since, until }: Filters): (Condition | undefined)[] {
  if (date !== 'added') {
    return [
      since ? condition(`${date} >= ?`, since) : undefined,
      until ? condition(`${date} <= ?`, until) : undefined,
    ];
  }
  const dayAfter = until && until < '9999' && new Date(Date.parse(until) + DAY_MS).toISOString().slice(0, 10);
  return [
    since ? inBib('added >= ?', easternMidnight(since)) : undefined,
    dayAfter ? inBib('added < ?', easternMidnight(dayAfter)) : undefined,
  ];
}

/** Tags, and the day a comment was added, are kept in bib.sqlite, which must be attached as `bib`. */
export const needsBib = ({ tags, date, since, until }: Filters): boolean =>
  tags.length > 0 || (date === 'added' && (since ?? until) !== undefined);

/** Nothing when no filter is set. */
export function conditionOf(filters: Filters): Condition | undefined {
  const { dockets, comments, org, tags, category, state, hasAttachments } = filters;
  const conditions = [
    dockets.length > 0 ? oneOf('docket', dockets) : undefined,
    // As JSON, because there may be more ids than SQLite allows parameters.
    comments && condition('comment IN (SELECT value FROM json_each(?))', JSON.stringify(comments)),
    category === undefined ? undefined : categoryCondition(labelColumn(category)),
    state === undefined ? undefined : oneOf('state', spellingsOfState(state)),
    hasAttachments === undefined
      ? undefined
      : condition(hasAttachments ? 'attachments > 0' : 'attachments = 0'),
    ...(org ? affiliationConditions(org) : []),
    ...dayConditions(filters),
    ...tags.map(tagCondition),
  ].filter((one) => one !== undefined);
  return conditions.length > 0 ? joined('AND', conditions) : undefined;
}
