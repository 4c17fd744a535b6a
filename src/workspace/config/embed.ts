// The options of the config's `embed`, and their defaults.

import type { EmbedRuleSettings } from '../../../rules/embed.ts';
import { factsOf, type Prefixes } from './model-table.ts';

/** The most dimensions that pgvector can store. The limit applies to SQLite too, so that the stores can always be switched. */
export const MOST_DIMENSIONS = 16_000;

// This is about 350 tokens of English, which fits a model of 512. Whatever the text, it fits Ollama's usual 2,048.
export const DEFAULT_CHUNK_SIZE = 1500;
const DEFAULT_OVERLAP_SHARE = 2 / 15;
// A tokenizer marks a text's start and end.
const MARKER_TOKENS = 2;

export type EmbedFunction = (
  texts: string[],
) => Promise<readonly ArrayLike<number>[]> | readonly ArrayLike<number>[];

interface CommonConfig {
  /** Text to put before each document or query. Well-known models have theirs by default. */
  readonly prefixes?: Partial<Prefixes>;
  /** In bytes of UTF-8. Default 1,500, of which 200 overlap. */
  readonly chunks?: { readonly size?: number; readonly overlap?: number };
  /** Change it to embed everything again, when the model has changed and its name has not. */
  readonly revision?: string | number;
  /** Texts in one request. Default 32. */
  readonly batchSize?: number;
  /** Requests in flight to each host. Default 2, or 1 for a function. */
  readonly concurrency?: number;
  /** How Postgres searches. Default `hnsw`. SQLite is always exact. */
  readonly index?: 'hnsw' | 'exact';
}

interface ServerConfig extends CommonConfig {
  readonly provider: 'ollama' | 'openai';
  readonly model: string;
  readonly hosts?: readonly string[];
  /** The same as a list of one host. */
  readonly url?: string;
  /** Asks for shorter vectors, from a model that can give them. */
  readonly dimensions?: number;
  /** The time limit for one request. Default 120, since the first must load the model. */
  readonly timeoutSeconds?: number;
}

interface FunctionConfig extends CommonConfig {
  /** Identifies the model. Changing the name embeds everything again. */
  readonly name: string;
  readonly dimensions: number;
  readonly embed: EmbedFunction;
}

export type EmbedConfig = ServerConfig | FunctionConfig;

/** This is plain data, so that it can be sent to a worker. */
export interface EmbedService {
  readonly provider: 'ollama' | 'openai';
  readonly model: string;
  readonly hosts: readonly string[];
  readonly dimensions?: number;
  readonly timeoutSeconds: number;
}

export interface EmbedSettings extends EmbedRuleSettings {
  /** The model's name, for messages. */
  readonly name: string;
  /** What computes the vectors: servers, or a function in the config. */
  readonly backend: EmbedService | Pick<FunctionConfig, 'dimensions' | 'embed'>;
  readonly prefixes: Prefixes;
  readonly batchSize: number;
  readonly concurrency: number;
  readonly index: 'hnsw' | 'exact';
}

export const DEFAULT_HOSTS = { ollama: ['http://127.0.0.1:11434'], openai: [] };

export const hostsNamedIn = ({ url, hosts = [] }: Pick<ServerConfig, 'url' | 'hosts'>): string[] => [
  ...(url === undefined ? [] : [url]),
  ...hosts,
];

function serviceOf(config: ServerConfig): EmbedService {
  const { provider, model, dimensions, timeoutSeconds = 120 } = config;
  const named = hostsNamedIn(config);
  return {
    provider,
    model,
    hosts: named.length > 0 ? named : DEFAULT_HOSTS[provider],
    dimensions,
    timeoutSeconds,
  };
}

export function embedSettingsOf(config: EmbedConfig): EmbedSettings {
  const isFunction = 'embed' in config;
  const name = isFunction ? config.name : config.model.replace(/:latest$/, '');
  const defaults = factsOf(name);
  const { document = defaults.document ?? '', query = defaults.query ?? '' } = config.prefixes ?? {};
  // Only Ollama is sure to refuse a text that is too long. Another server may cut it, so it has to fit.
  const largestChunk =
    defaults.tokens &&
    (isFunction || config.provider !== 'ollama') &&
    defaults.tokens - MARKER_TOKENS - Buffer.byteLength(defaults.document ?? '');
  const { size = largestChunk || DEFAULT_CHUNK_SIZE, overlap = Math.round(size * DEFAULT_OVERLAP_SHARE) } =
    config.chunks ?? {};
  const { dimensions = null, revision = null } = config;
  return {
    name,
    model: JSON.stringify([isFunction ? 'function' : config.provider, name, dimensions, document, revision]),
    backend: isFunction ? { dimensions: config.dimensions, embed: config.embed } : serviceOf(config),
    prefixes: { document, query },
    chunking: { size, overlap: Math.min(overlap, size >> 1) },
    isShareable: !isFunction,
    batchSize: config.batchSize ?? 32,
    concurrency: config.concurrency ?? (isFunction ? 1 : 2),
    index: config.index ?? 'hnsw',
  };
}
