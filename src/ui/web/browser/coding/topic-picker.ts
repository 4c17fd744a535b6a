// The box in which a topic is picked by typing. It follows the ARIA pattern of a combobox with a list.

import { all, around, one } from '../dom/find.ts';
import { stored } from '../dom/stored.ts';

const lastPicked = stored('sessionStorage', 'topic', '');

const box = (): HTMLInputElement => one<HTMLInputElement>('#topic-box')!;
const options = (): HTMLElement[] => all('#topic-options [role=option]');
const shownOptions = (): HTMLElement[] => options().filter(({ hidden }) => !hidden);
const active = (): HTMLElement | null => one('#topic-options [aria-selected=true]');

const folded = (text: string): string => text.normalize('NFD').replaceAll(/\p{M}/gu, '').toLowerCase().trim();

/** 0 is no match. A title or id that was typed whole comes first, and then one that starts so. */
function scoreOf({ dataset: { topic = '', title = '' } }: HTMLElement, typed: string): number {
  const names = [folded(title), folded(topic)];
  if (names.includes(typed)) return 4;
  if (names.some((name) => name.startsWith(typed))) return 3;
  const [words, text] = [typed.split(/\s+/), ` ${names.join(' ')}`];
  if (words.every((word) => text.includes(` ${word}`))) return 2;
  return Number(words.every((word) => text.includes(word)));
}

function activate(option: HTMLElement | undefined): void {
  active()?.setAttribute('aria-selected', 'false');
  option?.setAttribute('aria-selected', 'true');
  option?.scrollIntoView({ block: 'nearest' });
  if (option) box().setAttribute('aria-activedescendant', option.id);
  else box().removeAttribute('aria-activedescendant');
  one<HTMLInputElement>('#picked-topic')!.value = option?.dataset.topic ?? '';
  one<HTMLInputElement>('#new-topic')!.value = option?.id === 'add-topic' ? box().value : '';
}

function filter(preferred: string): void {
  const typed = folded(box().value);
  const scored = options()
    .filter(({ dataset }) => dataset.topic)
    .map((option) => ({ option, score: scoreOf(option, typed) }));
  const best = Math.max(1, ...scored.map(({ score }) => score));
  for (const { option, score } of scored) option.hidden = score === 0;
  one('#add-topic')!.hidden = typed === '' || best === 4;
  one('#add-topic q')!.textContent = box().value.trim();
  box().setAttribute('aria-expanded', String(shownOptions().length > 0));
  activate(
    scored.find(({ option, score }) => (typed ? score === best : option.dataset.topic === preferred))?.option,
  );
}

/** With nothing typed, `topic` is picked, or else the topic that was picked last. */
export function resetPicker(topic = lastPicked.get()): void {
  box().value = '';
  filter(topic);
}

function onKey(event: KeyboardEvent): void {
  const shown = shownOptions();
  const at = shown.indexOf(active()!);
  if (event.isComposing) return;
  if (event.key === 'ArrowUp') activate(shown.at(Math.max(at, 0) - 1));
  // A title that matches no topic takes a second Enter, so that a slip of the hand adds no topic.
  else if (event.key === 'ArrowDown' || (event.key === 'Enter' && at < 0))
    activate(shown[(at + 1) % shown.length]);
  else if (event.key === 'Enter') box().form!.requestSubmit();
  else return;
  event.preventDefault();
}

export function enablePicker(): void {
  box().addEventListener('input', () => filter(lastPicked.get()));
  box().addEventListener('keydown', onKey);
  box().form!.addEventListener('keydown', (event) => {
    if (event.key !== 'Enter' || event.shiftKey || event.isComposing || !around(event, 'textarea')) return;
    event.preventDefault();
    box().form!.requestSubmit();
  });
  box().form!.addEventListener('submit', () => lastPicked.set(active()?.dataset.topic ?? ''));
  one('#topic-options')!.addEventListener('click', (event) => {
    activate(around(event, '[role=option]') ?? undefined);
    box().focus();
  });
}
