// Makes each `data-copy` button copy the text of the elements that it names.

import { all, around } from '../dom/find.ts';

const FEEDBACK_MS = 2000;

async function copy(button: HTMLElement): Promise<void> {
  const sources = button.dataset.copy!.split(' ').map((id) => document.getElementById(id)!);
  const label = (button.dataset.label ??= button.textContent);
  try {
    await navigator.clipboard.writeText(sources.map(({ textContent }) => textContent).join(' '));
    button.textContent = 'Copied';
  } catch {
    getSelection()!.selectAllChildren(sources[0]!);
    button.textContent = 'Selected: copy it now';
  }
  setTimeout(() => (button.textContent = label), FEEDBACK_MS);
}

/** The buttons come hidden, because they do nothing without a script. */
export function showCopyButtons(): void {
  for (const button of all('button[data-copy]')) button.hidden = false;
}

export function enableCopyButtons(): void {
  showCopyButtons();
  addEventListener('click', (event) => {
    const button = around(event, 'button[data-copy]');
    if (button) void copy(button);
  });
}
