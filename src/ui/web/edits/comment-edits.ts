// Edits of a whole comment: its tags, the person's note, and its submitter.

import { z } from 'zod';
import { edit } from './edit.ts';

const TAG = z.object({ id: z.string(), tag: z.string() });

export const addTag = edit(TAG, async ({ workspace, as }, { id, tag }) => {
  const { added } = await workspace.tag(id, [tag], { as });
  if (added.length === 0) return { message: `The comment already has the tag “${tag.trim()}”.` };
  return { message: `Tagged “${added[0]}”.`, undo: () => workspace.tag(id, added, { as, remove: true }) };
});

export const removeTag = edit(TAG, async ({ workspace, as }, { id, tag }) => {
  const { removed } = await workspace.tag(id, [tag], { as, remove: true });
  const message = `Removed the tag “${tag}”.`;
  return { message, ...(removed.length > 0 && { undo: () => workspace.tag(id, removed, { as }) }) };
});

export const annotate = edit(
  z.object({ id: z.string(), note: z.string().optional(), submitter: z.string().optional() }),
  async ({ workspace, as }, { id, ...fields }) => {
    const { before } = await workspace.annotate(id, { ...fields, as });
    const changed = Object.keys(before);
    if (changed.length === 0) return { message: 'Nothing was changed.' };
    return {
      message: `Saved the ${changed.join(' and the ')}.`,
      undo: () => workspace.annotate(id, { ...before, as }),
    };
  },
);
