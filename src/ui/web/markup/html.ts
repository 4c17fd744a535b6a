// What the page's views build their markup with.

import { type Content, html } from '../../../html.ts';
import type { Range } from '../../../query/search/hits/snippet.ts';

export { type Content, type Html, html, outsideLink, separated } from '../../../html.ts';

/** Highlights parts of a text, or of one part of it. The ranges must be ascending, and must not overlap. */
export function marked(text: string, all: readonly Range[], [from, to]: Range = [0, text.length]): Content {
  const ranges = all
    .map(([start, end]): Range => [Math.max(start, from), Math.min(end, to)])
    .filter(([start, end]) => start < end);
  return [
    ranges.map(([start, end], index) => [
      text.slice(ranges[index - 1]?.[1] ?? from, start),
      html`<mark>${text.slice(start, end)}</mark>`,
    ]),
    text.slice(ranges.at(-1)?.[1] ?? from, to),
  ];
}
