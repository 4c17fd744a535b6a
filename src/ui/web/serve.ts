// Starts the page.

import type { Workspace } from '../../actions/workspace.ts';
import { PipelineError, usageError } from '../../errors.ts';
import { listen, type Serving } from './server.ts';

const DEFAULT_PORT = 8553;
const HIGHEST_PORT = 65_535;

export type { Serving };

export interface ServeOptions {
  /** Zero picks a free port. The default is 8553, or a free port when 8553 is in use. */
  readonly port?: number;
  /** Lets the page make edits, signed with this name. Without it the page is read-only, whatever `PIPELINE_USER` says. */
  readonly as?: string;
  /** Called with a new address each time that a browser has used the last one to unlock editing. */
  readonly onAddress?: (url: string) => void;
  /** Called for each request that fails unexpectedly. The server keeps running. */
  readonly onError?: (error: unknown) => void;
}

export async function serve(
  workspace: Workspace,
  { port, as, onError = () => {}, onAddress = () => {} }: ServeOptions = {},
): Promise<Serving> {
  if (port !== undefined && !(Number.isInteger(port) && port >= 0 && port <= HIGHEST_PORT)) {
    throw usageError(
      `--port cannot be ${port}.`,
      `Give a number up to ${HIGHEST_PORT}, or 0 to pick a free one.`,
    );
  }
  const settings = { person: as === undefined ? undefined : await workspace.person(as), onError, onAddress };
  // Someone who only searches should not wait for this.
  if (as !== undefined) await workspace.warmUp();
  try {
    return await listen(workspace, port ?? DEFAULT_PORT, settings);
  } catch (error) {
    if (port !== undefined || !(error instanceof PipelineError)) throw error;
    return listen(workspace, 0, settings);
  }
}
