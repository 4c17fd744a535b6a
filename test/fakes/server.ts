// A loopback HTTP server that records what it is asked, and can be told to misbehave.

import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Asked {
  readonly url: URL;
  readonly headers: IncomingHttpHeaders;
}

export interface Answer {
  readonly status?: number;
  readonly headers?: Record<string, string>;
  readonly body?: string | Uint8Array;
  /**
   * `reset` drops the connection halfway through the body, and `stall` never ends it.
   * `unframed` declares no length, and closes the connection after the body.
   */
  readonly mishap?: 'reset' | 'stall' | 'unframed';
}

export const json = (value: unknown, status = 200, headers = {}): Answer => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(value),
});

export abstract class FakeServer {
  readonly asked: Asked[] = [];
  url = '';
  delayMs = 0;
  /** For a fake whose contents no longer change: the answer to each query is worked out only once. */
  replaysLists = false;
  /** Sees each request first, and may answer in the fake's place. */
  intercept: ((asked: Asked) => Answer | undefined | void) | undefined;
  /** The answer to a request waits for the promise that this returns. */
  holdBack: ((asked: Asked) => Promise<void> | undefined) | undefined;

  readonly #replayed = new Map<string, Answer>();
  readonly #server = createServer((request, response) => {
    void this.#respond({ url: new URL(this.url + request.url), headers: request.headers }, response);
  }).on('connection', (socket) => socket.unref());

  protected abstract answer(asked: Asked): Answer;

  /** After `stop`, it starts again at the same address. It never keeps a test's process alive. */
  async start(): Promise<this> {
    const port = this.url ? Number(new URL(this.url).port) : 0;
    await once(this.#server.listen(port, '127.0.0.1').unref(), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  async stop(): Promise<void> {
    this.#server.closeAllConnections();
    await once(this.#server.close(), 'close');
  }

  /** Returns the paths asked for since the last call. */
  takePaths(): string[] {
    return this.asked.splice(0).map(({ url }) => decodeURIComponent(url.pathname));
  }

  #answerOrReplay(asked: Asked): Answer {
    const { href, search } = asked.url;
    if (!this.replaysLists || !search) return this.answer(asked);
    if (!this.#replayed.has(href)) {
      const answer = this.answer(asked);
      this.#replayed.set(href, { ...answer, body: Buffer.from(answer.body ?? '') });
    }
    return this.#replayed.get(href)!;
  }

  async #respond(asked: Asked, response: ServerResponse): Promise<void> {
    this.asked.push(asked);
    if (this.delayMs > 0) await sleep(this.delayMs);
    await this.holdBack?.(asked);
    const {
      status = 200,
      headers,
      body = '',
      mishap,
    } = this.intercept?.(asked) ?? this.#answerOrReplay(asked);
    const bytes =
      typeof body === 'string' ? Buffer.from(body) : Buffer.from(body.buffer, body.byteOffset, body.length);
    if (mishap === 'unframed')
      return void response.socket?.end(Buffer.concat([Buffer.from('HTTP/1.0 200 OK\r\n\r\n'), bytes]));
    response.writeHead(status, { ...headers, 'content-length': bytes.length });
    if (!mishap) response.end(bytes);
    else response.write(bytes.subarray(0, bytes.length >> 1), () => mishap === 'reset' && response.destroy());
  }
}
