// Turns what a route returns, or throws, into a response.

import type { HttpBindings } from '@hono/node-server';
import { RESPONSE_ALREADY_SENT } from '@hono/node-server/utils/response';
import type { Context } from 'hono';
import { HTTPException } from 'hono/http-exception';
import type { ContentfulStatusCode } from 'hono/utils/http-status';
import { asPipelineError, codeOf, PipelineError } from '../../errors.ts';
import { html } from './markup/html.ts';
import { inFormWords } from './requests/form-words.ts';
import { type Exchange, httpStatusOf, type Redirect, type View } from './requests/page-request.ts';
import { framed } from './views/frame.ts';

export interface Env {
  readonly Bindings: HttpBindings & Pick<Exchange, 'workspace' | 'person'>;
}

export function exchangeOf({ env, req }: Context<Env>): Exchange {
  const { workspace, person, incoming, outgoing } = env;
  return { workspace, person, url: new URL(req.url), request: incoming, response: outgoing };
}

/** Without a view, the route has streamed its own response. */
export function sendView(context: Context<Env>, view: View | Redirect | undefined): Response {
  if (!view) return RESPONSE_ALREADY_SENT;
  if ('redirect' in view) return context.redirect(view.redirect, 303);
  context.env.outgoing.removeHeader('Content-Disposition');
  return context.body(
    framed(exchangeOf(context), view).markup,
    (view.status ?? 200) as ContentfulStatusCode,
    {
      'Content-Type': 'text/html; charset=utf-8',
    },
  );
}

/** A failed edit is answered in plain text, which the browser shows beside what was typed. */
export function sendFailure(context: Context<Env>, error: PipelineError): Response {
  const status = httpStatusOf(error) as ContentfulStatusCode;
  const message = inFormWords(error.message);
  if (context.req.method === 'POST') return context.text(message, status);
  const [title = '', ...remedy] = message.split('\n');
  return sendView(context, { title, status, body: html`<h1>${title}</h1><p>${remedy.join(' ')}</p>` });
}

export function sendError(context: Context<Env>, error: Error, onBug: (error: unknown) => void): Response {
  const { outgoing } = context.env;
  if (error instanceof HTTPException) return error.getResponse();
  // The browser left, as a PDF viewer does once it has the page that it wants.
  if (codeOf(error) === 'ERR_STREAM_PREMATURE_CLOSE') return RESPONSE_ALREADY_SENT;
  const expected = asPipelineError(error);
  if (!expected || outgoing.headersSent) onBug(error);
  if (outgoing.headersSent) {
    // Closing the connection is the only way left to say that a download is incomplete.
    outgoing.destroy();
    return RESPONSE_ALREADY_SENT;
  }
  const bug = new PipelineError(
    'internal',
    'This page failed unexpectedly.',
    'The terminal that runs "pipeline serve" says why.',
  );
  return sendFailure(context, expected ?? bug);
}
