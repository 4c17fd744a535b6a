// Edits of the outline: adding a topic, and moving the excerpts of one that it no longer has.

import { z } from 'zod';
import { counted } from '../../../figures.ts';
import { edit, noUndo } from './edit.ts';

export const addTopic = edit(
  z.object({ title: z.string(), parent: z.string().optional() }),
  async ({ workspace }, { title, parent }) => {
    const added = await workspace.addTopic({ title: title.trim(), parent: parent || undefined });
    return {
      message: `Added the topic “${added.title}” to topics.yaml.`,
      undo: noUndo('a new topic', `Delete ${added.id} from topics.yaml.`),
    };
  },
);

export const moveExcerpts = edit(
  z.object({ from: z.string(), to: z.string() }),
  async ({ workspace, as }, fields) => {
    const { to, moved } = await workspace.moveExcerpts(fields.from, fields.to, { as });
    return {
      message: `Moved ${counted(moved, 'excerpt')} to ${to}.`,
      undo: noUndo('a move of excerpts', 'Use "pipeline topics --move".'),
    };
  },
);
