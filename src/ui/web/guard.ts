// Refuses the requests that other sites make, and sets the headers that keep them from using an answer.

import type { MiddlewareHandler } from 'hono';
import type { Env } from './answers.ts';

export const LOOPBACK = '127.0.0.1';

// Any other host name means that a site has pointed its own name at this machine (DNS rebinding).
// Any port is accepted, because a tunnel changes the port.
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const POLICY =
  "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self'; object-src 'self'; frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

const HEADERS = {
  'X-Content-Type-Options': 'nosniff',
  'Referrer-Policy': 'no-referrer',
  'Cross-Origin-Resource-Policy': 'same-origin',
  // A comment may be withdrawn later, and must not live on in a browser's cache.
  'Cache-Control': 'no-store',
};

type Refusal = [status: 400 | 403 | 405, reason: string];

function refusalOf({ incoming, person }: Env['Bindings']): Refusal | undefined {
  const { method, headers, url } = incoming;
  const { host = '', origin } = headers;
  if (!OWN_HOST.test(host)) return [403, `This page answers only to ${LOOPBACK} and localhost.`];
  const isRead = method === 'GET' || method === 'HEAD';
  if (!isRead && person === undefined) return [405, 'This page is read-only.'];
  if (!url?.startsWith('/')) return [400, 'That is not a path.'];
  const isFromElsewhere = ['cross-site', 'same-site'].includes(String(headers['sec-fetch-site']));
  if (!isRead && (isFromElsewhere || origin !== `http://${host.toLowerCase()}`))
    return [403, 'Only this page can make an edit.'];
  if (isFromElsewhere && headers['sec-fetch-dest'] !== 'document')
    return [403, 'Another site may link to this page, but not load it.'];
  return undefined;
}

/** The headers go on Node's own response, so that a streamed file has them too. */
export const guard: MiddlewareHandler<Env> = async (context, next) => {
  const { incoming, outgoing, person } = context.env;
  for (const [name, value] of Object.entries(HEADERS)) outgoing.setHeader(name, value);
  outgoing.setHeader(
    'Content-Security-Policy',
    person === undefined ? POLICY : `${POLICY}; connect-src 'self'`,
  );
  const refusal = refusalOf(context.env);
  if (refusal) return context.text(`${refusal[1]}\n`, refusal[0], { Allow: 'GET, HEAD' });
  // No name has a NUL in it, and the file system would throw on one.
  return /^[^?]*%00/.test(incoming.url!) ? context.notFound() : next();
};
