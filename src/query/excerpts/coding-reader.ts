// Lists who put which comments under which topics. It reads no comment's text, so it suits counts and filters.

import type { ExcerptSummary, StoredExcerpt } from '../../stores/bib/own-work/stored-excerpt.ts';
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
import { Decisions } from './decided.ts';
import { HeldExcerpts, type Spread } from './held-excerpts.ts';
import { RuleSuggestions } from './rule-suggestions.ts';
import type { TextStores } from './stores.ts';

interface Found {
  readonly codings: Coding[];
  /** People's excerpts that count for other members too. */
  readonly spreads: Spread[];
}

function codingOf({
  key,
  docket,
  comment,
  topic,
  kind,
  position,
  by,
  state,
  start,
  end,
  shared,
}: ExcerptSummary): Coding {
  const suggested = kind === 'suggested';
  return {
    key,
    docket,
    comment,
    topic,
    position,
    by,
    suggested,
    score: null,
    state,
    start,
    end,
    codedOn: null,
    shared,
  };
}

function membersOf({ excerpt, holders, coded }: Spread): Coding[] {
  const held = {
    ...codingOf(excerpt),
    state: 'placed',
    start: null,
    end: null,
    codedOn: excerpt.comment,
  } as const;
  return holders()
    .filter((comment) => !coded.has(comment))
    .map((comment) => ({ ...held, comment }));
}

/** Reads one state of the stores. Close it when done. */
export class CodingReader {
  readonly held: HeldExcerpts;
  readonly suggestions: RuleSuggestions;
  readonly #stores: TextStores;

  private constructor(stores: TextStores, held: HeldExcerpts, suggestions: RuleSuggestions) {
    this.#stores = stores;
    this.held = held;
    this.suggestions = suggestions;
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
    const isBlind = blindTestOf(this.#stores);
    return partsOf(scope)
      .flatMap((part) => {
        const hasMembers = scope.members ?? part.comment !== undefined;
        const { codings, spreads } = this.#find(scope, part, hasMembers);
        return hasMembers ? codings.concat(spreads.flatMap(membersOf)) : codings;
      })
      .filter(({ state }) => (scope.state ?? state) === state)
      .filter(({ suggested, docket, comment }) => !suggested || !isBlind(docket, comment))
      .sort(inReadingOrder);
  }

  /** Returns what counts: placed excerpts, with every member that holds their passages, and open suggestions. */
  sets(scope: Omit<CodingScope, 'members' | 'state'> = {}): CodingSet[] {
    const sets = new Map<string, CodingSet & { readonly comments: string[] }>();
    const ready: CodingSet[] = [];
    for (const part of partsOf(scope)) {
      const { codings, spreads } = this.#find(scope, part, true, { withPlain: false });
      for (const plain of this.held.stored.plainSets({ ...part, topic: scope.topic })) {
        const set = { ...plain, suggested: false };
        if (isWanted(scope, set)) ready.push(set);
      }
      for (const { docket, comment, topic, position, by, suggested, state } of codings) {
        if (state !== 'placed') continue;
        const name = `${docket}\n${topic}\n${position}\n${by}\n${suggested}`;
        if (!sets.has(name)) sets.set(name, { docket, topic, position, by, suggested, comments: [] });
        sets.get(name)!.comments.push(comment);
      }
      for (const { excerpt, holders } of spreads) {
        const { docket, topic, position, by } = excerpt;
        ready.push({ docket, topic, position, by, suggested: false, comments: holders() });
      }
    }
    return [
      ...Array.from(sets.values(), (set) => ({ ...set, comments: [...new Set(set.comments)] })),
      ...ready,
    ];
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

  #find(scope: CodingScope, part: ScopePart, hasMembers: boolean, { withPlain = true } = {}): Found {
    const { held } = this;
    const own = held.stored.summaries({
      ...part,
      topic: scope.topic,
      isPlain: withPlain ? undefined : false,
    });
    const wantsSuggestions = scope.suggested !== 'exclude';
    const spreads = hasMembers || wantsSuggestions ? held.spreadIn(part, scope.topic, own) : [];
    const isKept = (excerpt: ExcerptSummary): boolean =>
      excerpt.kind !== 'rejected' && isWanted(scope, codingOf(excerpt));
    const kept = spreads.filter(({ excerpt }) => isKept(excerpt));
    const codings = own.filter(isKept).map(codingOf);
    const found = {
      codings: codings.filter(({ suggested }) => !suggested),
      spreads: kept.filter(({ excerpt }) => excerpt.kind === 'coded'),
    };
    if (!wantsSuggestions) return found;

    const decisions = new Decisions(held, own, spreads, (topic) =>
      withPlain ? [] : held.stored.summaries({ ...part, topic, isPlain: true }),
    );
    const assistants = [
      ...codings.filter(({ suggested }) => suggested),
      ...(hasMembers ? kept.filter(({ excerpt }) => excerpt.kind === 'suggested').flatMap(membersOf) : []),
    ];
    for (const coding of assistants) {
      const wordsOf = (): string => held.stored.wordingOf(coding.shared ?? '').words.join('\n');
      if (!decisions.cover(coding, wordsOf)) found.codings.push(coding);
    }
    for (const coding of this.suggestions.codingsIn(part, scope)) {
      const wordsOf = (): string => this.suggestions.anchorOf(coding).exact;
      if (isWanted(scope, coding) && !decisions.cover(coding, wordsOf)) found.codings.push(coding);
    }
    return found;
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
