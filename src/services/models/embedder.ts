// The embedder of one build. It contacts no host until it is given a text.

import type { Embedded, Embedder } from '../../../rules/embed.ts';
import type { Context } from '../../workspace/context.ts';
import type { EmbedHost } from './host.ts';
import { type KnownModel, readKnownModel, saveKnownModel } from './known-model.ts';
import { ModelCheck } from './model-check.ts';
import { HostPool } from './pool.ts';
import { hostsOf } from './providers.ts';
import { type EmbedWorkers, workersHost } from './worker-requests.ts';

// Workers may start during the build, so room is left for them.
const SLOTS_RESERVED_FOR_WORKERS = 8;
// Each waiting text may keep its whole comment in memory.
const MOST_TEXTS_WAITING = 2048;

export interface EmbedderOptions {
  readonly notice: (message: string) => void;
  /** Workers are not used when the config's `embed` is a function. */
  readonly workers?: EmbedWorkers;
}

export interface BuildEmbedder extends Embedder {
  close(): void;
}

/** Returns undefined if the config has no `embed`. */
export function embedderFor(
  { layout, config, environment }: Context,
  { notice, workers }: EmbedderOptions,
): BuildEmbedder | undefined {
  if (!config.embed) return undefined;
  const { model, name, backend, batchSize } = config.embed;
  const hosts = hostsOf(config.embed, environment);
  if (workers && 'hosts' in backend) hosts.push(workersHost(workers, backend));

  const known = readKnownModel(layout, model);
  const learn = (learned: KnownModel): void => {
    saveKnownModel(layout, model, learned);
    if (known && known.digest !== learned.digest)
      notice(`The hosts have a new build of ${name}, so everything is being embedded again.`);
  };
  const check = new ModelCheck(hosts.length, known, learn);
  const pool = new HostPool<EmbedHost, string, Embedded>(hosts, {
    batchSize,
    words: { activity: 'Embedding', noHost: 'nothing can embed', texts: 'chunks' },
    notice,
    check: (due, signal) => check.checkHosts(due, signal),
    async send(host, texts, signal) {
      const digest = check.digest!;
      const answer = await host.embed(texts, signal, digest);
      if (answer.kind !== 'vectors') return answer;
      return check.accept(answer) ?? answer.vectors.map((vector) => ({ digest, vector }));
    },
  });
  const slots = hosts.reduce((sum, host) => sum + host.slots, workers ? SLOTS_RESERVED_FOR_WORKERS : 0);
  return {
    // This is twice what can be in flight, so that a full batch is waiting when a host comes free.
    concurrency: Math.min(2 * batchSize * slots, MOST_TEXTS_WAITING),
    isCurrent: (digest) => digest === (check.digest ?? digest),
    embed: (text) => pool.submit(text),
    close: () => pool.close(),
  };
}
