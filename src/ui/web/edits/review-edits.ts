// Edits of the review: a reading, going on to the next unread text, and sharing out the work.

import { z } from 'zod';
import { counted } from '../../../figures.ts';
import { targetsOfDocket } from '../requests/held.ts';
import { nextUnreadLink } from '../requests/next-unread.ts';
import { edit, noUndo } from './edit.ts';

const COMMENT = z.object({ docket: z.string(), id: z.string() });

export const markRead = edit(
  COMMENT.extend({ version: z.string() }),
  async ({ workspace, as, view }, { docket, id, version }) => {
    const { changed, withGap } = await workspace.markRead([id], { as, version });
    const { link, words } = await nextUnreadLink({ workspace, person: as, url: view }, docket, id);
    const done = `Marked ${id} as read${withGap.length > 0 ? ', but for its gap' : ''}.`;
    return {
      message: done,
      more: words,
      go: link,
      ...(changed.length > 0 && { undo: () => workspace.markRead([id], { as, undo: true }) }),
    };
  },
);

export const markUnread = edit(
  COMMENT.extend({ version: z.string() }),
  async ({ workspace, as }, { id, version }) => {
    await workspace.markRead([id], { as, undo: true });
    return {
      message: `Took back your reading of ${id}.`,
      undo: () => workspace.markRead([id], { as, version }),
    };
  },
);

export const skip = edit(COMMENT, async ({ workspace, as, view }, { docket, id }) => {
  const { link, words } = await nextUnreadLink({ workspace, person: as, url: view }, docket, id);
  return { message: `Skipped ${id}.`, more: words, go: link };
});

export const shareOut = edit(
  z.object({ docket: z.string(), people: z.string() }),
  async ({ workspace, as }, { docket, people }) => {
    const targets = await targetsOfDocket(workspace, docket);
    const { newlyAssigned, moved } = await workspace.assign(people.split(','), { targets, as });
    return {
      message: `Shared out ${counted(newlyAssigned + moved, 'text')}.`,
      undo: noUndo('a sharing out', 'Share the texts out again.'),
    };
  },
);
