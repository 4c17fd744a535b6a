// Reads the excerpts of bib.sqlite as they lie on the stores' present text, with the members that hold each passage.

import { ExcerptSnapshot } from '../../stores/bib/excerpts/excerpt-snapshot.ts';
import type { ExcerptSummary } from '../../stores/bib/own-work/stored-excerpt.ts';
import { Kept } from '../../workspace/kept.ts';
import type { HeldComment } from '../../workspace/targets/targets.ts';
import type { ScopePart } from './coding.ts';
import { Placer } from './placer.ts';
import { stampOf, type TextStores } from './stores.ts';

/** An excerpt that counts for members of a form letter other than the one on which it was coded. */
export interface Spread {
  readonly excerpt: ExcerptSummary;
  /** The members that it counts for. */
  readonly holders: readonly string[];
  /** The members that have an excerpt of their own like this one, and whether that one is placed. */
  readonly coded: ReadonlyMap<string, boolean>;
}

/** Most passages of a letter have the same members, so each list is also kept under its own JSON. */
const keptHolders = new Kept<Record<'byPassage' | 'byJson', Map<string, readonly string[]>>>(1);

export class HeldExcerpts {
  readonly stored: ExcerptSnapshot;
  /** That of the stores. */
  readonly stamp: string;
  readonly #stores: TextStores;

  private constructor(stores: TextStores, stamp: string, stored: ExcerptSnapshot) {
    this.#stores = stores;
    this.stamp = stamp;
    this.stored = stored;
  }

  /**
   * If the stores have changed since a build last placed the excerpts, they are placed again in memory.
   * A caller that will ask about `only` one comment can say so, which spares most of that work.
   */
  static async open(stores: TextStores, only?: HeldComment): Promise<HeldExcerpts> {
    const stored = new ExcerptSnapshot(stores.layout);
    try {
      const stamp = await stampOf(stores);
      if ((stored.placing()?.stamp ?? stamp) !== stamp)
        stored.overlay(await new Placer(stores, stamp, stored).refresh(only));
      return new HeldExcerpts(stores, stamp, stored);
    } catch (error) {
      stored.close();
      throw error;
    }
  }

  /** Changes whenever the topic's excerpts do, or their places, or the members that hold them. */
  revisionOf(topic: string): string {
    return `${this.stamp} ${this.stored.revisionOf(topic)}`;
  }

  /** Returns every member that holds a shared passage. */
  holdersOf(shared: string): readonly string[] {
    const { byPassage, byJson } = keptHolders.of(this.#stores.layout, '', this.stamp, () => ({
      byPassage: new Map(),
      byJson: new Map(),
    }));
    if (!byPassage.has(shared)) {
      const json = this.stored.holdersJson(shared);
      if (!byJson.has(json)) byJson.set(json, JSON.parse(json) as string[]);
      byPassage.set(shared, byJson.get(json)!);
    }
    return byPassage.get(shared)!;
  }

  /** `own` are the part's own excerpts under the topic. Excerpts that say the same of one passage are spread once. */
  spreadIn(
    { docket, comment }: ScopePart,
    topic: string | undefined,
    own: readonly ExcerptSummary[],
  ): Spread[] {
    const spreads = new Map<string, { excerpt: ExcerptSummary; coded: Map<string, boolean> }>();
    for (const excerpt of comment === undefined ? own : this.#onPassagesOf(docket!, comment, topic)) {
      const { shared, kind, position, by, state } = excerpt;
      if (shared === null) continue;
      const name = JSON.stringify([shared, excerpt.topic, kind, position, by]);
      const coded = spreads.get(name)?.coded ?? new Map<string, boolean>();
      coded.set(excerpt.comment, coded.get(excerpt.comment) || state === 'placed');
      if (!spreads.has(name)) spreads.set(name, { excerpt, coded });
    }
    return Array.from(spreads.values(), ({ excerpt, coded }) => {
      const all = comment === undefined ? this.holdersOf(excerpt.shared!) : [comment];
      // A member whose own excerpt is lost may still have the same words in another place.
      const holders = [...coded.values()].every(Boolean) ? all : all.filter((one) => coded.get(one) ?? true);
      return { excerpt, holders, coded };
    });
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
