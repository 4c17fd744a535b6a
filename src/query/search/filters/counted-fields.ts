// The fields that matches can be counted by. `--count-by`, `--where`, the page's links and the counting all
// come from this list, so a new field is one entry.
// The command line loads this file at every start, so an entry reaches the stores only through `Readers`.

import { usageError } from '../../../errors.ts';
import { checkChoice } from '../../../option-checks.ts';
import { docketOfTree } from '../../../workspace/paths/trees.ts';
import type { ExcerptFilters } from '../../coded/selection.ts';
import { codedField } from './coded-fields.ts';
import type { FieldReader, Readers, ValuesOf } from './filter.ts';
import { codeOfState } from './states.ts';

/** The filters that change the meaning of a field. */
export type FieldOptions = ExcerptFilters & {
  readonly date?: 'posted' | 'received' | 'added';
  readonly where?: readonly string[];
};

export interface CountedFieldSpec {
  /** The heading of the first column on the page. */
  readonly label: string;
  /**
   * The public types this field, so spellings that differ only in case, accents or punctuation count as one
   * value. Only such a field is passed `details`, which are slow to read.
   */
  readonly isFreeText?: true;
  /** The rows are in order of value. Otherwise the largest row is first. */
  readonly sortsByValue?: true;
  /** Runs once for each count, and returns the function that is called for each comment. */
  readonly reader: (readers: Readers, filters: FieldOptions) => ValuesOf | Promise<FieldReader>;
  /** Returns the one way in which the field writes a value that has several. */
  readonly canonical?: (value: string) => string;
}

const FIELDS = {
  docket: {
    label: 'Docket',
    reader: () => (summary) => [docketOfTree(summary.docket)],
  },
  submitter: {
    label: 'Submitter',
    isFreeText: true,
    async reader(readers) {
      const submitters = await (await import('../../submitters/submitters.ts')).Submitters.read(readers);
      return {
        valuesOf: (_, details) => [details && submitters.nameOf(details)],
        keyOf: (name) => submitters.identityOf(name),
        coversAll: (details) => submitters.speaksForAll(details),
      };
    },
  },
  category: {
    label: 'Category',
    isFreeText: true,
    reader: () => (_, details) => [details?.category],
  },
  state: {
    label: 'State',
    isFreeText: true,
    reader: () => (_, details) => [details?.state],
    canonical: (state) => codeOfState(state) ?? state,
  },
  tag: {
    label: 'Tag',
    reader: (readers) => (summary) => readers.coding.of(summary.docket, summary.comment).tags,
  },
  topic: { label: 'Topic', reader: codedField('topic') },
  position: { label: 'Position', reader: codedField('position') },
  group: {
    label: 'Group',
    reader: (readers) => (summary) => [readers.groups.groupIdOf(summary.docket, summary.comment)],
  },
  day: {
    label: 'Day',
    sortsByValue: true,
    reader({ bib }, { date }) {
      if (date === 'added') return ({ docket, comment }) => [bib.dayAdded(docket, comment)];
      return (summary) => [summary[date!]];
    },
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
