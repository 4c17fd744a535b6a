// Takes the edits of `serve --as`, each as JSON at `POST /edits/<name>`.

import { type Context, Hono } from 'hono';
import { bodyLimit } from 'hono/body-limit';
import { z } from 'zod';
import { addTag, annotate, removeTag } from './comment-edits.ts';
import { type Edit, type Editor, fieldsIn } from './edit.ts';
import { change, code, confirm, reject, remove, setPosition } from './excerpt-edits.ts';
import type { Keys } from './keys.ts';
import { markRead, markUnread, shareOut, skip } from './review-edits.ts';
import { addTopic, moveExcerpts } from './topic-edits.ts';
import { UndoList } from './undo-list.ts';

/** A form names its edit in `data-edit`. */
const EDITS = {
  code,
  change,
  position: setPosition,
  remove,
  confirm,
  reject,
  read: markRead,
  unread: markUnread,
  skip,
  share: shareOut,
  'add-topic': addTopic,
  move: moveExcerpts,
  tag: addTag,
  untag: removeTag,
  annotate,
} satisfies Record<string, Edit>;

// No edit carries a comment's text, so this is room for a very long note.
const MOST_BYTES = 2 ** 20;

const TOO_LONG = 'It is longer than 1 MB. Shorten it.';
const LOCKED =
  'This browser cannot edit yet. Open the latest address that "pipeline serve" printed. Each address works once.';

// A second slash would lead to another site.
const VIEW = z.object({ view: z.string().regex(/^\/([a-z]|$|\?)/) });

const keyIn = ({ req }: Context): string => req.header('Authorization')?.replace(/^Bearer /, '') ?? '';

/** Returns undefined for a body that is not JSON, which every edit then refuses. */
const bodyOf = ({ req }: Context): Promise<unknown> => req.json().catch(() => undefined);

const viewIn = (body: unknown): URL => new URL(`http://localhost${fieldsIn(VIEW, body).view}`);

/** `onInvitation` is called when the invitation has been used, and `keys` has a new one. */
export function editRoutes(editor: Omit<Editor, 'view'>, keys: Keys, onInvitation: () => void): Hono {
  const undoList = new UndoList();
  const app = new Hono().use(
    bodyLimit({ maxSize: MOST_BYTES, onError: (context) => context.text(TOO_LONG, 413) }),
  );

  app.post('/unlock', async (context) => {
    const { invitation = '' } = fieldsIn(
      z.object({ invitation: z.string().optional() }),
      await bodyOf(context),
    );
    const key = await keys.accept(invitation);
    if (key) onInvitation();
    return key || (await keys.opens(keyIn(context))) ? context.json({ key }) : context.text(LOCKED, 403);
  });

  // Every route below this one needs the key.
  app.post('*', async (context, next) =>
    (await keys.opens(keyIn(context))) ? next() : context.text(LOCKED, 403),
  );

  app.post('/undo', async (context) => {
    const body = await bodyOf(context);
    return context.json(
      await undoList.undo(fieldsIn(z.object({ edit: z.string() }), body).edit, viewIn(body)),
    );
  });

  for (const [name, run] of Object.entries<Edit>(EDITS)) {
    app.post(`/${name}`, async (context) => {
      const body = await bodyOf(context);
      const view = viewIn(body);
      return context.json(undoList.add(await run({ ...editor, view }, body), view));
    });
  }
  return app;
}
