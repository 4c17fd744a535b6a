// The script of every view. Reading and searching work without it.

import { enableCopyButtons } from './reading/copy-buttons.ts';
import { rememberVisits } from './reading/history.ts';
import { enableShortcuts } from './reading/shortcuts.ts';

enableShortcuts();
rememberVisits();
enableCopyButtons();

// Blank fields are kept out of a search's address.
addEventListener(
  'formdata',
  ({ formData, target }) => {
    if (!(target as HTMLFormElement).hasAttribute('action')) return;
    const filled = [...formData].filter(([, value]) => value !== '');
    for (const name of new Set(formData.keys())) formData.delete(name);
    for (const [name, value] of filled) formData.append(name, value);
  },
  true,
);
