// The three kinds of host that answer a question: Ollama, a server with OpenAI's API, and a function in the config.

import { untilAborted } from '../../../graph/concurrency.ts';
import type { ModelTopic, Question } from '../../../rules/model/question.ts';
import { messageOf } from '../../errors.ts';
import type { ModelFunction, ModelService, ModelSettings } from '../../workspace/config/model.ts';
import type { Context } from '../../workspace/context.ts';
import { timedOut } from '../http/transient.ts';
import { type ApiKey, Endpoint } from './endpoint.ts';
import { down, type Host, type HostFailure, refusal } from './host.ts';
import { estimatedTokens, findingsIn, listOfFindings, messagesFor, promptFor, schemaFor } from './prompt.ts';
import {
  apiKeyFor,
  EMBED_ACCESS,
  identifyOnOllama,
  isOllama,
  MODEL_ACCESS,
  ollamaBaseOf,
  OPENAI_ORIGIN,
  openAiBaseOf,
  serverAddresses,
} from './servers.ts';

/** This is room to quote all of a piece of the default size. */
const ANSWER_TOKENS = 2048;
const CONTEXT_STEP = 2048;
/** No model reads fewer tokens than this, so a smaller count is no sign of a cut. */
const SMALLEST_CONTEXT = 1000;

export interface Findings {
  readonly kind: 'findings';
  /** Objects, whose keys have not been checked. */
  readonly findings: readonly unknown[];
}

export interface ChatHost extends Host {
  /** A question that was cut, or an answer that was, is `too-long`. */
  ask(question: Question, signal: AbortSignal): Promise<Findings | HostFailure>;
}

type Server = (
  url: URL,
  service: ModelService,
  settings: ModelSettings,
  endpoint: Endpoint,
) => Pick<ChatHost, 'identify' | 'ask'>;

const tooLong = (detail: string): HostFailure => ({ kind: 'too-long', detail });
const STOPPED = tooLong('stopped its answer for length');
const READ_PART = tooLong('read only a part of the request');

/** The reply is never quoted, since it may hold words that the model has invented. */
const answerFrom = (findings: readonly unknown[] | undefined): Findings | HostFailure =>
  findings
    ? { kind: 'findings', findings }
    : { kind: 'refused', detail: 'did not answer with a list of excerpts' };

/** Ollama loads the model again whenever `num_ctx` changes, so the size does not depend on the piece. */
function contextFor(topics: readonly ModelTopic[], service: ModelService, pieceSize: number): number {
  // Figures and names take more tokens than prose.
  const tokens =
    1.5 * estimatedTokens(promptFor(topics, service.instructions)) + pieceSize / 2 + ANSWER_TOKENS;
  return service.contextTokens ?? CONTEXT_STEP * Math.ceil(tokens / CONTEXT_STEP);
}

const ollama: Server = (url, service, { pieceSize, timeoutSeconds }, endpoint) => {
  const { model, instructions } = service;
  const base = ollamaBaseOf(url);
  return {
    identify: (signal) => identifyOnOllama(endpoint, base, { model, timeoutSeconds }, signal),
    async ask(question, signal) {
      const context = contextFor(question.topics, service, pieceSize);
      const options = { temperature: 0, num_ctx: context, num_predict: context, ...service.options };
      const request = {
        model,
        messages: messagesFor(question, instructions),
        format: schemaFor(question.topics),
        stream: false,
        think: false,
        // By default, Ollama silently drops the start of a long prompt, and does so again when the answer needs room.
        truncate: false,
        shift: false,
        options,
      };
      const answer = await endpoint.ask(`${base}/api/chat`, request, timeoutSeconds, signal);
      if (answer.kind !== 'answer') return answer;
      const { message, done_reason: reason, prompt_eval_count: read, eval_count: written = 0 } = answer.body;
      if (reason === 'length') return STOPPED;
      // A release that does not know `truncate` and `shift` shows a cut only by a full context.
      if (Number(read) + Number(written) >= options.num_ctx) return READ_PART;
      return answerFrom(findingsIn((message as { content?: unknown } | null | undefined)?.content));
    },
  };
};

interface Completion {
  readonly choices?:
    | readonly ({ finish_reason?: unknown; message?: { content?: unknown } | null } | null)[]
    | null;
  readonly usage?: { readonly prompt_tokens?: unknown } | null;
}

const openai: Server = (url, { model, instructions, options }, { timeoutSeconds }, endpoint) => ({
  identify: async () => ({ kind: 'identity', digest: '' }),
  async ask(question, signal) {
    const messages = messagesFor(question, instructions);
    const schema = { name: 'excerpts', strict: true, schema: schemaFor(question.topics) };
    const request = {
      model,
      messages,
      response_format: { type: 'json_schema', json_schema: schema },
      // OpenAI's reasoning models refuse any temperature.
      ...(url.origin !== OPENAI_ORIGIN && { temperature: 0 }),
      ...options,
    };
    const answer = await endpoint.ask(
      `${openAiBaseOf(url)}/chat/completions`,
      request,
      timeoutSeconds,
      signal,
    );
    if (answer.kind !== 'answer') return answer;
    const { choices, usage } = answer.body as Completion;
    const choice = choices?.[0];
    if (choice?.finish_reason === 'length') return STOPPED;
    // This API cannot forbid truncation. No tokenizer is twice as thrifty as the estimate, so such a count shows a cut.
    const read = Number(usage?.prompt_tokens);
    if (read >= SMALLEST_CONTEXT && 2 * read < estimatedTokens(...messages.map(({ content }) => content)))
      return READ_PART;
    return answerFrom(findingsIn(choice?.message?.content));
  },
});

const functionHost = (code: ModelFunction, { concurrency, timeoutSeconds }: ModelSettings): ChatHost => ({
  label: 'the function in the config',
  slots: concurrency,
  identify: async () => ({ kind: 'identity', digest: '' }),
  async ask(question, stopped) {
    const stop = new AbortController();
    const { signal } = stop;
    const abort = (): void => stop.abort();
    const timer = setTimeout(abort, timeoutSeconds * 1000);
    stopped.addEventListener('abort', abort);
    try {
      const call = async (): Promise<unknown> => code({ ...structuredClone(question), signal });
      return answerFrom(listOfFindings(await untilAborted(signal, call())));
    } catch (error) {
      if (signal.aborted) return down(timedOut(timeoutSeconds * 1000).message);
      return refusal(`threw: ${messageOf(error).replace(/\.$/, '')}`);
    } finally {
      clearTimeout(timer);
      stopped.removeEventListener('abort', abort);
    }
  },
});

type Place = Pick<Context, 'config' | 'environment'>;

/** Without a key of its own, the model uses that of `embed`, unless that key is for other hosts. */
function keyFor(url: URL, { config: { embed }, environment }: Place): ApiKey {
  const embedsOn =
    embed && 'hosts' in embed.backend && serverAddresses(embed.backend, environment, EMBED_ACCESS);
  const shares =
    environment[MODEL_ACCESS.keyVariable] === undefined &&
    environment[EMBED_ACCESS.keyVariable] !== undefined &&
    (!embedsOn || embedsOn.some(({ origin }) => origin === url.origin));
  return apiKeyFor(url, environment, shares ? EMBED_ACCESS : MODEL_ACCESS);
}

export function chatHostsOf(settings: ModelSettings, place: Place): ChatHost[] {
  const { backend, concurrency } = settings;
  if ('code' in backend) return [functionHost(backend.code, settings)];
  const { environment } = place;
  const shares = backend.sharesHosts && environment[MODEL_ACCESS.hostsVariable] === undefined;
  return serverAddresses(backend, environment, shares ? EMBED_ACCESS : MODEL_ACCESS).map((url) => {
    const server = isOllama(url, backend) ? ollama : openai;
    const endpoint = new Endpoint(url, keyFor(url, place));
    return { label: url.origin, slots: concurrency, ...server(url, backend, settings, endpoint) };
  });
}
