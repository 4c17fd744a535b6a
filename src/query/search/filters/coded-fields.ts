// Filters and counts by topic and position. The two belong to one excerpt, so they are always matched as a pair.

import type { CommentColumns } from '../../../stores/index/columns/comment-columns.ts';
import type { CommentRef } from '../../../stores/index/index-reader.ts';
import type { CodedComments, CodedValues } from '../../coded/coded-comments.ts';
import type { ExcerptFilters } from '../../coded/selection.ts';
import type { FieldValues, Narrowing, Readers } from './filter.ts';
import { byName } from './joined-columns.ts';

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
  async (columns: CommentColumns, readers: Readers, filters: ExcerptFilters): Promise<FieldValues> => {
    const coded = await read(readers, filters);
    const excerpts = await byName(columns, (docket, comment) => coded.get(docket)?.get(comment));
    const paired = field === 'topic' ? 'position' : 'topic';
    return {
      values: excerpts.map(
        (all) =>
          all && (all.length === 1 ? all[0]![field] : [...new Set(all.flatMap((values) => values[field]))]),
      ),
      goesWith: (at, value, other) =>
        other.field !== paired ||
        value === '' ||
        (excerpts[at] ?? []).some(
          (values) => values[field].includes(value) && values[paired].includes(other.value),
        ),
    };
  };
