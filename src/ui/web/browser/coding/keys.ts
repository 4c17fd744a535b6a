// The keys of the coding loop. `views/key-list.ts` describes them.

import { around, isShortcut, one } from '../dom/find.ts';
import { afterEachEdit } from '../saving/save.ts';
import { say } from '../saving/status.ts';
import {
  currentItem,
  followClicks,
  itemWithKey,
  makeCurrent,
  nextSuggestion,
  stepThroughItems,
} from './current.ts';
import { changeExcerpt, codeSelection } from './excerpt-dialog.ts';
import { followTheMouse, move, select, selected } from './selection.ts';
import { enablePicker } from './topic-picker.ts';
import { addAfter, addBefore, dropFirst, dropLast, next, previous } from './units.ts';

function goThroughItems(step: 1 | -1): void {
  const item = stepThroughItems(step);
  say(item ? one('.what', item)!.textContent : 'This comment has no excerpt or suggestion.');
  if (item?.matches('.elsewhere')) one('.place', item)!.click();
}

/** A long text comes in parts, and the keys go on from one to the next. */
const turnPart = (rel: 'next' | 'prev'): void =>
  (
    one(`.text .pager a[rel=${rel}]`) ?? {
      click: () => say(`That is the ${rel === 'next' ? 'end' : 'start'} of the text.`),
    }
  ).click();

const KEYS: Readonly<Record<string, () => unknown>> = {
  j: () => move(next, 'paragraph') || turnPart('next'),
  k: () => move(previous, 'paragraph') || turnPart('prev'),
  J: () => move(addAfter, 'paragraph'),
  K: () => move(dropLast, 'paragraph'),
  l: () => move(next, 'sentence') || turnPart('next'),
  h: () => move(previous, 'sentence') || turnPart('prev'),
  L: () => move(addAfter, 'sentence'),
  H: () => move(dropLast, 'sentence'),
  w: () => move(dropFirst, 'word'),
  W: () => move(addBefore, 'word'),
  e: () => move(dropLast, 'word'),
  E: () => move(addAfter, 'word'),
  Escape: () => select(undefined),
  s: () => goThroughItems(1),
  S: () => goThroughItems(-1),
};

function onKey(event: KeyboardEvent): void {
  if (!isShortcut(event)) return;
  const button = one(`[data-excerpt][aria-current] [data-key="${CSS.escape(event.key)}"]`);
  if (!button && !Object.hasOwn(KEYS, event.key)) return;
  event.preventDefault();
  if (!button) KEYS[event.key]!();
  else if (!event.repeat) button.click();
}

export function enableCoding(): void {
  enablePicker();
  followTheMouse();
  followClicks();
  addEventListener('keydown', onKey);
  addEventListener('click', (event) => {
    if (around(event, '#code')) codeSelection();
    if (around(event, '[data-changes]')) changeExcerpt(around(event, '[data-excerpt]')!);
  });

  let lastKey: string | undefined;
  addEventListener('submit', () => (lastKey = currentItem()?.dataset.excerpt), true);
  afterEachEdit(({ excerpt }) => {
    // The selection stays, so that the same words can go under a second topic, and the keys go on from there.
    if (!document.activeElement?.matches('input, textarea')) select(selected());
    const kept = itemWithKey(excerpt ?? lastKey);
    makeCurrent(kept ?? nextSuggestion(), { scroll: !kept });
  });

  const address = new URL(location.href);
  const asked = itemWithKey(address.searchParams.get('excerpt') ?? undefined);
  makeCurrent(asked ?? nextSuggestion(), { scroll: asked !== undefined });
  if (!asked) return;
  // The excerpt chose the part of a long text, and that part must stay when the excerpt goes.
  address.searchParams.set('part', one('.text')!.dataset.part!);
  history.replaceState(history.state, '', address);
}
