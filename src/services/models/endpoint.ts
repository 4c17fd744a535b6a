// Sends JSON to one model server, and sorts its failures by whether the server or a text caused them.

import { unescape } from 'node:querystring';
import { promisify } from 'node:util';
import { gunzip } from 'node:zlib';
import { configError, messageOf } from '../../errors.ts';
import { packageVersion } from '../../package-files.ts';
import { spillsPassword } from '../../workspace/config/addresses.ts';
import { basicAuthorization } from '../http/authorization.ts';
import { BodyTooLarge, HttpClient, readBody, type Reply } from '../http/client.ts';
import { codeOfFailure, TIMED_OUT, timedOut } from '../http/transient.ts';
import { retryAfterMs } from '../http/waits.ts';
import { down, refusal, type HostFailure } from './host.ts';

const DETAIL_CHARACTERS = 200;
// A request for 256 vectors of the largest size is answered in about a third of this.
const MOST_REPLY_BYTES = 256 << 20;
const BUSY = [408, 429, 503];
/** Ollama answers 500 for a text whose vector overflows, and llama.cpp for one that is too long. */
const REFUSED = [400, 413, 422, 500];

const HEADERS = {
  'content-type': 'application/json',
  accept: 'application/json',
  'accept-encoding': 'gzip',
  'user-agent': `docket-pipeline/${packageVersion()}`,
};

// Model hosts are usually on this machine or its network, so they are reached directly whatever HTTPS_PROXY says.
// All endpoints share this client, so that one search or job reuses the connections of the last.
const client = new HttpClient({ connectTimeoutMs: 10_000 });

export interface Answer {
  readonly kind: 'answer';
  readonly body: Readonly<Record<string, unknown>>;
}

/** Accepts `gpu1`, `gpu1:11434` or a whole URL. The error never quotes the address, since it may hold a password. */
export function addressOf(host: string, defaultPort = '', what = 'An embedding host'): URL {
  const isBare = !host.includes('://');
  const text = isBare ? `http://${host.trim()}` : host.trim();
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (!url || !/^https?:$/.test(url.protocol) || spillsPassword(text))
    throw configError(
      `${what} is not a usable address.`,
      'Give one like http://127.0.0.1:11434, with any / ? # or @ in a password percent-encoded.',
    );
  if (isBare && !/:\d+(\/|$)/.test(host.trim())) url.port = defaultPort;
  return url;
}

export function parseObject(text: string): Answer['body'] | undefined {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === 'object' && value !== null ? (value as Answer['body']) : undefined;
  } catch {
    return undefined;
  }
}

function errorMessageIn(text: string): string {
  const { error, message, detail } = parseObject(text) ?? {};
  const fields = [(error as { message?: unknown } | undefined)?.message, error, message, detail];
  return fields.find((field) => typeof field === 'string') ?? '';
}

/** undici's own decompression is experimental, and prints a warning that says so. */
async function textOf({ headers, body }: Reply): Promise<string> {
  const bytes = await readBody(body);
  if (bytes.length === 0 || headers['content-encoding'] !== 'gzip') return bytes.toString();
  return (await promisify(gunzip)(bytes, { maxOutputLength: MOST_REPLY_BYTES })).toString();
}

/** An API key, if there is one, and the environment variable that gives it. */
export interface ApiKey {
  readonly variable: string;
  readonly key: string | undefined;
}

export class Endpoint {
  readonly origin: string;
  readonly #search: string;
  readonly #headers: Readonly<Record<string, string>>;
  readonly #secrets: string[];
  readonly #keyVariable: string;

  /** A login in the URL takes the place of the key. */
  constructor(url: URL, { variable, key }: ApiKey) {
    this.#keyVariable = variable;
    this.origin = url.origin;
    this.#search = url.search;
    const login = basicAuthorization(url);
    const authorization = login ?? (key && `Bearer ${key}`);
    this.#headers = { ...HEADERS, ...(authorization && { authorization }) };
    const secrets = [key, login?.replace('Basic ', ''), unescape(url.password)];
    this.#secrets = secrets.filter((secret): secret is string => Boolean(secret));
  }

  /**
   * Posts `request`, or sends a GET if it is undefined. `seconds` limits the whole exchange.
   * A redirect is not followed, so texts and keys go only to the address that the user gave.
   */
  async ask(
    path: string,
    request: object | undefined,
    seconds: number,
    signal: AbortSignal,
  ): Promise<Answer | HostFailure> {
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, seconds * 1000);
    signal.addEventListener('abort', abort);
    try {
      signal.throwIfAborted();
      const reply = await client.send({
        url: new URL(this.origin + path + this.#search),
        headers: this.#headers,
        body: request && JSON.stringify(request),
        timeoutMs: seconds * 1000,
        maxBytes: MOST_REPLY_BYTES,
        signal: stop.signal,
      });
      const text = await textOf(reply).finally(() => reply.close());
      if (reply.status >= 300) return this.#failureIn(reply, text);
      const body = parseObject(text);
      return body ? { kind: 'answer', body } : down('did not answer with JSON');
    } catch (error) {
      if (stop.signal.aborted) return down(timedOut(seconds * 1000).message);
      const code = codeOfFailure(error);
      const explainsItself = error instanceof BodyTooLarge || code === TIMED_OUT;
      return down(explainsItself ? messageOf(error) : `cannot be reached (${code})`);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', abort);
    }
  }

  #failureIn({ status, headers }: Reply, text: string): HostFailure {
    // A server that refuses a key may quote a part of it.
    if (status === 401 || status === 403)
      return down(`answered HTTP ${status}, so check ${this.#keyVariable}`);
    const redacted = this.#secrets.reduce(
      (rest, secret) => rest.replaceAll(secret, '***'),
      errorMessageIn(text),
    );
    const brief = redacted.replaceAll(/\s+/g, ' ').slice(0, DETAIL_CHARACTERS).replace(/\.$/, '');
    const detail = `answered HTTP ${status}${brief && `: ${brief}`}`;
    if (status === 413) return { kind: 'too-long', detail };
    const waitMs = retryAfterMs(headers);
    if (BUSY.includes(status) || (status >= 500 && waitMs))
      return { kind: 'busy', detail, retryAfterMs: waitMs };
    return REFUSED.includes(status) ? refusal(detail) : down(detail);
  }
}
