// Filters and counts by topic and position. The two belong to one excerpt, so they are always matched as a pair.

import type { CommentRef } from '../../../stores/index/index-reader.ts';
import type { CodedComments, CodedValues } from '../../coded/coded-comments.ts';
import type { ExcerptFilters } from '../../coded/selection.ts';
import type { FieldReader, Narrowing, Readers } from './filter.ts';

const read = async (readers: Readers, filters: ExcerptFilters): Promise<CodedComments> =>
  (await import('../../coded/coded-comments.ts')).codedComments(readers, filters);

function* refsIn(coded: CodedComments): Generator<CommentRef> {
  for (const [docket, comments] of coded) for (const comment of comments.keys()) yield { docket, comment };
}

/** Keeps the comments that have an excerpt which passes all of the filters. */
export const withExcerpt = async (readers: Readers, filters: ExcerptFilters): Promise<Narrowing> => ({
  named: refsIn(await read(readers, filters)),
});

export const codedField =
  (field: keyof CodedValues) =>
  async (readers: Readers, filters: ExcerptFilters): Promise<FieldReader> => {
    const coded = await read(readers, filters);
    const excerptsOf = ({ docket, comment }: CommentRef): readonly CodedValues[] =>
      coded.get(docket)?.get(comment) ?? [];
    const paired = field === 'topic' ? 'position' : 'topic';
    return {
      valuesOf: (summary) => [...new Set(excerptsOf(summary).flatMap((values) => values[field]))],
      goesWith: (summary, value, other) =>
        other.field !== paired ||
        value === '' ||
        excerptsOf(summary).some(
          (values) => values[field].includes(value) && values[paired].includes(other.value),
        ),
    };
  };
