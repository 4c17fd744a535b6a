// What an edit is: the fields that a form sends, and the call of the workspace that they lead to.

import type { z } from 'zod';
import type { Workspace } from '../../../actions/workspace.ts';
import { usageError } from '../../../errors.ts';
import type { Saved } from '../browser/saving/saved.ts';

export interface Editor {
  readonly workspace: Workspace;
  readonly as: string;
  /** The address of the view that sent the edit. */
  readonly view: URL;
}

export interface Done extends Omit<Saved, 'undo'> {
  /** Follows the message, but is no part of what an undo takes back. */
  readonly more?: string;
  /** Left out if nothing changed. */
  readonly undo?: () => Promise<unknown>;
}

export type Edit = (editor: Editor, body: unknown) => Promise<Done>;

export function fieldsIn<Fields>(schema: z.ZodType<Fields>, body: unknown): Fields {
  const { data, error } = schema.safeParse(body);
  if (!error) return data;
  const [{ path, message }] = error.issues as [z.core.$ZodIssue];
  throw usageError(
    `The edit's ${path.join('.') || 'body'} is wrong: ${message}.`,
    'Load the page again, and repeat it.',
  );
}

export const edit =
  <Fields>(schema: z.ZodType<Fields>, run: (editor: Editor, fields: Fields) => Promise<Done>): Edit =>
  (editor, body) =>
    run(editor, fieldsIn(schema, body));

/** For an edit that cannot be undone. With no `undo` at all, Undo would take back the edit before it. */
export const noUndo = (what: string, remedy: string) => (): Promise<never> =>
  Promise.reject(usageError(`Undo cannot take back ${what}.`, remedy));
