// Reads the excerpts of bib.sqlite as they lie on the stores' present text, with the members that hold each passage.

import { ExcerptSnapshot } from '../../stores/bib/excerpts/excerpt-snapshot.ts';
import type { ExcerptSummary } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { HeldComment } from '../../workspace/targets/targets.ts';
import type { ScopePart } from './coding.ts';
import { Placer } from './placer.ts';
import { stampOf, type TextStores } from './stores.ts';

/** An excerpt that counts for members of a form letter other than the one on which it was coded. */
export interface Spread {
  readonly excerpt: ExcerptSummary;
  /** Returns the members that it counts for. The list is read on first use. */
  readonly holders: () => readonly string[];
  /** The members that have an excerpt of their own like this one, and whether that one is placed. */
  readonly coded: ReadonlyMap<string, boolean>;
}

export class HeldExcerpts {
  readonly stored: ExcerptSnapshot;
  readonly #stores: TextStores;
  readonly #holders = new Map<string, readonly string[]>();
  readonly #lists = new Map<string, readonly string[]>();

  private constructor(stores: TextStores, stored: ExcerptSnapshot) {
    this.#stores = stores;
    this.stored = stored;
  }

  /**
   * If the stores have changed since a build last placed the excerpts, they are placed again in memory.
   * A caller that will ask about `only` one comment can say so, which spares most of that work.
   */
  static async open(stores: TextStores, only?: HeldComment): Promise<HeldExcerpts> {
    const stored = new ExcerptSnapshot(stores.layout);
    try {
      const placedFor = stored.placing()?.stamp;
      const stamp = placedFor === undefined ? undefined : await stampOf(stores);
      if (stamp !== placedFor) stored.overlay(await new Placer(stores, stamp!, stored).refresh(only));
      return new HeldExcerpts(stores, stored);
    } catch (error) {
      stored.close();
      throw error;
    }
  }

  /** Returns every member that holds a shared passage. */
  holdersOf(shared: string): readonly string[] {
    if (!this.#holders.has(shared)) {
      const json = this.stored.holdersJson(shared);
      if (!this.#lists.has(json)) this.#lists.set(json, JSON.parse(json) as string[]);
      this.#holders.set(shared, this.#lists.get(json)!);
    }
    return this.#holders.get(shared)!;
  }

  /** `own` are the part's own excerpts under the topic. Excerpts that say the same of one passage are spread once. */
  spreadIn(
    { docket, comment }: ScopePart,
    topic: string | undefined,
    own: readonly ExcerptSummary[],
  ): Spread[] {
    const spreads = new Map<string, Spread & { readonly coded: Map<string, boolean> }>();
    for (const excerpt of comment === undefined ? own : this.#onPassagesOf(docket!, comment, topic)) {
      const { shared, kind, position, by, state } = excerpt;
      if (shared === null) continue;
      const name = JSON.stringify([shared, excerpt.topic, kind, position, by]);
      const coded = spreads.get(name)?.coded ?? new Map<string, boolean>();
      coded.set(excerpt.comment, coded.get(excerpt.comment) || state === 'placed');
      if (spreads.has(name)) continue;
      const holders = (): readonly string[] => {
        const all = comment === undefined ? this.holdersOf(shared) : [comment];
        // A member whose own excerpt is lost may still have the same words in another place.
        return [...coded.values()].every(Boolean) ? all : all.filter((member) => coded.get(member) ?? true);
      };
      spreads.set(name, { excerpt, holders, coded });
    }
    return [...spreads.values()];
  }

  close(): void {
    this.stored.close();
  }

  #onPassagesOf(docket: string, comment: string, topic: string | undefined): ExcerptSummary[] {
    const group = this.#stores.groups.groupIdOf(docket, comment);
    const passages = group === undefined ? [] : this.stored.passagesHeldBy(docket, group, comment);
    return passages.flatMap((shared) => this.stored.summaries({ shared, topic }));
  }
}
