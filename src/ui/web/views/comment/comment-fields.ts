// The forms that edit a comment's tags, the person's note, and its submitter.

import type { CommentText } from '../../../../actions/read-comment.ts';
import { type Content, html } from '../../markup/html.ts';
import { hiddenFields, keyHint } from '../frame.ts';

export function commentFields(comment: CommentText, person: string): Content {
  const { id, tags, notes, submitter, correctedSubmitter } = comment;
  const note = notes.findLast(({ by }) => by === person)?.text;
  const named = hiddenFields({ id });
  return html`<h2>The whole comment</h2>
    <form class="tags" data-edit="untag">${named}${tags.map(
      (tag) =>
        html`<button class="small" name="tag" value="${tag}" aria-label="Remove the tag ${tag}">${tag} ×</button>`,
    )}</form>
    <form data-edit="tag" data-saves-on-leaving>${named}
      <label>Add a tag${keyHint('t')} <input type="text" id="new-tag" name="tag" required autocomplete="off" aria-keyshortcuts="t"></label>
    </form>
    <form data-edit="annotate" data-saves-on-leaving>${named}
      <label>Your note${keyHint('o')} <textarea id="own-note" name="note" rows="3" aria-keyshortcuts="o">${note}</textarea></label>
    </form>
    <form data-edit="annotate" data-saves-on-leaving>${named}
      <label>Corrected submitter <input type="text" id="submitter" name="submitter" value="${correctedSubmitter}" placeholder="${submitter}" autocomplete="off"></label>
    </form>
    <p class="quiet">A field is saved when you leave it.</p>`;
}
