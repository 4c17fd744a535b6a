// Replaces each `data-live` part of the view with what the server shows now. The focus and unsaved typing are kept.

import { all } from '../dom/find.ts';
import { showCopyButtons } from '../reading/copy-buttons.ts';

type Field = HTMLInputElement | HTMLTextAreaElement;

export const unsavedFields = (): Field[] =>
  all<Field>('form[data-edit] :is(input[type=text], textarea)').filter(
    (field) => field.value !== field.defaultValue && !field.closest('dialog:not([open])'),
  );

/** Each part as the server last sent it. A part that has not changed is left alone, so that no click on it is lost. */
const served = new Map<HTMLElement, string | undefined>();

export function rememberLiveParts(): void {
  for (const part of all('[data-live]')) served.set(part, part.innerHTML);
}

export async function refresh(): Promise<void> {
  const response = await fetch(location.href);
  if (!response.ok) throw new Error('Load the page again to see it.');
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
  const [unsaved, focused] = [unsavedFields(), document.activeElement];
  const opened = all('details[id][open]');
  for (const part of all('[data-live]')) {
    const now = fresh.getElementById(part.id);
    if (now?.innerHTML === served.get(part)) continue;
    served.set(part, now?.innerHTML);
    part.replaceChildren(...(now?.childNodes ?? []));
  }

  const successorOf = <Old extends Element>(old: Old): Old | null =>
    document.getElementById(old.id) as Old | null;
  for (const details of opened) successorOf(details)?.setAttribute('open', '');
  for (const field of unsaved) Object.assign(successorOf(field) ?? {}, { value: field.value });
  showCopyButtons();
  if (!(focused instanceof HTMLElement) || focused.isConnected) return;
  const successor = successorOf(focused);
  successor?.focus({ preventScroll: true });
  const { selectionStart, selectionEnd } = focused as Field;
  if (typeof selectionStart === 'number')
    (successor as Field | null)?.setSelectionRange(selectionStart, selectionEnd);
}
