// The words that are selected, by mouse or by key. They are held as offsets, so they outlast a refresh of the text.

import { around, one } from '../dom/find.ts';
import { firstInSight, rangesOf, shownParagraphs, stretchOf } from './shown-text.ts';
import { type Step, type Stretch, type Unit, unitsOf } from './units.ts';

/** An empty stretch is a place from which the keys go on. */
let held: Stretch | undefined;

function paint(): Range[] {
  const ranges = held ? rangesOf(held) : [];
  // The browser's own selection vanishes when a field takes the focus.
  CSS.highlights?.set('chosen', new Highlight(...ranges));
  one('#code-label')!.textContent = ranges.length > 0 ? ' the selection' : ' the whole comment';
  return ranges;
}

function readBrowserSelection(): void {
  const selection = getSelection()!;
  const stretch = selection.isCollapsed ? undefined : stretchOf(selection.getRangeAt(0));
  if (!stretch) return;
  held = stretch;
  paint();
}

export function selected(): Stretch | undefined {
  // The event for a change of the selection may still be on its way.
  readBrowserSelection();
  return held && held.start < held.end ? held : undefined;
}

export function bringIntoSight(range: Range): void {
  const { top, bottom } = range.getBoundingClientRect();
  if (top < innerHeight * 0.1 || bottom > innerHeight * 0.8) scrollBy(0, top - innerHeight * 0.25);
}

export function select(stretch: Stretch | undefined): Range[] {
  held = stretch;
  getSelection()!.removeAllRanges();
  const ranges = paint();
  const [first, last] = [ranges[0], ranges.at(-1)];
  if (!first || !last) return ranges;
  // The browser's own selection is what a screen reader speaks, and what Ctrl-C copies.
  getSelection()!.setBaseAndExtent(
    first.startContainer,
    first.startOffset,
    last.endContainer,
    last.endOffset,
  );
  const taken = stretchOf(getSelection()!.getRangeAt(0));
  if (taken?.start !== stretch!.start || taken.end !== stretch!.end) getSelection()!.removeAllRanges();
  return ranges;
}

/** Returns false if the selection cannot change in that way, as at the end of the text. */
export function move(step: Step, unit: Unit): boolean {
  readBrowserSelection();
  const from = held ?? { start: firstInSight(), end: firstInSight() };
  const to = step(unitsOf(shownParagraphs(), unit), from);
  if (!to) return false;
  const ranges = select(to);
  bringIntoSight(to.start === from.start && from.start < from.end ? ranges.at(-1)! : ranges[0]!);
  return true;
}

export function followTheMouse(): void {
  document.addEventListener('selectionchange', readBrowserSelection);
  addEventListener('pointerdown', (event) => {
    if (event.button !== 0 || event.shiftKey || !around(event, '.text')) return;
    const start = around(event, '[data-start]')?.dataset.start;
    select(start === undefined ? undefined : { start: Number(start), end: Number(start) });
  });
}
