// Sets or clears one person's note on a comment, or their correction of its submitter.

import { CodingTransaction } from '../stores/bib/coding-transaction.ts';
import type { CodedField } from '../stores/bib/coding.ts';
import { editBib } from '../stores/bib/edit-bib.ts';
import { unbuiltError } from '../stores/bib/tagging.ts';
import type { Context } from '../workspace/context.ts';
import type { WriterOptions } from '../workspace/exclusively.ts';
import { personOf } from '../workspace/person.ts';
import { findComment } from '../workspace/targets/targets.ts';

/** A blank or null value clears the field, and a field that is left out stays as it is. */
export type Annotation = { readonly [Field in CodedField]?: string | null };

export interface AnnotateOptions extends Annotation, WriterOptions {
  /** Who is editing. The default is `PIPELINE_USER`, and then the system's user name. */
  readonly as?: string;
}

export interface AnnotateResult {
  readonly id: string;
  /** This person's earlier values of the fields that changed. Passing them to `annotate` undoes the edit. */
  readonly before: Annotation;
}

const TIDY: Record<CodedField, (typed: string) => string> = {
  note: (typed) => typed.replaceAll(/\r\n?/g, '\n').trim(),
  submitter: (typed) => typed.replaceAll(/[\s\p{Cc}]+/gu, ' ').trim(),
};

export async function annotate(
  { layout, environment }: Context,
  id: string,
  options: AnnotateOptions,
): Promise<AnnotateResult> {
  const by = personOf(environment, options.as);
  const { docket, comment } = findComment(layout, id);
  const before = await editBib(layout, { ...options, by }, (edit) => {
    const bib = new CodingTransaction(edit);
    const item = bib.findItem(docket, comment);
    if (!item) return undefined;
    const earlier: Partial<Record<CodedField, string | null>> = {};
    for (const field of ['note', 'submitter'] as const) {
      if (options[field] === undefined) continue;
      const text = TIDY[field](options[field] ?? '');
      const values = bib.values(item, field);
      const own = values.findLast((value) => value.by === by);
      // The latest correction is the one in force, so a person may need to give theirs again.
      const isOutranked = field === 'submitter' && own !== undefined && own !== values.at(-1);
      if (text === (own?.text ?? '') && !isOutranked) continue;
      earlier[field] = own?.text ?? null;
      if (text) bib.setField(item, field, text);
      else bib.removeField(item, field, own!);
    }
    return earlier;
  });
  if (!before) throw unbuiltError(comment);
  return { id: comment, before };
}
