// Puts the guard and the routes together, and listens on loopback.

import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { getRequestListener, type HttpBindings } from '@hono/node-server';
import { Hono } from 'hono';
import type { Workspace } from '../../actions/workspace.ts';
import { PipelineError } from '../../errors.ts';
import { type Env, sendError, sendFailure } from './answers.ts';
import { Keys } from './edits/keys.ts';
import { guard, LOOPBACK } from './guard.ts';
import { notFound } from './requests/page-request.ts';
import { pageRoutes } from './routes.ts';

export interface Serving {
  /** With `as`, the address holds a secret that lets one browser edit, and changes once a browser has used it. */
  readonly url: string;
  readonly port: number;
  /** Stops listening, and ends every connection. */
  close(): Promise<void>;
}

interface Settings {
  readonly person: string | undefined;
  readonly onError: (error: unknown) => void;
  readonly onAddress: (url: string) => void;
}

function listenError(error: unknown, port: number): unknown {
  const { code } = error as NodeJS.ErrnoException;
  const remedy = 'Choose another with --port, or let --port 0 pick a free one.';
  if (code === 'EADDRINUSE') return new PipelineError('port-in-use', `Port ${port} is in use.`, remedy);
  if (code === 'EACCES')
    return new PipelineError('port-refused', `You may not listen on port ${port}.`, remedy);
  return error;
}

export async function listen(workspace: Workspace, port: number, settings: Settings): Promise<Serving> {
  const { person, onError, onAddress } = settings;
  const keys = new Keys();
  const address = (): string =>
    `http://${LOOPBACK}:${bound}/${person === undefined ? '' : `#invitation=${keys.invitation}`}`;
  const app = new Hono<Env>({ strict: false })
    .use(guard)
    .route('/', pageRoutes())
    .notFound((context) => sendFailure(context, notFound('There is no such page.')))
    .onError((error, context) => sendError(context, error, onError));
  if (person !== undefined) {
    const { editRoutes } = await import('./edits/routes.ts');
    app.route(
      '/edits',
      editRoutes({ workspace, as: person }, keys, () => onAddress(address())),
    );
  }
  const receive = getRequestListener(
    (request, bindings) => app.fetch(request, { ...(bindings as HttpBindings), workspace, person }),
    // A program that uses the library keeps its own Request and Response.
    { overrideGlobalObjects: false, hostname: LOOPBACK },
  );
  const server = createServer((request, response) => void receive(request, response)).listen(port, LOOPBACK);
  await once(server, 'listening').catch((error: unknown) => {
    throw listenError(error, port);
  });
  const bound = (server.address() as AddressInfo).port;
  return {
    get url() {
      return address();
    },
    port: bound,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
