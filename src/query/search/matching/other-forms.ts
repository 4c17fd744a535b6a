// Counts the comments that a search missed because they have another form of its words.

import { type Query, wordingsIn } from '../../../../rules/language/query.ts';
import { commentOf } from '../../../stores/index/tables/schema.ts';
import type { Scope } from '../filters/scope.ts';
import { holdersOf, keepInScope, type Matches, matchingComments } from './matching.ts';
import type { Narrow } from './term-finder.ts';

export interface OtherForms {
  /** How many more comments match with `forms`. */
  readonly comments: number;
  /** The forms that those comments have, the commonest first. */
  readonly words: readonly string[];
}

const NONE: OtherForms = { comments: 0, words: [] };

/** `widened` is the query that gave the matches, parsed with `forms`. */
export async function findOtherForms(scope: Scope, matches: Matches, widened: Query): Promise<OtherForms> {
  const { finder } = matches;
  const forms = widened.terms.flatMap(wordingsIn).flatMap((wording) => wording.forms ?? []);
  const holders = new Map<string, Float64Array>();
  for (const form of forms) {
    const { passages } = await finder.listed(form);
    if (passages.length > 0) holders.set(`${form.typed}${form.prefix ? '*' : ''}`, passages);
  }
  if (holders.size === 0) return NONE;

  const found = finder.index.setOf(matches.comments);
  const narrow: Narrow = (comments) => (comments.subtract(found), scope.narrow(comments));
  const gained = await matchingComments(finder.index, widened.clauses, async (term) =>
    holdersOf(finder.index, await finder.postingsOf(term, narrow)),
  );
  await keepInScope(gained, scope);
  gained.subtract(found);
  const counts = Array.from(holders, ([word, passages]) => ({
    word,
    pages: passages.filter((passage) => gained.has(commentOf(passage))).length,
  }));
  return {
    comments: gained.ascending().length,
    words: counts
      .filter(({ pages }) => pages > 0)
      .sort((a, b) => b.pages - a.pages)
      .map(({ word }) => word),
  };
}
