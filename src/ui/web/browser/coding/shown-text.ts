// Converts between places on the screen and offsets in the comment's plain text.
// The server wraps each run of the comment's own characters in `<span data-start>`. Note marks, paragraph numbers
// and page headings lie outside those spans, so they never become part of a selection.

import { all } from '../dom/find.ts';
import type { Paragraph, Stretch } from './units.ts';

interface Run extends Stretch {
  readonly node: Text;
  readonly paragraph: string;
  readonly flow: string;
}

function runsOf(span: HTMLElement): Run[] {
  const walker = document.createTreeWalker(span, NodeFilter.SHOW_TEXT);
  const runs: Run[] = [];
  const { paragraph = '', flow = '' } = span.dataset;
  let start = Number(span.dataset.start);
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    runs.push({ node, paragraph, flow, start, end: (start += node.length) });
  }
  return runs;
}

/** Returns the runs in the order of the screen. */
const shownRuns = (): Run[] => all('.text [data-start]').flatMap(runsOf);

/** A paragraph that runs over a page break is one paragraph. */
export function shownParagraphs(): Paragraph[] {
  const paragraphs = new Map<string, Paragraph>();
  for (const run of shownRuns()) {
    const { start, text } = paragraphs.get(run.paragraph) ?? { start: run.start, text: '' };
    paragraphs.set(run.paragraph, {
      flow: run.flow,
      start,
      text: text.padEnd(run.start - start) + run.node.data,
    });
  }
  return [...paragraphs.values()];
}

/**
 * Returns the part of the comment that a range covers, or undefined if it covers none of its words. It keeps to the
 * flow that the range starts in, so a range over a page break leaves out the notes at the foot of that page.
 */
export function stretchOf(range: Range): Stretch | undefined {
  const covered = shownRuns()
    .filter(({ node }) => range.intersectsNode(node))
    .flatMap(({ node, start, flow }) => {
      const from = node === range.startContainer ? range.startOffset : 0;
      const words = node.data.slice(from, node === range.endContainer ? range.endOffset : undefined);
      const first = start + from + words.search(/\S/);
      return words.trim() ? { flow, start: first, end: first + words.trim().length } : [];
    });
  const [first] = covered;
  return first && { start: first.start, end: covered.findLast(({ flow }) => flow === first.flow)!.end };
}

/** Returns a range for each run of a stretch, in the order of the text. */
export const rangesOf = (stretch: Stretch): Range[] =>
  shownRuns()
    .filter(({ start, end }) => start < stretch.end && end > stretch.start)
    .sort((a, b) => a.start - b.start)
    .map(({ node, start, end }) => {
      const range = new Range();
      range.setStart(node, Math.max(stretch.start, start) - start);
      range.setEnd(node, Math.min(stretch.end, end) - start);
      return range;
    });

export const wordsOf = ({ start, end }: Stretch): string =>
  shownParagraphs()
    .filter((paragraph) => paragraph.start < end && paragraph.start + paragraph.text.length > start)
    .sort((a, b) => a.start - b.start)
    .map((paragraph) => paragraph.text.slice(Math.max(start - paragraph.start, 0), end - paragraph.start))
    .join(' ');

/** Returns the offset of the first words that are in sight. */
export const firstInSight = (): number =>
  Number(all('.text [data-start]').find((span) => span.getBoundingClientRect().top > 0)?.dataset.start ?? 0);
