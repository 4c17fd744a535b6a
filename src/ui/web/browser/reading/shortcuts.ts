// Presses the control that names a key in `aria-keyshortcuts`, and moves through a list of hits.

import { all, isShortcut } from '../dom/find.ts';

function hitAfterFocus(step: number): HTMLElement | undefined {
  const hits = all('[data-hit]');
  const at = hits.findIndex((hit) => hit.closest('li')!.contains(document.activeElement));
  return hits[at < 0 ? 0 : at + step];
}

export function enableShortcuts(): void {
  addEventListener('keydown', (event) => {
    const { key, repeat } = event;
    if (!isShortcut(event)) return;
    const control =
      all('[aria-keyshortcuts]').find((each) => each.getAttribute('aria-keyshortcuts') === key) ??
      (key === 'n' || key === 'p' ? hitAfterFocus(key === 'n' ? 1 : -1) : undefined);
    if (!control) return;
    event.preventDefault();
    // A button makes an edit, which a key that is held down must not repeat.
    if (control.matches('button')) return repeat ? undefined : control.click();
    if (control.matches('a[aria-keyshortcuts]')) return control.click();
    control.closest('details')?.setAttribute('open', '');
    control.focus();
    if (control instanceof HTMLInputElement) control.select();
  });
}
