// Looks for a quotation in the whole text of one comment, with nothing read as an alteration. This finds what the
// usual comparison cannot: the writer's own brackets, struck wording that is marked, and a passage of many pages.

import { tokensOf } from '../../../rules/document/tokens.ts';
import { commentTextOf, flowAt, quoteAt } from '../../../rules/topics/comment-text.ts';
import { findQuote } from '../../../rules/topics/find-quote.ts';
import { flattened } from '../../safe-text.ts';
import type { CommentRef, IndexReader } from '../../stores/index/index-reader.ts';
import { spotOf } from '../search/hits/running-text.ts';
import type { Comparison } from './compare.ts';

const keysOf = (text: string): string =>
  tokensOf(flattened(text))
    .map(({ key }) => key)
    .join(' ');

/** Returns undefined unless the comment has every word and sign of the quotation, in the same case. */
export async function verbatimIn(
  index: IndexReader,
  ref: CommentRef,
  quotation: string,
): Promise<Comparison | undefined> {
  const rows = await index.rowsOf(ref);
  if (!rows) return undefined;
  const comment = commentTextOf(rows);
  const wanted = keysOf(quotation);
  for (const { start, end } of findQuote(comment, quotation)) {
    const quote = flattened(quoteAt(comment, start, end));
    if (keysOf(quote) !== wanted) continue;
    const pieces = comment.pieces.filter(({ at }) => at >= flowAt(comment, start)[0]);
    return { cost: 0, quote, spot: spotOf({ pieces }, [start, end]), differences: [], notices: [] };
  }
  return undefined;
}
