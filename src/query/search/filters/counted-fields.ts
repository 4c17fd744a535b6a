// The fields that matches can be counted by. `--count-by`, `--where`, the page's links and the counting all
// come from this list, so a new field is one entry.
// The command line loads this file at every start, so an entry reaches the stores only through `Readers`.

import { usageError } from '../../../errors.ts';
import { checkChoice } from '../../../option-checks.ts';
import type { CommentColumns } from '../../../stores/index/columns/comment-columns.ts';
import { docketOfTree } from '../../../workspace/paths/trees.ts';
import type { ExcerptFilters } from '../../coded/selection.ts';
import { codedField } from './coded-fields.ts';
import type { FieldValues, Readers } from './filter.ts';
import { dayAddedColumn, groupColumn, tagColumn } from './joined-columns.ts';
import { codeOfState } from './states.ts';

/** The filters that change the meaning of a field. */
export type FieldOptions = ExcerptFilters & {
  readonly date?: 'posted' | 'received' | 'added';
  readonly where?: readonly string[];
};

export interface CountedFieldSpec {
  /** The heading of the first column on the page. */
  readonly label: string;
  /** The public types this field, so spellings that differ only in case, accents or punctuation are one value. */
  readonly isFreeText?: true;
  /** The rows are in order of value. Otherwise the largest row is first. */
  readonly sortsByValue?: true;
  readonly read: (columns: CommentColumns, readers: Readers, filters: FieldOptions) => Promise<FieldValues>;
  /** Returns the one way in which the field writes a value that has several. */
  readonly canonical?: (value: string) => string;
}

const FIELDS = {
  docket: {
    label: 'Docket',
    async read(columns, { index }) {
      const dockets = new Map((await index.dockets()).map((tree) => [tree, docketOfTree(tree)]));
      return { values: (await columns.read('docket')).map((tree) => dockets.get(tree)) };
    },
  },
  submitter: {
    label: 'Submitter',
    isFreeText: true,
    async read(columns, readers) {
      const submitters = await (await import('../../submitters/submitters.ts')).Submitters.read(readers);
      const { names, identities, isOrganization } = await submitters.of(columns);
      const isSample = await columns.read('isSample');
      return {
        values: names,
        keys: identities,
        keyOf: (name) => submitters.identityOf(name),
        // Any other record is one person's copy, or the agency's sample, of what many people sent.
        coversAll: (at) => isOrganization[at]! && !isSample[at],
      };
    },
  },
  category: {
    label: 'Category',
    isFreeText: true,
    read: async (columns) => ({ values: await columns.read('category') }),
  },
  state: {
    label: 'State',
    isFreeText: true,
    read: async (columns) => ({ values: await columns.read('state') }),
    canonical: (state) => codeOfState(state) ?? state,
  },
  tag: {
    label: 'Tag',
    read: async (columns, readers) => ({ values: await tagColumn(readers, columns) }),
  },
  topic: { label: 'Topic', read: codedField('topic') },
  position: { label: 'Position', read: codedField('position') },
  group: {
    label: 'Group',
    read: async (columns, readers) => ({
      values: (await groupColumn(readers, columns)).map((group) => group?.id),
    }),
  },
  day: {
    label: 'Day',
    sortsByValue: true,
    read: async (columns, readers, { date = 'posted' }) => ({
      values: await (date === 'added' ? dayAddedColumn(readers, columns) : columns.read(date)),
    }),
  },
} satisfies Record<string, CountedFieldSpec>;

export type CountedField = keyof typeof FIELDS;

export const COUNTED_FIELDS = Object.keys(FIELDS) as CountedField[];

export const countedField = (name: CountedField): CountedFieldSpec => FIELDS[name];

/** One field, or two for a cross-table, such as `state,category`. */
export type CountBy = CountedField | `${CountedField},${CountedField}`;

export type CountedFields = readonly [rows: CountedField, columns?: CountedField];

/** Throws a usage error unless `countBy` names one field, or two different ones. */
export function fieldsIn(countBy: CountBy): CountedFields {
  const names = String(countBy).split(/\s*,\s*/);
  for (const name of names) checkChoice('--count-by', name, COUNTED_FIELDS);
  const [rows, columns] = names as [CountedField, CountedField?];
  if (names.length <= 2 && rows !== columns) return columns ? [rows, columns] : [rows];
  throw usageError(
    `--count-by cannot be ${JSON.stringify(countBy)}.`,
    'Give one field, or two different ones: --count-by state,category.',
  );
}

/** Returns the entry of the `where` filter that keeps exactly the comments of one row. Null is the row for blanks. */
export const whereOfRow = (field: CountedField, value: string | null): string => `${field}=${value ?? ''}`;

/** Reads back what `whereOfRow` writes. Throws a usage error for anything else. */
export function rowNamedBy(where: string): { readonly field: CountedField; readonly value: string } {
  const [, name, value = ''] = /^([^=]*)=(.*)$/s.exec(where) ?? [];
  const field = COUNTED_FIELDS.find((known) => known === name?.trim());
  if (field) return { field, value };
  throw usageError(
    `--where cannot be ${JSON.stringify(where)}.`,
    `Give a field and a value, as in state=OH, or state= for a blank. The fields are ${COUNTED_FIELDS.join(', ')}.`,
  );
}
