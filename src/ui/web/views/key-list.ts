// The dialog that lists the keys. `browser/coding/keys.ts` and the controls' `aria-keyshortcuts` give them their effect.

import { html } from '../markup/html.ts';

const GROUPS: Readonly<Record<string, readonly (readonly [keys: string, does: string])[]>> = {
  'Select words': [
    ['j k', 'Next or previous paragraph'],
    ['l h', 'Next or previous sentence'],
    ['J K', 'Add or drop a paragraph at the end'],
    ['L H', 'Add or drop a sentence at the end'],
    ['w W', 'Drop or add a word at the start'],
    ['e E', 'Drop or add a word at the end'],
    ['Esc', 'Select nothing, or leave a field'],
  ],
  Code: [
    [
      'c',
      'Code the selection, or else the whole comment. Type a topic, and press Enter. Tab leads to the position and the note.',
    ],
    ['u', 'Undo'],
  ],
  'The marked excerpt or suggestion': [
    ['s S', 'Mark the next or the previous one'],
    ['y x', 'Confirm or reject the suggestion'],
    ['1 2', 'Support, or oppose'],
    ['3 4', 'Ask for a change, or take no position'],
    ['m', 'Change its topic, position or note'],
    ['d', 'Remove the excerpt'],
  ],
  'Go on': [
    ['r', 'Mark as read, and open the next unread'],
    ['R', 'Open the next unread without marking'],
    ['t o', 'Add a tag, or write a note'],
    ['n p b', 'Next hit, previous hit, or back to the hits'],
    ['/', 'Search'],
  ],
};

const groups = Object.entries(GROUPS).map(
  ([heading, rows]) =>
    html`<section><h3>${heading}</h3><dl>${rows.map(
      ([keys, does]) =>
        html`<dt>${keys.split(' ').map((key) => html`<kbd>${key}</kbd>`)}</dt><dd>${does}</dd>`,
    )}</dl></section>`,
);

export const KEY_LIST = html`<dialog id="key-list" aria-labelledby="key-list-heading">
  <div class="row apart"><h2 id="key-list-heading">Keys</h2><button type="button" class="small" data-closes>Close</button></div>
  <div class="key-groups">${groups}</div>
</dialog>`;
