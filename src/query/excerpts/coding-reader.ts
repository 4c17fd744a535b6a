// Lists who put which comments under which topics. It reads no comment's text, so it suits counts and filters.

import type { StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { HeldComment } from '../../workspace/targets/targets.ts';
import { blindTestOf } from './blind.ts';
import {
  type Coding,
  type CodingScope,
  type CodingSet,
  inReadingOrder,
  isWanted,
  partsOf,
  type ScopePart,
} from './coding.ts';
import { HeldExcerpts } from './held-excerpts.ts';
import { RuleSuggestions } from './rule-suggestions.ts';
import type { TextStores } from './stores.ts';
import { type Codings, TopicCodings } from './topic-codings.ts';

/** Reads one state of the stores. Close it when done. */
export class CodingReader {
  readonly held: HeldExcerpts;
  readonly suggestions: RuleSuggestions;
  readonly #stores: TextStores;
  readonly #codings: TopicCodings;

  private constructor(stores: TextStores, held: HeldExcerpts, suggestions: RuleSuggestions) {
    this.#stores = stores;
    this.held = held;
    this.suggestions = suggestions;
    this.#codings = new TopicCodings(stores.layout, held, suggestions);
  }

  /** A reader that is opened for `only` one comment must be asked about no other. */
  static async open(stores: TextStores, only?: HeldComment): Promise<CodingReader> {
    const held = await HeldExcerpts.open(stores, only);
    try {
      return new CodingReader(stores, held, await RuleSuggestions.open(stores.layout));
    } catch (error) {
      held.close();
      throw error;
    }
  }

  /**
   * Returns the codings in reading order. Lost and withdrawn excerpts are among them.
   * Rejections are not, and neither are the suggestions that the blind sample hides.
   */
  list(scope: CodingScope = {}): Coding[] {
    const isBlind = scope.suggested === 'exclude' ? undefined : blindTestOf(this.#stores);
    const listed: Coding[] = [];
    for (const part of partsOf(scope)) {
      const hasMembers = scope.members ?? part.comment !== undefined;
      for (const { own, ofMembers } of this.#find(scope, part)) {
        for (const coding of hasMembers ? own.concat(ofMembers()) : own) {
          const { state, suggested, docket, comment } = coding;
          if ((scope.state ?? state) !== state || !isWanted(scope, coding)) continue;
          if (!suggested || !isBlind!(docket, comment)) listed.push(coding);
        }
      }
    }
    return listed.sort(inReadingOrder);
  }

  /** Returns what counts: placed excerpts, with every member that holds their passages, and open suggestions. */
  sets(scope: Omit<CodingScope, 'members' | 'state'> = {}): CodingSet[] {
    return partsOf(scope)
      .flatMap((part) => this.#find(scope, part))
      .flatMap(({ sets }) => sets.filter((set) => isWanted(scope, set)));
  }

  /** Returns what people coded or rejected, with its words, on the comments where they did so. */
  decisions(scope: Pick<CodingScope, 'selection' | 'topic' | 'by'> = {}): StoredExcerpt[] {
    return partsOf(scope)
      .flatMap((part) => this.held.stored.excerpts({ ...part, topic: scope.topic, by: scope.by }))
      .filter(({ kind }) => kind !== 'suggested')
      .sort(inReadingOrder);
  }

  close(): void {
    this.held.close();
    this.suggestions.close();
  }

  #find({ topic, suggested }: CodingScope, part: ScopePart): Codings[] {
    const isOne = (topic ?? part.comment) !== undefined;
    const topics = isOne
      ? [topic]
      : [...new Set([...this.held.stored.topics(), ...this.suggestions.topics()])];
    return topics.flatMap((one) => [
      ...(suggested === 'only' ? [] : [this.#codings.confirmed(part, one)]),
      ...(suggested === 'exclude' ? [] : [this.#codings.suggested(part, one)]),
    ]);
  }
}

export async function withCodings<T>(
  stores: TextStores,
  work: (reader: CodingReader) => T | Promise<T>,
  only?: HeldComment,
): Promise<T> {
  const reader = await CodingReader.open(stores, only);
  try {
    return await work(reader);
  } finally {
    reader.close();
  }
}
