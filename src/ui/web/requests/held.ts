// Matches a docket's name in an address. The name is never read as a target, because `@file` would open a file.

import type { Workspace } from '../../../actions/workspace.ts';
import { notFound, type PageRequest, textIn } from './page-request.ts';

export function heldDocket({ dockets }: Pick<PageRequest, 'dockets'>, typed: string): string {
  const found = dockets.includes(typed)
    ? typed
    : dockets.find((id) => id.toLowerCase() === typed.toLowerCase());
  if (found === undefined)
    throw notFound(
      `This workspace holds no docket ${JSON.stringify(typed)}.`,
      'The Dockets page lists the dockets that it holds.',
    );
  return found;
}

/** Returns the targets for one docket, or for every docket if the name is blank. */
export async function targetsOfDocket(workspace: Workspace, typed: string): Promise<string[]> {
  if (!typed) return [];
  const dockets = (await workspace.dockets()).map(({ id }) => id);
  return [`docket:${heldDocket({ dockets }, typed)}`];
}

/** What a view of topics or of the review covers: the docket that the address names, or else every docket. */
export interface Scope {
  readonly docket: string | undefined;
  readonly targets: readonly string[];
}

export const scopeOf = (docket: string | undefined): Scope => ({
  docket,
  targets: docket ? [`docket:${docket}`] : [],
});

export function scopeIn(pageRequest: PageRequest): Scope {
  const typed = textIn(pageRequest.url, 'docket');
  return scopeOf(typed && heldDocket(pageRequest, typed));
}
