// A chat server with both Ollama's API and OpenAI's. Its model puts each sentence that has a topic's id under that topic.

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { json as readJson } from 'node:stream/consumers';
import { type Answer, json } from './server.ts';

export interface ChatRequest {
  readonly model: string;
  readonly messages: readonly { role: string; content: string }[];
  readonly truncate?: boolean;
  readonly options?: { num_ctx?: number };
  readonly format?: Schema;
  readonly response_format?: { json_schema: { schema: Schema } };
}

interface Schema {
  readonly properties: { excerpts: { items: { properties: { topic: { enum: string[] } } } } };
}

/** What the model writes, and why it stopped. */
export interface Reply {
  readonly content: string;
  readonly reason?: string;
  readonly promptTokens?: number;
}

export const excerptsIn = (text: string, topics: readonly string[]) =>
  text
    .split(/(?<=[.!?])\s+|\n+/)
    .flatMap((quote) =>
      topics
        .filter((topic) => quote.toLowerCase().includes(topic))
        .map((topic) => ({ topic, quote, position: /support|oppose/.exec(quote)?.[0] ?? 'none' })),
    );

export class FakeLanguageModel {
  url = '';
  /** The longest comment text that the model reads, in characters. */
  context = Infinity;
  key: string | undefined;
  /** Added to every answer. */
  extras: object[] = [];
  readonly requests: ChatRequest[] = [];
  /** Sees each comment's text first, and may answer in the model's place, or in the server's. */
  intercept: ((text: string) => Reply | Answer | 'hang' | undefined | void) | undefined;

  readonly #server = createServer(
    (request, response) => void this.#respond(request, response).catch(() => response.destroy()),
  ).on('connection', (socket) => socket.unref());

  /** After `stop`, it starts again at the same address. */
  async start() {
    const port = this.url ? Number(new URL(this.url).port) : 0;
    await once(this.#server.listen(port, '127.0.0.1').unref(), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  stop() {
    this.#server.close();
    this.#server.closeAllConnections();
  }

  /** Returns the comments' texts that were sent since the last call. */
  takeTexts() {
    return this.requests.splice(0).map(({ messages }) => messages.at(-1)!.content);
  }

  async #respond(request: IncomingMessage, response: ServerResponse) {
    const answer = await this.#answer(request);
    if (answer !== 'hang') response.writeHead(answer.status ?? 200, answer.headers).end(answer.body);
  }

  async #answer(request: IncomingMessage): Promise<Answer | 'hang'> {
    if (this.key && request.headers.authorization !== `Bearer ${this.key}`) return json({}, 401);
    if (request.url === '/api/tags') return json({ models: [{ name: 'toy:latest', digest: 'abc' }] });
    const isOllama = request.url === '/api/chat';
    if (!isOllama && request.url !== '/v1/chat/completions') return json({ error: 'not found' }, 404);

    const asked = (await readJson(request)) as ChatRequest;
    this.requests.push(asked);
    const text = asked.messages.at(-1)!.content;
    // Like the real one, this Ollama silently drops what does not fit, unless it is told not to.
    if (text.length > this.context && (!isOllama || asked.truncate === false))
      return json({ error: 'the input length exceeds the context length' }, 400);
    const schema = isOllama ? asked.format : asked.response_format?.json_schema.schema;
    const topics = schema!.properties.excerpts.items.properties.topic.enum;
    const excerpts = [...excerptsIn(text.slice(-this.context), topics), ...this.extras];
    const reply = this.intercept?.(text) ?? { content: JSON.stringify({ excerpts }) };
    if (reply === 'hang' || !('content' in reply)) return reply;

    const {
      content,
      reason = 'stop',
      promptTokens = Math.ceil(JSON.stringify(asked.messages).length / 4),
    } = reply;
    const message = { role: 'assistant', content };
    return isOllama
      ? json({ message, done: true, done_reason: reason, prompt_eval_count: promptTokens, eval_count: 9 })
      : json({ choices: [{ message, finish_reason: reason }], usage: { prompt_tokens: promptTokens } });
  }
}
