// Edits of excerpts: coding a selection, deciding on a suggestion, and changing or removing an excerpt.

import { z } from 'zod';
import { commentTextOf } from '../../../../rules/topics/comment-text.ts';
import { POSITIONS } from '../../../../rules/topics/position.ts';
import type { CodeResult } from '../../../actions/code.ts';
import { PipelineError, usageError } from '../../../errors.ts';
import { counted } from '../../../figures.ts';
import { STANCE_LABELS } from '../../../query/coded/stances.ts';
import { textDigest } from '../requests/text-digest.ts';
import { type Done, edit, type Editor } from './edit.ts';

/** A form sends a field that is not set as blank. */
const orBlank = <Value>(schema: z.ZodType<Value>): z.ZodType<Value | undefined> =>
  z.preprocess((value) => (value === '' ? undefined : value), schema.optional()).optional();

const OFFSET = orBlank(z.coerce.number().int().nonnegative());
const KEY = z.object({ key: z.string() });
const JUDGMENT = z.object({
  topic: orBlank(z.string()),
  newTopic: orBlank(z.string()),
  position: orBlank(z.enum(POSITIONS)),
  note: orBlank(z.string()),
});

/** A title may already be a topic's, as when an edit is repeated after it added the topic and then failed. */
async function chosenTopic(
  { workspace }: Editor,
  { topic, newTopic }: z.infer<typeof JUDGMENT>,
): Promise<string> {
  if (topic !== undefined) return topic;
  const title = newTopic?.trim();
  if (!title)
    throw usageError('No topic was picked.', 'Pick one from the list, or type the title of a new one.');
  const { list } = await workspace.outline();
  return (list.find((held) => held.title === title) ?? (await workspace.addTopic({ title }))).id;
}

/** `verb` leads up to the topic's title. The excerpt stays marked in the list unless `goesOn` is set. */
async function done(
  { workspace, as }: Editor,
  verb: string,
  result: CodeResult,
  { goesOn = false } = {},
): Promise<Done> {
  const { key, topic, position, comments } = result.excerpts[0]!;
  if (result.outcome === 'unchanged') return { message: 'Nothing was changed.', excerpt: key };
  // The edit is saved, so a mistake in the outline must not pass for its failure.
  const outline = await workspace.outline().catch(() => undefined);
  const details = [
    position && STANCE_LABELS[position].toLowerCase(),
    comments > 1 && `in ${counted(comments, 'comment')}`,
  ].filter(Boolean);
  return {
    message: `${verb} “${outline?.byId.get(topic)?.title ?? topic}”${details.length > 0 ? ` (${details.join(', ')})` : ''}.`,
    undo: () => workspace.undoCoding(result.undo, { as }),
    excerpt: goesOn ? '' : key,
  };
}

export const code = edit(
  JUDGMENT.extend({ docket: z.string(), id: z.string(), text: z.string(), start: OFFSET, end: OFFSET }),
  async (editor, { docket, id, text, start, end, ...judgment }) => {
    const { workspace, as } = editor;
    const comment = await workspace.readComment(docket, id);
    const plain = comment.withdrawn ? undefined : commentTextOf(comment);
    if (!plain || textDigest(plain) !== text) {
      const cause = `The text of ${id} has changed since it was shown.`;
      throw new PipelineError('comment-changed', cause, 'Load the page again, and select the words anew.');
    }
    const { position, note } = judgment;
    const topic = await chosenTopic(editor, judgment);
    return done(editor, 'Coded under', await workspace.code(id, topic, { start, end, position, note, as }));
  },
);

export const change = edit(JUDGMENT.extend(KEY.shape), async (editor, { key, ...judgment }) => {
  const { workspace, as } = editor;
  const { position = null, note = null } = judgment;
  const topic = await chosenTopic(editor, judgment);
  return done(
    editor,
    'Changed the excerpt under',
    await workspace.editExcerpt(key, { topic, position, note, as }),
  );
});

export const setPosition = edit(
  KEY.extend({ position: z.enum(POSITIONS) }),
  async (editor, { key, position }) =>
    done(editor, 'Set the position on', await editor.workspace.editExcerpt(key, { position, as: editor.as })),
);

export const remove = edit(KEY, async (editor, { key }) => {
  const result = await editor.workspace.editExcerpt(key, { remove: true, as: editor.as });
  return done(editor, 'Removed the excerpt under', result, { goesOn: true });
});

export const confirm = edit(
  KEY.extend({ position: z.enum(POSITIONS).optional() }),
  async (editor, { key, position }) => {
    const result = await editor.workspace.confirm(key, { position, as: editor.as });
    return done(editor, 'Confirmed', result, { goesOn: true });
  },
);

export const reject = edit(KEY, async (editor, { key }) =>
  done(editor, 'Rejected', await editor.workspace.reject(key, { as: editor.as }), { goesOn: true }),
);
