// Lists excerpts and suggestions, with their words and citations.

import { POSITIONS } from '../../rules/topics/position.ts';
import { checkChoice, checkCount } from '../option-checks.ts';
import { withCodings } from '../query/excerpts/coding-reader.ts';
import { type CodingScope, inReadingOrder, SUGGESTED_CHOICES } from '../query/excerpts/coding.ts';
import { type QuoteOptions, requestOf } from '../query/search/filters/options.ts';
import { whileSearching } from '../query/search/matching/searching.ts';
import type { Excerpt } from '../query/topics/excerpt.ts';
import { excerptsOf } from '../query/topics/quoter.ts';
import type { Context } from '../workspace/context.ts';
import { readOutline, topicNamed } from '../workspace/formats/topics-file.ts';
import { findComment, selectHeld } from '../workspace/targets/targets.ts';

export interface ExcerptsOptions extends Omit<CodingScope, 'selection'>, Pick<QuoteOptions, 'cite'> {
  /** Dockets or comments, written as for a build. The default is all. */
  readonly targets?: readonly string[];
  /** One comment, in place of `targets`. */
  readonly comment?: string;
  /** The default, like 0, is all. */
  readonly limit?: number;
  readonly offset?: number;
}

export interface Excerpts {
  /** How many there are on all pages. */
  readonly total: number;
  /** By docket, then by comment, and then as they come in the text. */
  readonly excerpts: readonly Excerpt[];
  /** Dockets that a build has yet to finish grouping, so that some members of a form letter may be missing. */
  readonly unsettled: readonly string[];
}

export async function excerpts(context: Context, options: ExcerptsOptions = {}): Promise<Excerpts> {
  const { limit = 0, offset = 0, cite } = options;
  checkCount('limit', limit, 0);
  checkCount('offset', offset, 0);
  checkChoice('position', options.position, POSITIONS);
  checkChoice('suggested', options.suggested, SUGGESTED_CHOICES);
  checkChoice('state', options.state, ['placed', 'lost', 'withdrawn']);
  const { targets = [], comment } = options;
  const only = comment === undefined ? undefined : findComment(context.layout, comment);
  const named = targets.length > 0 ? selectHeld(context, targets) : undefined;
  const selection = only ? [{ id: only.docket, comments: [only.comment] }] : named;
  return whileSearching(context, requestOf({ cite }).filters, (readers) =>
    withCodings(
      readers,
      async (reader) => {
        let { topic } = options;
        // A topic that has left the outline can still be listed.
        if (topic !== undefined && !reader.held.stored.topics().includes(topic))
          topic = topicNamed(await readOutline(context.layout), topic).id;
        const codings = reader.list({ ...options, selection, topic });
        const page = codings.slice(offset, limit > 0 ? offset + limit : undefined);
        const listed: Excerpt[] = [];
        for await (const excerpt of excerptsOf(readers, reader, page, cite)) listed.push(excerpt);
        const dockets = selection?.map(({ id }) => id) ?? (await readers.index.dockets());
        return {
          total: codings.length,
          // A member's place in its own text is known only now.
          excerpts: listed.sort((a, b) => inReadingOrder({ ...a, comment: a.id }, { ...b, comment: b.id })),
          unsettled: dockets.filter((docket) => !readers.groups.isSettled(docket)),
        };
      },
      only,
    ),
  );
}
