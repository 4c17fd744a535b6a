// Holds the keys that are pressed while an edit is being saved, and then plays them, so that nobody has to wait.

import { around } from '../dom/find.ts';

const held: KeyboardEvent[] = [];
let isHolding = false;

function play({ key, shiftKey }: KeyboardEvent): void {
  const target = document.activeElement ?? document.body;
  const isUnhandled = target.dispatchEvent(
    new KeyboardEvent('keydown', { key, shiftKey, bubbles: true, cancelable: true }),
  );
  // The browser types nothing for a key that a script has pressed.
  if (!isUnhandled || !(target instanceof HTMLInputElement || target instanceof HTMLTextAreaElement)) return;
  if (key.length === 1) target.value += key;
  if (key === 'Backspace') target.value = target.value.slice(0, -1);
  target.dispatchEvent(new Event('input', { bubbles: true }));
}

export function holdKeys(): void {
  isHolding = true;
}

export function playHeldKeys(): void {
  isHolding = false;
  // A key that is played may start another edit, which holds the rest.
  while (!isHolding && held.length > 0) play(held.shift()!);
}

/** The keys were meant for a view in which the edit had succeeded, or for a comment that nobody has seen yet. */
export function dropHeldKeys(): void {
  isHolding = false;
  held.length = 0;
}

export function enableTypeAhead(): void {
  addEventListener(
    'keydown',
    (event) => {
      const { key, ctrlKey, metaKey, altKey, repeat } = event;
      const isTyping = around(event, 'input, textarea') && !around(event, 'dialog');
      if (!isHolding || isTyping || ctrlKey || metaKey || altKey || !/^(.|Enter|Backspace)$/u.test(key))
        return;
      event.preventDefault();
      event.stopImmediatePropagation();
      if (!repeat) held.push(event);
    },
    true,
  );
}
