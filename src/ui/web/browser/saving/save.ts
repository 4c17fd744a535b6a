// Saves each `data-edit` form as soon as it is submitted, one edit at a time, and undoes edits in reverse.

import { around, one } from '../dom/find.ts';
import { stored } from '../dom/stored.ts';
import { refresh, rememberLiveParts, unsavedFields } from './refresh.ts';
import { post } from './requests.ts';
import type { Saved } from './saved.ts';
import { say, sayFailure } from './status.ts';
import { dropHeldKeys, holdKeys, playHeldKeys } from './type-ahead.ts';

const undoable = stored<string[]>('sessionStorage', 'undoable', []);
/** Carries an edit's message to the view that the edit leads to. */
const lastWords = stored('sessionStorage', 'message', '');

const UNSAVED = 'This view stays open, because a field in it is not saved. Save it or clear it.';

const listeners: ((saved: Saved) => void)[] = [];
const sending = new Set<HTMLFormElement>();
let queue = Promise.resolve();

/** The listener is called once the view shows the edit. */
export const afterEachEdit = (listener: (saved: Saved) => void): void => void listeners.push(listener);

/** Returns false if the view is being left. */
async function show(saved: Saved): Promise<boolean> {
  if (saved.undo) undoable.set([...undoable.get(), saved.undo]);
  if (saved.go && unsavedFields().length === 0) {
    lastWords.set(saved.message);
    location.assign(saved.go);
    return false;
  }
  await refresh().then(
    () => (saved.go ? sayFailure(saved.message, new Error(UNSAVED)) : say(saved.message)),
    (error: unknown) => sayFailure(saved.message, error),
  );
  for (const listener of listeners) listener(saved);
  return true;
}

function enqueue(failure: string, send: () => Promise<Saved>): void {
  holdKeys();
  say('Saving…');
  const turn: Promise<void> = queue
    .then(send)
    .then(show)
    .then(
      (stays) => {
        if (stays && queue === turn) playHeldKeys();
      },
      (error: unknown) => {
        dropHeldKeys();
        sayFailure(failure, error);
      },
    );
  queue = turn;
}

function submit(form: HTMLFormElement, submitter: HTMLElement | null): void {
  if (sending.has(form)) return;
  sending.add(form);
  const fields = Object.fromEntries(new FormData(form, submitter));
  enqueue('Not saved.', async () => {
    const name = submitter?.dataset.edit ?? form.dataset.edit!;
    const saved = await post<Saved>(name, { ...fields, view: location.pathname + location.search }).finally(
      () => sending.delete(form),
    );
    for (const field of unsavedFields())
      if (field.form === form && field.value === fields[field.name]) field.defaultValue = field.value;
    form.closest('dialog')?.close();
    return saved;
  });
}

function undo(): void {
  if (undoable.get().length === 0) return say('There is nothing to undo.');
  enqueue('Not undone.', async () => {
    const saved = await post<Saved>('undo', {
      edit: undoable.get().at(-1),
      view: location.pathname + location.search,
    });
    undoable.set(undoable.get().slice(0, -1));
    return saved;
  });
}

export function enableSaving(): void {
  rememberLiveParts();
  addEventListener('submit', (event) => {
    const form = around<HTMLFormElement>(event, 'form[data-edit]');
    if (!form) return;
    event.preventDefault();
    submit(form, event.submitter);
  });
  addEventListener('focusout', (event) => {
    const form = around<HTMLFormElement>(event, 'form[data-saves-on-leaving]');
    // A refresh also takes the focus from a field, and then gives it back.
    const isLeft = (): boolean => form!.isConnected && unsavedFields().some((field) => field.form === form);
    // Going to another window must not save half of a tag or a name.
    if (form && (document.hasFocus() || around(event, 'textarea')))
      queueMicrotask(() => isLeft() && form.requestSubmit());
  });
  one('#undo')!.addEventListener('click', undo);
  addEventListener('beforeunload', (event) => {
    if (sending.size > 0 || unsavedFields().length > 0) event.preventDefault();
  });
  addEventListener('pageshow', ({ persisted }) => persisted && dropHeldKeys());
  say(lastWords.get());
  lastWords.set('');
}
