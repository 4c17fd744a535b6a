// What embedding and the language model share about their servers: addresses, keys, and which API each speaks.

import { configError } from '../../errors.ts';
import type { EmbedService } from '../../workspace/config/embed.ts';
import type { Environment } from '../../workspace/config/environment.ts';
import { addressOf, type ApiKey, type Endpoint } from './endpoint.ts';
import { down, type HostFailure, type Identity } from './host.ts';

const OLLAMA_PORT = '11434';
export const OPENAI_ORIGIN = 'https://api.openai.com';
/** Listing its models takes Ollama no time, and a host that is switched off must not hold up the rest. */
const CHECK_SECONDS = 5;

/** The environment variables for one use of models, and the words that messages call them by. */
export interface Access {
  readonly hostsVariable: string;
  readonly keyVariable: string;
  readonly host: string;
  readonly key: string;
}

export const EMBED_ACCESS: Access = {
  hostsVariable: 'PIPELINE_EMBED_HOSTS',
  keyVariable: 'PIPELINE_EMBED_API_KEY',
  host: 'An embedding host',
  key: 'The embedding API key',
};

export const MODEL_ACCESS: Access = {
  hostsVariable: 'PIPELINE_MODEL_HOSTS',
  keyVariable: 'PIPELINE_MODEL_API_KEY',
  host: "A language model's host",
  key: "The language model's API key",
};

/** The hosts in the environment take the place of the config's. */
export function serverAddresses(
  { provider, hosts }: Pick<EmbedService, 'provider' | 'hosts'>,
  environment: Environment,
  access: Access,
): URL[] {
  const named = environment[access.hostsVariable]?.match(/[^\s,]+/g) ?? hosts;
  const urls = named.map((host) => addressOf(host, provider === 'ollama' ? OLLAMA_PORT : '', access.host));
  return [...new Map(urls.map((url) => [url.href, url])).values()];
}

export function apiKeyFor({ origin }: URL, environment: Environment, access: Access): ApiKey {
  const variable = access.keyVariable;
  const key = environment[variable] ?? (origin === OPENAI_ORIGIN ? environment.OPENAI_API_KEY : undefined);
  if (key === undefined || /^[ -~]+$/.test(key)) return { variable, key };
  throw configError(
    `${access.key} holds a character that cannot be sent.`,
    'Copy it again, as plain text on one line.',
  );
}

/** Ollama's OpenAI-compatible routes always truncate a long text, so its native routes are used instead. */
export const isOllama = ({ port }: URL, { provider }: Pick<EmbedService, 'provider'>): boolean =>
  provider === 'ollama' || port === OLLAMA_PORT;

export const ollamaBaseOf = ({ pathname }: URL): string =>
  pathname.replace(/(\/v1(\/chat\/completions)?|\/api(\/embed(dings)?|\/chat)?)?\/*$/, '');

export const openAiBaseOf = ({ pathname }: URL): string =>
  pathname.replace(/(\/embeddings|\/chat\/completions)?\/*$/, '') || '/v1';

const withTag = (model: string): string => (/:[^/]+$/.test(model) ? model : `${model}:latest`).toLowerCase();

export async function identifyOnOllama(
  endpoint: Endpoint,
  base: string,
  { model, timeoutSeconds }: Pick<EmbedService, 'model' | 'timeoutSeconds'>,
  signal: AbortSignal,
): Promise<Identity | HostFailure> {
  const seconds = Math.min(timeoutSeconds, CHECK_SECONDS);
  const answer = await endpoint.ask(`${base}/api/tags`, undefined, seconds, signal);
  if (answer.kind !== 'answer') return answer;
  // Some releases list no models as null.
  const { models = null } = answer.body;
  if (!('models' in answer.body) || (models !== null && !Array.isArray(models)))
    return down('is not an Ollama server');
  const listed = (models ?? []) as ({ name?: unknown; digest?: unknown } | null)[];
  const found = listed.find((entry) => withTag(String(entry?.name)) === withTag(model));
  if (!found) return down(`does not have the model, so run "ollama pull ${model}" there`);
  return { kind: 'identity', digest: typeof found.digest === 'string' ? found.digest : '' };
}
