// Widens a match to the whole sentences or paragraphs that hold it.

import { plainOffset, type Range } from '../../../../rules/document/plain-text.ts';
import { sentencesOf } from '../../../../rules/document/sentences.ts';
import { endsOfOpening } from '../../../../rules/language/occurrences.ts';
import type { Term } from '../../../../rules/language/query.ts';
import type { Passage } from '../../../../rules/passages.ts';
import { runningTextsOf } from '../../../../rules/running-text.ts';
import type { QuoteOptions } from '../filters/options.ts';
import type { Spot } from './cite.ts';
import { quoteOf, spotOf } from './running-text.ts';

type QuoteContext = QuoteOptions['context'];

function widened(text: string, [from, to]: Range, context: QuoteContext): Range {
  const start = text.lastIndexOf('\n', from) + 1;
  const end = `${text}\n`.indexOf('\n', to);
  if (context === 'paragraph') return [start, end];
  const held = sentencesOf(text.slice(start, end)).filter(
    (sentence) => start + sentence.end > from && start + sentence.start < to,
  );
  return held.length > 0 ? [start + held[0]!.start, start + held.at(-1)!.end] : [start, end];
}

/** `offset` is where the match starts in the stored text of `own`, which must be one of `nearby`. */
export function quoteAround(
  { own, nearby }: { readonly own: Passage; readonly nearby: readonly Passage[] },
  offset: number,
  terms: readonly Term[],
  context: QuoteContext,
): { readonly quote: string; readonly spot: Spot } | undefined {
  for (const running of runningTextsOf(nearby)) {
    const piece = running.pieces.find(
      ({ passage, paragraph }) => passage === own && paragraph.start <= offset && offset < paragraph.end,
    );
    if (!piece) continue;
    const from = piece.at + plainOffset(piece.paragraph, offset);
    const ends = endsOfOpening(running.text.slice(from), terms);
    const range = widened(running.text, [from, from + Math.max(1, ...ends)], context);
    // A paragraph may be longer than the pages that were read.
    const startsEarlier = range[0] === 0 && running.pieces[0]!.paragraph.continues;
    const last = running.pieces.at(-1)!;
    const flow = last.paragraph.kind === 'note' ? 'note' : 'body';
    const endsLater =
      range[1] === running.text.length &&
      last.passage === nearby.at(-1) &&
      last.passage.runsOn?.some((runOn) => runOn.flow === flow);
    const quote = `${startsEarlier ? '… ' : ''}${quoteOf(running, range)}${endsLater ? ' …' : ''}`;
    return { quote, spot: spotOf(running, range) };
  }
  return undefined;
}
