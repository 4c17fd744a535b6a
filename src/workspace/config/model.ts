// The options of the config's `model`, and their defaults.

import type { Json } from '../../../graph/rule.ts';
import type { ModelExcerpt, ModelRuleSettings, Question } from '../../../rules/model/question.ts';
import { DEFAULT_HOSTS, type EmbedConfig, hostsNamedIn } from './embed.ts';

// This is about three pages. Models find less in a longer text, and each request repeats the topics.
const DEFAULT_PIECE_SIZE = 8000;

export type ModelFunction = (
  question: Question & { readonly signal: AbortSignal },
) => Promise<readonly ModelExcerpt[]> | readonly ModelExcerpt[];

interface CommonConfig {
  /** The most requests that one build sends. The next build goes on from there. Default: no limit. */
  readonly maxRequests?: number;
  /** The most characters of a comment in one request. Default 8,000. */
  readonly pieceSize?: number;
  /** Requests in flight to each host. Default 2, or 1 for a function. */
  readonly concurrency?: number;
  /** The time limit for one request. Default 300. */
  readonly timeoutSeconds?: number;
  /** Change it to ask everything again, when the model has changed and its name has not. */
  readonly revision?: string | number;
}

interface ServerConfig extends CommonConfig {
  readonly provider: 'ollama' | 'openai';
  readonly model: string;
  /** Default: the hosts of `embed`, if it has the same provider. */
  readonly hosts?: readonly string[];
  /** The same as a list of one host. */
  readonly url?: string;
  /** Added to the prompt, such as a sentence on what the agency proposes. */
  readonly instructions?: string;
  /** Ollama's `num_ctx`. Default: enough for the topics, a piece and an answer. */
  readonly contextTokens?: number;
  /** Added to each request: to Ollama's `options`, or to the body for any other server. */
  readonly options?: Readonly<Record<string, Json | undefined>>;
}

interface FunctionConfig extends CommonConfig {
  /** Identifies the model. Changing the name asks everything again. */
  readonly name: string;
  readonly code: ModelFunction;
}

export type ModelConfig = ServerConfig | FunctionConfig;

export interface ModelService extends Omit<ServerConfig, 'hosts' | 'url'> {
  readonly hosts: readonly string[];
  /** The config names no host, so those of `embed` are used. */
  readonly sharesHosts: boolean;
}

export interface ModelSettings extends ModelRuleSettings {
  /** The model's name, for messages. */
  readonly name: string;
  /** What answers: servers, or a function in the config. */
  readonly backend: ModelService | Pick<FunctionConfig, 'code'>;
  readonly maxRequests: number;
  readonly concurrency: number;
  readonly timeoutSeconds: number;
}

function serviceOf(config: ServerConfig, embed: EmbedConfig | undefined): ModelService {
  const own = hostsNamedIn(config);
  const sharesHosts =
    own.length === 0 && !!embed && 'provider' in embed && embed.provider === config.provider;
  const named = sharesHosts ? hostsNamedIn(embed) : own;
  return { ...config, hosts: named.length > 0 ? named : DEFAULT_HOSTS[config.provider], sharesHosts };
}

export function modelSettingsOf(config: ModelConfig, embed?: EmbedConfig): ModelSettings {
  const isFunction = 'code' in config;
  const name = isFunction ? config.name : config.model.replace(/:latest$/, '');
  const asked = isFunction ? ['function'] : [config.provider, config.instructions, config.options];
  return {
    name,
    model: JSON.stringify([name, config.revision, ...asked]),
    backend: isFunction ? { code: config.code } : serviceOf(config, embed),
    pieceSize: config.pieceSize ?? DEFAULT_PIECE_SIZE,
    contextTokens: isFunction ? null : (config.contextTokens ?? null),
    maxRequests: config.maxRequests ?? Infinity,
    concurrency: config.concurrency ?? (isFunction ? 1 : 2),
    timeoutSeconds: config.timeoutSeconds ?? 300,
  };
}
