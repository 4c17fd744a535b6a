// The excerpt or suggestion that the keys act on. It is marked in the list and in the text.

import { all, around, one } from '../dom/find.ts';
import { bringIntoSight } from './selection.ts';
import { rangesOf } from './shown-text.ts';
import type { Stretch } from './units.ts';

/** It outlasts the item, so that the next suggestion can be found once this one is decided. */
let lastStart = 0;

const items = (): HTMLElement[] => all('[data-excerpt]');

export const currentItem = (): HTMLElement | null => one('[data-excerpt][aria-current]');

/** Undefined for an excerpt that is lost, or is the whole comment. */
const stretchOfItem = ({ dataset: { from, to } }: HTMLElement): Stretch | undefined =>
  from === undefined ? undefined : { start: Number(from), end: Number(to) };

export function makeCurrent(item: HTMLElement | undefined, { scroll = true } = {}): void {
  currentItem()?.removeAttribute('aria-current');
  item?.setAttribute('aria-current', 'true');
  const stretch = item && stretchOfItem(item);
  const ranges = stretch ? rangesOf(stretch) : [];
  CSS.highlights?.set('current', new Highlight(...ranges));
  lastStart = stretch?.start ?? lastStart;
  if (!item) return;
  // Only the list scrolls to the item, because on a phone the list lies below the text.
  const panel = one('.bench-panel')!;
  const { top, bottom } = item.getBoundingClientRect();
  const shown = panel.getBoundingClientRect();
  if (top < shown.top || bottom > shown.bottom) panel.scrollBy(0, top - shown.top - 48);
  if (scroll && ranges[0]) bringIntoSight(ranges[0]);
}

export function stepThroughItems(step: 1 | -1): HTMLElement | undefined {
  const list = items();
  const at = list.indexOf(currentItem()!);
  const item = list.at(at < 0 ? Math.min(step, 0) : (at + step) % list.length);
  makeCurrent(item);
  return item;
}

export const itemWithKey = (key: string | undefined): HTMLElement | undefined =>
  items().find(({ dataset }) => dataset.excerpt === key);

/** Only a suggestion whose words are in this part of the text is offered, so that none is decided unseen. */
export function nextSuggestion(): HTMLElement | undefined {
  const suggestions = all('[data-excerpt].suggested:not(.elsewhere)');
  return suggestions.find((item) => (stretchOfItem(item)?.start ?? 0) >= lastStart) ?? suggestions[0];
}

/** A click on words that several excerpts share goes through them in turn. */
export function followClicks(): void {
  addEventListener('click', (event) => {
    const item = around(event, '[data-excerpt]');
    if (item) return makeCurrent(item, { scroll: !around(event, 'button, a') });
    const at = Number(around(event, '.coded[data-start]')?.dataset.start);
    const here = items().filter((each) => Number(each.dataset.from) <= at && at < Number(each.dataset.to));
    if (here.length > 0 && getSelection()!.isCollapsed)
      makeCurrent(here[(here.indexOf(currentItem()!) + 1) % here.length], { scroll: false });
  });
}
