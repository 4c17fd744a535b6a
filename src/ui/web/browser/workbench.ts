// The script that `serve --as` adds to every view.

import { enableCoding } from './coding/keys.ts';
import { around, one } from './dom/find.ts';
import { unlock } from './saving/requests.ts';
import { enableSaving } from './saving/save.ts';
import { sayFailure } from './saving/status.ts';
import { enableTypeAhead } from './saving/type-ahead.ts';

enableTypeAhead();
enableSaving();
if (one('#excerpt-dialog')) enableCoding();

const tryToUnlock = (): void => void unlock().catch((error: unknown) => sayFailure('', error));
tryToUnlock();
// An address that is pasted over this view differs only after its `#`, so the view is not loaded again.
addEventListener(
  'hashchange',
  () => location.hash.startsWith('#invitation=') && void unlock().then(() => location.reload(), tryToUnlock),
);

addEventListener('click', (event) => {
  if (around(event, '#keys')) one<HTMLDialogElement>('#key-list')!.showModal();
  around(event, '[data-closes]')?.closest('dialog')!.close();
});

addEventListener('keydown', (event) => {
  // Escape leaves a field, so that the keys work again.
  if (event.key === 'Escape') around(event, 'main :is(input, textarea, select):not(dialog *)')?.blur();
});

// A closed dialog's field would otherwise keep the focus for a moment, and take the next key.
addEventListener('close', ({ target }) => one(':focus', target as HTMLElement)?.blur(), true);
