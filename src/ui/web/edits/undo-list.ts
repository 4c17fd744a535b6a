// Remembers how to undo the latest edits. A browser holds only their names, so it stores none of a comment's words.

import { randomUUID } from 'node:crypto';
import { codeOf } from '../../../errors.ts';
import type { Saved } from '../browser/saving/saved.ts';
import type { Done } from './edit.ts';

const MOST_EDITS = 1000;

export class UndoList {
  readonly #edits = new Map<string, Done & { readonly view: URL }>();

  /** Returns the answer to the edit, with the name by which to undo it. */
  add(done: Done, view: URL): Saved {
    const { undo, more = '', ...rest } = done;
    const saved = { ...rest, message: `${done.message} ${more}`.trim() };
    if (!undo) return saved;
    const name = randomUUID();
    this.#edits.set(name, { ...done, view });
    if (this.#edits.size > MOST_EDITS) this.#edits.delete(this.#edits.keys().next().value!);
    return { ...saved, undo: name };
  }

  /** Leads back to the view in which the edit was made, if that is not `view`. */
  async undo(name: string, view: URL): Promise<Saved> {
    const done = this.#edits.get(name);
    if (!done) return { message: 'That edit can no longer be undone.' };
    this.#edits.delete(name);
    await done.undo!().catch((error: unknown) => {
      // Only a failure of the disk or of a lock may pass. Any other would bar the way to the earlier edits.
      if (['system', 'database-locked'].includes(codeOf(error))) this.#edits.set(name, done);
      throw error;
    });
    const { pathname, search } = done.view;
    return {
      message: `Undone: ${done.message}`,
      ...(pathname !== view.pathname && { go: pathname + search }),
    };
  }
}
