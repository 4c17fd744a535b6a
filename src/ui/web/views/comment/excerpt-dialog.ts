// The dialog in which an excerpt gets its topic, position and note. `browser/coding/excerpt-dialog.ts` fills it in.

import { POSITIONS } from '../../../../../rules/topics/position.ts';
import type { ListedTopic, Outline } from '../../../../../rules/topics/topic.ts';
import { STANCE_LABELS } from '../../../../query/coded/stances.ts';
import { type Content, html } from '../../markup/html.ts';
import type { Parameters } from '../../requests/links.ts';
import { hiddenFields } from '../frame.ts';

function optionOf({ id, title, parent }: ListedTopic, index: number, outline: Outline): Content {
  const under = parent !== null && html` <span class="quiet">in ${outline.byId.get(parent)?.title}</span>`;
  return html`<li role="option" id="topic-${index}" data-topic="${id}" data-title="${title}" aria-selected="false">${title}${under}</li>`;
}

const CHOICES = [['', 'Not set'], ...POSITIONS.map((position) => [position, STANCE_LABELS[position]])];

/** `fields` name the comment, and the text that the offsets of a selection refer to. */
export const excerptDialog = (
  outline: Outline,
  fields: Parameters,
): Content => html`<dialog id="excerpt-dialog" aria-labelledby="excerpt-heading">
  <form data-edit="code">
    <h2 id="excerpt-heading">Code the selection</h2>
    <blockquote dir="auto"></blockquote>
    <div id="coded-text" data-live>${hiddenFields(fields)}</div>
    <input type="hidden" name="key"><input type="hidden" name="start"><input type="hidden" name="end">
    <input type="hidden" name="topic" id="picked-topic"><input type="hidden" name="newTopic" id="new-topic">
    <label for="topic-box">Topic</label>
    <input type="text" id="topic-box" role="combobox" aria-controls="topic-options" aria-expanded="true" aria-autocomplete="list" autocomplete="off" placeholder="Type to find a topic, or to add one" autofocus>
    <ul id="topic-options" role="listbox" aria-label="Topics" tabindex="-1" data-live>
      ${outline.list.map((topic, index) => optionOf(topic, index, outline))}
      <li role="option" id="add-topic" aria-selected="false" hidden>Add the topic <q></q></li>
    </ul>
    <fieldset class="row"><legend>Position</legend>
      ${CHOICES.map(([value, label]) => html`<label><input type="radio" name="position" value="${value}"${value === '' && html` checked`}> ${label}</label>`)}
    </fieldset>
    <label for="excerpt-note">Note</label>
    <textarea id="excerpt-note" name="note" rows="1"></textarea>
    <p class="failure" role="alert"></p>
    <div class="row"><button class="primary">Save</button><button type="button" data-closes>Cancel</button></div>
  </form>
</dialog>`;
