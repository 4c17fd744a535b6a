// Opens the dialog that codes the selection, or changes an excerpt.

import { one } from '../dom/find.ts';
import { selected } from './selection.ts';
import { wordsOf } from './shown-text.ts';
import { resetPicker } from './topic-picker.ts';

type Fields = Readonly<Record<'key' | 'start' | 'end' | 'position' | 'note', string>>;

const NO_FIELDS: Fields = { key: '', start: '', end: '', position: '', note: '' };

function open(edit: string, heading: string, quote: string, fields: Partial<Fields>, topic?: string): void {
  const dialog = one<HTMLDialogElement>('#excerpt-dialog')!;
  const form = one<HTMLFormElement>('form', dialog)!;
  form.dataset.edit = edit;
  // Chromium will not pick a radio button by a blank value, so only a reset clears the position.
  form.reset();
  for (const [name, value] of Object.entries({ ...NO_FIELDS, ...fields }))
    (form.elements.namedItem(name) as HTMLInputElement | RadioNodeList).value = value;
  one('h2', dialog)!.textContent = heading;
  one('blockquote', dialog)!.textContent = quote;
  one('[role=alert]', dialog)!.textContent = '';
  dialog.showModal();
  resetPicker(topic);
}

/** Both ends are shown, since those are what a selection gets wrong. */
const shortened = (words: string): string =>
  words.replace(/^(.{100}\S{0,20}).{100,}?\s(\S{0,20}.{100})$/su, '$1 … $2');

export function codeSelection(): void {
  const stretch = selected();
  if (!stretch) return open('code', 'Code the whole comment', '', {});
  open('code', 'Code the selection', shortened(wordsOf(stretch)), {
    start: String(stretch.start),
    end: String(stretch.end),
  });
}

export function changeExcerpt(item: HTMLElement): void {
  const { excerpt: key, topic, position = '' } = item.dataset;
  const note = one('.note', item)?.textContent ?? '';
  open(
    'change',
    'Change the excerpt',
    one('blockquote', item)?.textContent ?? '',
    { key, position, note },
    topic,
  );
}
