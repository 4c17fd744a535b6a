// Renders a letter's paragraphs as what they are: headings, lists, tables, notes and furniture.

import type { StoredParagraph } from '../../../../rules/document/paragraphs.ts';
import { plainOffset, type Range } from '../../../../rules/document/plain-text.ts';
import { type Content, html, marked } from '../markup/html.ts';
import { CITED } from '../requests/links.ts';
import type { CodedParagraph } from './coded-words.ts';

// The page itself uses h1 to h3, and a letter's top headings are stored with three `#` signs.
const FIRST_HEADING_LEVEL = 4;
const TOP_HEADING_DEPTH = 3;

export interface ShownParagraph {
  readonly paragraph: StoredParagraph;
  /** The link that cites the paragraph, if it has one. */
  readonly number: Content;
  /** The ranges of the passage's stored text that match the query. */
  readonly highlights: readonly Range[];
  /** The offset in the stored text that the reader arrives at, if it is in this paragraph. */
  readonly landing?: number;
  readonly coded?: CodedParagraph;
}

/** Renders a part of a paragraph's plain text, with its highlights, excerpts, struck wording and note marks. */
function wordsOf(
  { paragraph, highlights, landing, coded }: ShownParagraph,
  [from, to]: Range = [0, paragraph.text.length],
): Content {
  const { text, struck, marks } = paragraph;
  const matches = highlights
    .filter(([start, end]) => start < paragraph.end && end > paragraph.start)
    .map(([start, end]): Range => [plainOffset(paragraph, start), plainOffset(paragraph, end)]);
  const arrival = landing === undefined ? -1 : plainOffset(paragraph, landing);
  const edges = [
    from,
    to,
    arrival,
    ...struck.flat(),
    ...marks.map(({ at }) => at),
    ...(coded?.edges ?? []),
  ].filter((at) => at >= from && at <= to);
  return [...new Set(edges)]
    .sort((a, b) => a - b)
    .map((start, index, cuts) => {
      const run: Range = [start, cuts[index + 1] ?? start];
      const isStruck = start < to && struck.some(([opening, closing]) => opening <= start && start < closing);
      const words = isStruck ? html`<del>${marked(text, matches, run)}</del>` : marked(text, matches, run);
      return [
        marks.filter(({ at }) => at === start).map(({ label }) => html`<sup>${label}</sup>`),
        start === arrival && html`<span class="landing" id="${CITED}" tabindex="-1"></span>`,
        coded ? coded.wrap(run, words) : words,
      ];
    });
}

function rowOf(shown: ShownParagraph): Content {
  let start = 0;
  const cells = shown.paragraph.text.split('\t').map((cell) => {
    const range: Range = [start, start + cell.length];
    start += cell.length + 1;
    return html`<td dir="auto">${wordsOf(shown, range)}</td>`;
  });
  return html`<tr>${shown.number && html`<td>${shown.number}</td>`}${cells}</tr>`;
}

function elementOf(shown: ShownParagraph): Content {
  const { kind, depth = TOP_HEADING_DEPTH, label } = shown.paragraph;
  if (kind === 'row') return rowOf(shown);
  const words = [shown.number, label && html`<sup>${label}</sup> `, wordsOf(shown)];
  if (kind === 'item') return html`<li dir="auto">${words}</li>`;
  if (kind !== 'heading') return html`<p class="words" dir="auto">${words}</p>`;
  const level = Math.min(Math.max(depth - TOP_HEADING_DEPTH, 0) + FIRST_HEADING_LEVEL, 6);
  return html`<h${level} class="words" dir="auto">${words}</h${level}>`;
}

const CONTAINERS: Partial<Record<StoredParagraph['kind'], (elements: Content) => Content>> = {
  item: (items) => html`<ul class="words">${items}</ul>`,
  row: (rows) =>
    html`<div class="cells" tabindex="0"><table class="words"><tbody>${rows}</tbody></table></div>`,
  note: (notes) => html`<div class="notes" role="note">${notes}</div>`,
  furniture: (lines) => html`<div class="furniture">${lines}</div>`,
};

/** Divides a list into runs. `belong` says whether an item is in the same run as the item before it. */
export function runsIn<Item>(
  items: readonly Item[],
  belong: (before: Item, item: Item) => boolean,
): Item[][] {
  const runs: Item[][] = [];
  for (const [index, item] of items.entries()) {
    if (index > 0 && belong(items[index - 1]!, item)) runs.at(-1)!.push(item);
    else runs.push([item]);
  }
  return runs;
}

// Rows of one table are on consecutive lines, and a blank line starts another table.
const shareContainer = ({ paragraph: before }: ShownParagraph, { paragraph }: ShownParagraph): boolean =>
  before.kind === paragraph.kind && (paragraph.kind !== 'row' || paragraph.start === before.end + 1);

export const paragraphsView = (paragraphs: readonly ShownParagraph[]): Content =>
  runsIn(paragraphs, shareContainer).map((run) => {
    const elements = run.map(elementOf);
    return CONTAINERS[run[0]!.paragraph.kind]?.(elements) ?? elements;
  });
