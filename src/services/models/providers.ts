// The three kinds of host that embed: Ollama, a server with OpenAI's API, and a function in the config.

import { messageOf } from '../../errors.ts';
import type { EmbedFunction, EmbedService, EmbedSettings } from '../../workspace/config/embed.ts';
import type { Environment } from '../../workspace/config/environment.ts';
import { Endpoint } from './endpoint.ts';
import { down, type EmbedHost, refusal, vectorsIn } from './host.ts';
import {
  apiKeyFor,
  EMBED_ACCESS,
  identifyOnOllama,
  isOllama,
  ollamaBaseOf,
  openAiBaseOf,
  serverAddresses,
} from './servers.ts';

type Server = (url: URL, service: EmbedService, endpoint: Endpoint) => Pick<EmbedHost, 'identify' | 'embed'>;

const ollama: Server = (url, { model, dimensions, timeoutSeconds }, endpoint) => {
  const base = ollamaBaseOf(url);
  const host: ReturnType<Server> = {
    identify: (signal) => identifyOnOllama(endpoint, base, { model, timeoutSeconds }, signal),
    async embed(input, signal, digest) {
      // By default, Ollama silently embeds only the start of a long text.
      const request = { model, input, dimensions, truncate: false };
      const answer = await endpoint.ask(`${base}/api/embed`, request, timeoutSeconds, signal);
      if (answer.kind !== 'answer') return answer;
      // An answer does not say which build gave it, and someone may pull a new one during a long run.
      const now = digest ? await host.identify(signal) : undefined;
      if (now?.kind === 'identity' && now.digest !== digest)
        return down('has changed its build of the model');
      return vectorsIn(answer.body.embeddings, input.length, dimensions);
    },
  };
  return host;
};

const openai: Server = (url, { model, dimensions, timeoutSeconds }, endpoint) => {
  const path = `${openAiBaseOf(url)}/embeddings`;
  return {
    identify: async () => ({ kind: 'identity', digest: '' }),
    async embed(input, signal) {
      const request = { model, input, dimensions, encoding_format: 'float' };
      const answer = await endpoint.ask(path, request, timeoutSeconds, signal);
      if (answer.kind !== 'answer') return answer;
      const { data } = answer.body as { data?: ({ index?: number; embedding?: unknown } | null)[] };
      const ordered = Array.isArray(data)
        ? data.toSorted((a, b) => (a?.index ?? 0) - (b?.index ?? 0))
        : undefined;
      return vectorsIn(
        ordered?.map((item) => item?.embedding),
        input.length,
        dimensions,
      );
    },
  };
};

export const addressesOf = (service: EmbedService, environment: Environment): URL[] =>
  serverAddresses(service, environment, EMBED_ACCESS);

export function serverHosts(service: EmbedService, environment: Environment, slots: number): EmbedHost[] {
  return addressesOf(service, environment).map((url) => {
    const endpoint = new Endpoint(url, apiKeyFor(url, environment, EMBED_ACCESS));
    return {
      label: url.origin,
      slots,
      ...(isOllama(url, service) ? ollama : openai)(url, service, endpoint),
    };
  });
}

const functionHost = (embed: EmbedFunction, dimensions: number, slots: number): EmbedHost => ({
  label: 'the function in the config',
  slots,
  identify: async () => ({ kind: 'identity', digest: '' }),
  async embed(texts) {
    try {
      return vectorsIn(await embed([...texts]), texts.length, dimensions);
    } catch (error) {
      return refusal(`threw: ${messageOf(error).replace(/\.$/, '')}`);
    }
  },
});

export const hostsOf = ({ backend, concurrency }: EmbedSettings, environment: Environment): EmbedHost[] =>
  'embed' in backend
    ? [functionHost(backend.embed, backend.dimensions, concurrency)]
    : serverHosts(backend, environment, concurrency);
