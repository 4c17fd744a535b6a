// Gathers texts into batches, and gives each batch to whichever host is free.
// Non-goals: knowing what a text is part of, knowing what a host does with it, and keeping any answer.

import { setMaxListeners } from 'node:events';
import { TransientError } from '../../../graph/rule.ts';
import { HostHealth } from './host-health.ts';
import type { Host, HostFailure } from './host.ts';

/** If a host has gone down this many times while it had the same text, the text may be the cause. */
const MOST_HOST_FAILURES = 6;

interface PendingText<Text, Value> {
  readonly text: Text;
  readonly resolve: (answer: Value | 'too-long') => void;
  readonly reject: (error: unknown) => void;
}

interface Batch<Text, Value> {
  readonly pending: readonly PendingText<Text, Value>[];
  readonly hostFailures: number;
  /** The hosts that have refused this batch. It is filled only for a batch of one text. */
  readonly refusedBy: ReadonlyMap<HostHealth, HostFailure>;
}

const batchOf = <Text, Value>(
  pending: readonly PendingText<Text, Value>[],
  hostFailures = 0,
): Batch<Text, Value> => ({
  pending,
  hostFailures,
  refusedBy: new Map(),
});

const describe = ({ host }: HostHealth, failure: HostFailure | undefined): string =>
  `${host.label} ${failure?.detail}`;

/** What a pool's hosts do. */
export interface PoolWork<H extends Host, Text, Value> {
  readonly batchSize: number;
  /** For messages, such as "Embedding", "nothing can embed" and "chunks". */
  readonly words: { readonly activity: string; readonly noHost: string; readonly texts: string };
  readonly notice: (message: string) => void;
  /** Returns, for each host, why it cannot be used, or undefined if it can. */
  check(hosts: readonly H[], signal: AbortSignal): Promise<(HostFailure | undefined)[]>;
  /** Returns a value for each text, in order. If this rejects, every text that is waiting is rejected too. */
  send(host: H, texts: readonly Text[], signal: AbortSignal): Promise<Value[] | HostFailure>;
}

export class HostPool<H extends Host, Text, Value> {
  readonly #hosts: readonly HostHealth<H>[];
  readonly #work: PoolWork<H, Text, Value>;
  readonly #stop = new AbortController();
  readonly #waiting: PendingText<Text, Value>[] = [];
  #retries: Batch<Text, Value>[] = [];
  #isDispatchDue = false;
  #timer: NodeJS.Timeout | undefined;

  constructor(hosts: readonly H[], work: PoolWork<H, Text, Value>) {
    this.#hosts = hosts.map((host) => new HostHealth(host));
    this.#work = work;
    setMaxListeners(0, this.#stop.signal);
  }

  /** Rejects with a TransientError. */
  submit(text: Text): Promise<Value | 'too-long'> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ text, resolve, reject });
      this.#dispatchSoon();
    });
  }

  close(): void {
    this.#stop.abort();
    clearTimeout(this.#timer);
    this.#failAll(new TransientError(`${this.#work.words.activity.toLowerCase()} was stopped`));
  }

  /** Waits for the next turn of the event loop, so that the steps that are running can all add their texts. */
  #dispatchSoon(): void {
    if (this.#isDispatchDue) return;
    this.#isDispatchDue = true;
    setImmediate(() => {
      this.#isDispatchDue = false;
      this.#dispatch();
    });
  }

  #dispatch(): void {
    clearTimeout(this.#timer);
    if (this.#stop.signal.aborted) return this.close();
    this.#failRefused();
    if (this.#waiting.length + this.#retries.length === 0) return;

    const due = this.#hosts.filter(
      (host) => host.state === 'backing-off' && host.retryAtMs <= performance.now(),
    );
    if (due.length > 0) this.#watch(this.#check(due));
    // Each host gets a batch in turn, the least busy first.
    for (let sent = true; sent;) {
      const free = this.#hosts
        .filter(({ freeSlots }) => freeSlots > 0)
        .toSorted((a, b) => a.inFlight - b.inFlight);
      sent = free.filter((host, turn) => this.#sendNextBatch(host, free.length - turn)).length > 0;
    }

    if (this.#hosts.every(({ isGivenUp }) => isGivenUp)) {
      const descriptions = this.#hosts.map((host) => describe(host, host.lastFailure));
      return this.#failAll(new TransientError(`${this.#work.words.noHost}: ${descriptions.join('; ')}.`));
    }
    const wakeMs = Math.min(
      ...this.#hosts.flatMap((host) => (host.state === 'backing-off' ? host.retryAtMs : [])),
    );
    if (wakeMs < Infinity) this.#timer = setTimeout(() => this.#dispatch(), wakeMs - performance.now() + 1);
  }

  #sendNextBatch(host: HostHealth<H>, freeHosts: number): boolean {
    const retry = this.#retries.findIndex(({ refusedBy }) => !refusedBy.has(host));
    const share = Math.min(this.#work.batchSize, Math.ceil(this.#waiting.length / freeHosts));
    const batch = retry >= 0 ? this.#retries.splice(retry, 1)[0]! : batchOf(this.#waiting.splice(0, share));
    if (batch.pending.length > 0) this.#watch(this.#send(host, batch), batch);
    return batch.pending.length > 0;
  }

  /** Hosts do not throw, but saving what was learned about the model may. */
  #watch(work: Promise<void>, batch?: Batch<Text, Value>): void {
    void work
      .catch((error: unknown) => {
        for (const { reject } of batch?.pending ?? []) reject(error);
        this.#failAll(error);
      })
      .then(() => this.#dispatchSoon());
  }

  async #check(hosts: readonly HostHealth<H>[]): Promise<void> {
    for (const host of hosts) host.state = 'checking';
    const failures = await this.#work.check(
      hosts.map(({ host }) => host),
      this.#stop.signal,
    );
    for (const [position, host] of hosts.entries()) {
      if (failures[position]) this.#drop(host, failures[position]);
      else host.state = 'up';
    }
  }

  async #send(host: HostHealth<H>, batch: Batch<Text, Value>): Promise<void> {
    const { words, notice } = this.#work;
    const texts = batch.pending.map(({ text }) => text);
    host.inFlight++;
    const answer = await this.#work.send(host.host, texts, this.#stop.signal).finally(() => host.inFlight--);
    if (!Array.isArray(answer)) return this.#retry(host, batch, answer);
    if (host.state === 'up' && host.lastFailure?.kind === 'down')
      notice(`${words.activity} uses ${host.host.label} again.`);
    host.noteSuccess();
    for (const [position, { resolve }] of batch.pending.entries()) resolve(answer[position]!);
  }

  #retry(host: HostHealth, batch: Batch<Text, Value>, failure: HostFailure): void {
    const { pending, refusedBy } = batch;
    const hostFailures = batch.hostFailures + Number(failure.kind === 'down');
    const isHostsFault = failure.kind === 'down' || failure.kind === 'busy';
    if (isHostsFault) this.#drop(host, failure);
    else if (failure.kind === 'refused' && host.noteRefusal()) this.#drop(host, { ...failure, kind: 'down' });

    // An error does not say which text is to blame, so halving finds it. That also helps a host that is too slow.
    if (pending.length > 1 && (!isHostsFault || hostFailures > 1)) {
      const middle = pending.length >> 1;
      const kept = Math.min(hostFailures, 1);
      this.#retries.unshift(batchOf(pending.slice(0, middle), kept), batchOf(pending.slice(middle), kept));
    } else if (failure.kind === 'too-long') pending[0]!.resolve('too-long');
    else if (hostFailures >= MOST_HOST_FAILURES) pending[0]!.reject(this.#errorForOneText(host, failure));
    else
      this.#retries.push({
        pending,
        hostFailures,
        refusedBy: isHostsFault ? refusedBy : new Map([...refusedBy, [host, failure]]),
      });
  }

  #drop(host: HostHealth, failure: HostFailure): void {
    const isNewFailure =
      host.lastFailure?.kind !== 'down' && failure.kind !== 'busy' && host.state !== 'backing-off';
    host.noteFailure(failure.kind === 'busy' ? failure : { ...failure, kind: 'down' });
    if (isNewFailure && this.#hosts.length > 1 && !this.#stop.signal.aborted)
      this.#work.notice(
        `${this.#work.words.activity} goes on without one host, which will be tried again: ${describe(host, failure)}.`,
      );
  }

  /** One text fails alone, once every host that could take it has refused it. */
  #failRefused(): void {
    this.#retries = this.#retries.filter(({ pending, refusedBy }) => {
      const [first] = refusedBy;
      if (!first || this.#hosts.some((host) => !refusedBy.has(host) && !host.isGivenUp)) return true;
      pending[0]!.reject(this.#errorForOneText(...first));
      return false;
    });
  }

  #errorForOneText(host: HostHealth, failure: HostFailure): TransientError {
    return new TransientError(`for one of its ${this.#work.words.texts}, ${describe(host, failure)}.`);
  }

  #failAll(error: unknown): void {
    const retried = this.#retries.splice(0).flatMap(({ pending }) => pending);
    for (const { reject } of [...retried, ...this.#waiting.splice(0)]) reject(error);
  }
}
