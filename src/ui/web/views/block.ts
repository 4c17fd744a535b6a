// The pages or paragraphs of a text. A page's heading, or a paragraph's number, is a link that cites it.

import { paragraphAt, type ParagraphPlace } from '../../../../rules/document/paragraphs.ts';
import type { Highlighter } from '../../../actions/highlight.ts';
import { type Content, html, separated } from '../markup/html.ts';
import { CITED, type Place } from '../requests/links.ts';
import type { WordCoder } from './coded-words.ts';
import { badge } from './frame.ts';
import type { Landing } from './landing.ts';
import { paragraphsView, runsIn, type ShownParagraph } from './paragraphs.ts';
import { type Block, placeOf } from './screens.ts';

export interface BlockOptions {
  readonly highlight: Highlighter;
  readonly linkTo: (place: Place) => string;
  readonly cited: Block | undefined;
  /** The match within the cited block that the reader arrives at. */
  readonly landing: Landing | undefined;
  readonly cite: (block: Block) => Content;
  readonly coder?: WordCoder;
}

interface AmongBlocks {
  readonly block: Block;
  readonly before: Block | undefined;
  readonly after: Block | undefined;
}

function pageHeading({ block, before }: AmongBlocks, { linkTo }: BlockOptions): Content {
  const { page, member, ocr } = block.passage;
  const continues = before?.passage.page === page && before.passage.member === member;
  if (continues || (page === null && member === null)) return null;
  const label = separated([member, page !== null && `Page ${page}`], ', ');
  return html`<h3><a href="${linkTo({ ...placeOf(block), paragraph: null })}">${label}</a> ${ocr && badge('read by OCR')}</h3>`;
}

function paragraphNumber({ block, before, after }: AmongBlocks, { linkTo }: BlockOptions): Content {
  const { passage, paragraph } = block;
  const continues = before?.passage === passage && before.paragraph === paragraph;
  const isOneOfSeveral = paragraph !== null && (paragraph > 1 || after?.passage === passage);
  if (continues || !(isOneOfSeveral || passage.anchor)) return null;
  return html`<a class="number" href="${linkTo(placeOf(block))}" aria-label="Cite paragraph ${paragraph}">¶${paragraph}</a>`;
}

const landingWithin = (
  block: Block,
  { start, end }: ParagraphPlace,
  { landing }: BlockOptions,
): number | undefined =>
  landing?.block === block && landing.at >= start && landing.at < end ? landing.at : undefined;

const paragraphsIn = (among: AmongBlocks, options: BlockOptions): ShownParagraph[] =>
  among.block.paragraphs.map((place, index) => {
    const paragraph = paragraphAt(among.block.passage, place);
    return {
      paragraph,
      coded: options.coder?.(among.block.passage, paragraph),
      number: index === 0 && paragraphNumber(among, options),
      highlights: options.highlight(among.block.passage),
      landing: landingWithin(among.block, place, options),
    };
  });

/** The citation follows the paragraph with the match, or that paragraph's table, so that both are in sight. */
function citedView(
  block: Block,
  heading: Content,
  paragraphs: readonly ShownParagraph[],
  { cite }: BlockOptions,
): Content {
  const matching = paragraphs.findIndex(({ landing }) => landing !== undefined);
  // Below a whole page that has no match, the citation would be out of sight.
  const isWholePage = block.passage.page !== null && !block.passage.anchor;
  let split = matching < 0 && !isWholePage ? paragraphs.length : matching + 1;
  while (paragraphs[split - 1]?.paragraph.isRow && paragraphs[split]?.paragraph.isRow) split++;
  return html`<div class="cited"${matching < 0 && html` id="${CITED}" tabindex="-1"`}>${heading}${paragraphsView(paragraphs.slice(0, split))}${cite(block)}${paragraphsView(paragraphs.slice(split))}</div>`;
}

/** Blocks of one passage are rendered together, so that the rows of a table, or the items of a list, stay together. */
export function blocksView(blocks: readonly Block[], options: BlockOptions): Content {
  const { cited } = options;
  const all = blocks.map((block, index) => ({ block, before: blocks[index - 1], after: blocks[index + 1] }));
  const runs = runsIn(
    all,
    ({ block: a }, { block: b }) => a.passage === b.passage && a !== cited && b !== cited,
  );
  return runs.map((run) => {
    const [first] = run as [AmongBlocks];
    const heading = pageHeading(first, options);
    const paragraphs = run.flatMap((among) => paragraphsIn(among, options));
    return first.block === cited
      ? citedView(cited, heading, paragraphs, options)
      : [heading, paragraphsView(paragraphs)];
  });
}
