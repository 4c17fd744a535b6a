// Holds a docket's gaps while the docket is being pulled, and says when to try each gap again.

import { utcInstant } from '../../../rules/dates.ts';
import type { Retry, SourceGap } from '../../workspace/formats/docket-file.ts';

type Topic = SourceGap['topic'];
export type GapDetails = Pick<SourceGap, 'status' | 'reason' | 'retry'>;

const HOUR_MS = 3_600_000;
const LONGEST_DELAY_MS = 7 * 24 * HOUR_MS;

/** A transient fault is due again at once. A lasting fault waits an hour, then four, and so on up to a week. */
export function nextRetry(last: Retry | undefined, { lasting }: { readonly lasting: boolean }): Retry {
  const attempts = (last?.attempts ?? 0) + 1;
  const delayMs = Math.min(HOUR_MS * 4 ** (attempts - 1), LONGEST_DELAY_MS);
  return { attempts, after: lasting ? utcInstant(Date.now() + delayMs) : null };
}

export const isDue = (retry: Retry | undefined): boolean =>
  !retry?.after || Date.parse(retry.after) <= Date.now();

export const lacking = (what: string): GapDetails => ({
  status: 'incomplete',
  reason: `Its source lists this comment without ${what}. Build with the mirror or an API key to get the rest.`,
});

export class GapList {
  readonly #byId = new Map<string, SourceGap[]>();

  constructor(gaps: readonly SourceGap[]) {
    for (const gap of gaps) this.#byId.set(gap.id, [...this.of(gap.id), gap]);
  }

  get isEmpty(): boolean {
    return this.#byId.size === 0;
  }

  of(id: string): readonly SourceGap[] {
    return this.#byId.get(id) ?? [];
  }

  find(id: string, topic: Topic, file: string | null = null): SourceGap | undefined {
    return this.of(id).find((gap) => gap.topic === topic && gap.file === file);
  }

  /** Replaces the gap with this topic and file. Pass undefined as `details` to close the gap. */
  set(id: string, topic: Topic, file: string | null, details: GapDetails | undefined): void {
    this.close(id, (gap) => gap.topic === topic && gap.file === file);
    if (details) this.#byId.set(id, [...this.of(id), { id, file, pages: [], topic, ...details }]);
  }

  close(id: string, matches: (gap: SourceGap) => boolean): void {
    const left = this.of(id).filter((gap) => !matches(gap));
    if (left.length > 0) this.#byId.set(id, left);
    else this.#byId.delete(id);
  }

  closeAll(matches: (gap: SourceGap) => boolean): void {
    for (const id of this.#byId.keys()) this.close(id, matches);
  }

  sorted(): SourceGap[] {
    const key = ({ topic, file }: SourceGap): string => `${topic} ${file}`;
    const ids = [...this.#byId.keys()].toSorted();
    return ids.flatMap((id) => this.of(id).toSorted((a, b) => (key(a) < key(b) ? -1 : 1)));
  }
}
