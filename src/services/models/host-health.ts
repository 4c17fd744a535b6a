// Tracks whether a host may be given work, and when a host that has failed is tried again.

import type { Host, HostFailure } from './host.ts';

const BACKOFFS_MS = [250, 1000, 4000, 15_000, 30_000];
/** No text waits for a host that asks for a longer pause than this. */
const LONGEST_WAIT_MS = 120_000;
/** Finding one bad text among 256 takes nine refusals in a row. Many more mean that the host is at fault. */
const MOST_REFUSALS_IN_A_ROW = 24;

// How many failures in a row are tolerated when no other host is left. A host that has worked may be restarting.
const MOST_FAILURES = { neverWorked: 2, hasWorked: 4, busy: 8 };

export class HostHealth<H extends Host = Host> {
  readonly host: H;
  state: 'backing-off' | 'checking' | 'up' = 'backing-off';
  inFlight = 0;
  retryAtMs = 0;
  /** The host's latest failure, which is cleared when it next succeeds. */
  lastFailure: HostFailure | undefined;
  #failures = 0;
  #refusals = 0;
  #hasWorked = false;

  constructor(host: H) {
    this.host = host;
  }

  get freeSlots(): number {
    // A host that has not succeeded since its last failure gets one batch at a time.
    return this.state === 'up' ? Math.max(0, (this.lastFailure ? 1 : this.host.slots) - this.inFlight) : 0;
  }

  /** A host that is given up is still tried now and then, but no text waits for it. */
  get isGivenUp(): boolean {
    if (this.retryAtMs - performance.now() > LONGEST_WAIT_MS) return true;
    const history =
      this.lastFailure?.kind === 'busy' ? 'busy' : this.#hasWorked ? 'hasWorked' : 'neverWorked';
    return this.#failures >= MOST_FAILURES[history];
  }

  noteSuccess(): void {
    this.#hasWorked = true;
    this.#refusals = 0;
    if (this.state !== 'up') return;
    this.#failures = 0;
    this.lastFailure = undefined;
  }

  /** Returns true if the host seems to refuse everything. */
  noteRefusal(): boolean {
    return ++this.#refusals >= MOST_REFUSALS_IN_A_ROW;
  }

  noteFailure(failure: HostFailure): void {
    this.retryAtMs = Math.max(this.retryAtMs, performance.now() + (failure.retryAfterMs ?? 0));
    // The host's other requests in flight fail along with the first, and do not count as further failures.
    if (this.state === 'backing-off') return;
    const backoffMs = BACKOFFS_MS[this.#failures++] ?? BACKOFFS_MS.at(-1)!;
    this.state = 'backing-off';
    this.lastFailure = failure;
    this.retryAtMs = Math.max(this.retryAtMs, performance.now() + backoffMs);
  }
}
