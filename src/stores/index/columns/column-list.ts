// The columns that counts, folding and lists of submitters read, and how each comes from a comment's rows.
// They hold nothing that a user's edit or a regrouping can change. Those are joined to them by each query.

import type { IndexedComment } from '../../../../rules/index.ts';
import { digestOfKey, digestStart } from '../../../../rules/names/key-digest.ts';
import { isOrganizationOnRecord } from '../../../../rules/names/sender.ts';
import { spellingOf } from '../../../../rules/names/spelling.ts';
import { isMassMailingSample } from '../../../../rules/submissions.ts';
import type { IndexBackend } from '../tables/index-backend.ts';

/** These are copied from the table `comments`. */
interface PlainColumns {
  readonly docket: string;
  readonly comment: string;
  readonly posted: string | null;
  readonly received: string | null;
  readonly submissions: number;
}

const PLAIN_COLUMNS = ['docket', 'comment', 'posted', 'received', 'submissions'] as const;

const keyOf = ({ submitter }: IndexedComment): string | null => submitter && spellingOf(submitter).key;

/** These come from the table `details`, and are null for a withdrawn comment. */
const DETAIL_COLUMNS = {
  category: ({ category }) => category,
  state: ({ state }) => state,
  isDocument: ({ document }) => document !== undefined,
  submitter: ({ submitter }) => submitter,
  submitterKey: keyOf,
  /** Spares a query from hashing every key to learn which were merged. */
  keyDigestStart(comment) {
    const key = keyOf(comment);
    return key === null ? null : digestStart(digestOfKey(key));
  },
  /** The submitter of a comment, if that is an organization. */
  organization: (comment) =>
    !comment.document && isOrganizationOnRecord(comment) ? comment.submitter : null,
  isSample: isMassMailingSample,
} satisfies Record<string, (comment: IndexedComment) => unknown>;

type DetailName = keyof typeof DETAIL_COLUMNS;

export type ColumnValues = PlainColumns & {
  readonly [Name in DetailName]: ReturnType<(typeof DETAIL_COLUMNS)[Name]> | null;
};

export type ColumnName = keyof ColumnValues;

export const COLUMN_NAMES = [...PLAIN_COLUMNS, ...Object.keys(DETAIL_COLUMNS)] as ColumnName[];

export const isDetail = (name: ColumnName): name is DetailName => name in DETAIL_COLUMNS;

/** Returns each named column's values for the ids, worked out from their rows. An id with no row gives null. */
export async function columnsFromRows(
  backend: IndexBackend,
  names: readonly ColumnName[],
  ids: readonly number[],
): Promise<unknown[][]> {
  const source = names.some(isDetail)
    ? ', details.json FROM comments JOIN details USING (id)'
    : ' FROM comments';
  const rows = await backend.rows<PlainColumns & { id: number; json?: string }>(
    `SELECT id, ${PLAIN_COLUMNS.join(', ')}${source} WHERE ${backend.dialect.among('id')}`,
    ids,
  );
  const rowsById = new Map(rows.map((row) => [row.id, row]));
  const ordered = ids.map((id) => rowsById.get(id));
  const details = ordered.map((row) => JSON.parse(row?.json ?? 'null') as IndexedComment | null);
  return names.map((name) =>
    isDetail(name)
      ? details.map((comment) => comment && (DETAIL_COLUMNS[name](comment) ?? null))
      : ordered.map((row) => row?.[name] ?? null),
  );
}
