// Says whether a person has decided on a suggestion, by coding or rejecting a passage that overlaps it under its topic.

import type { Token } from '../../../rules/document/tokens.ts';
import { occurrencesOf, wordsIn } from '../../../rules/topics/words.ts';
import type { ExcerptSummary } from '../../stores/bib/own-work/stored-excerpt.ts';
import type { Coding } from './coding.ts';
import type { HeldExcerpts, Spread } from './held-excerpts.ts';

/** Two passages of one comment that share a run of this many words and signs are taken to be in the same place. */
const TELLING_RUN = 8;

type Suggested = Pick<Coding, 'docket' | 'comment' | 'topic' | 'start' | 'end'>;

interface SharedDecision {
  readonly passage: string;
  readonly holders: () => ReadonlySet<string>;
}

const holds = (outer: readonly Token[], inner: readonly Token[]): boolean =>
  occurrencesOf(inner, outer).length > 0;

function add<Item>(lists: Map<string, Item[]>, name: string, item: Item): void {
  if (!lists.has(name)) lists.set(name, []);
  lists.get(name)!.push(item);
}

export class Decisions {
  readonly #held: HeldExcerpts;
  readonly #own = new Map<string, ExcerptSummary[]>();
  readonly #shared = new Map<string, SharedDecision[]>();
  /** For each shared passage, the suggested texts that have been compared with it. */
  readonly #compared = new Map<
    string,
    { words: Token[][]; sentences: Token[][]; known: Map<string, boolean> }
  >();

  readonly #othersUnder: (topic: string) => readonly ExcerptSummary[];
  readonly #askedFor = new Set<string>();

  /** `othersUnder` returns the excerpts that `own` lacks. It is called only for a topic that has a suggestion. */
  constructor(
    held: HeldExcerpts,
    own: readonly ExcerptSummary[],
    spreads: readonly Spread[],
    othersUnder: (topic: string) => readonly ExcerptSummary[],
  ) {
    this.#held = held;
    this.#othersUnder = othersUnder;
    this.#addOwn(own);
    const sets = new Map<readonly string[], Set<string>>();
    for (const { excerpt, holders } of spreads) {
      if (excerpt.kind === 'suggested') continue;
      let known: Set<string> | undefined;
      function holdersOnce(): Set<string> {
        const list = holders();
        if (!sets.has(list)) sets.set(list, new Set(list));
        return (known = sets.get(list)!);
      }
      add(this.#shared, `${excerpt.docket}/${excerpt.topic}`, {
        passage: excerpt.shared!,
        holders: () => known ?? holdersOnce(),
      });
    }
  }

  /**
   * A member's text is not read to place another member's excerpt in it, so there the passages' words are compared.
   * `wordsOf` returns the suggestion's, and is called only then.
   */
  cover({ docket, comment, topic, start, end }: Suggested, wordsOf: () => string): boolean {
    if (!this.#askedFor.has(topic)) this.#addOwn(this.#othersUnder(topic));
    this.#askedFor.add(topic);
    const own = start === null ? undefined : this.#own.get(`${docket}/${comment}/${topic}`);
    if (own?.some((decision) => decision.start! < end! && start! < decision.end!)) return true;
    const shared = this.#shared
      .get(`${docket}/${topic}`)
      ?.filter(
        ({ passage, holders }) => holders().has(comment) && !own?.some((other) => other.shared === passage),
      );
    if (!shared?.length) return false;
    const words = wordsOf();
    return shared.some(({ passage }) => this.#overlaps(passage, words));
  }

  #addOwn(excerpts: readonly ExcerptSummary[]): void {
    for (const excerpt of excerpts) {
      const { docket, comment, topic, kind, state } = excerpt;
      if (kind !== 'suggested' && state === 'placed')
        add(this.#own, `${docket}/${comment}/${topic}`, excerpt);
    }
  }

  #overlaps(passage: string, suggested: string): boolean {
    if (!this.#compared.has(passage)) {
      const { words, sentences } = this.#held.stored.wordingOf(passage);
      this.#compared.set(passage, {
        words: words.map(wordsIn),
        sentences: sentences.map(wordsIn),
        known: new Map(),
      });
    }
    const { words, sentences, known } = this.#compared.get(passage)!;
    if (!known.has(suggested)) {
      const own = wordsIn(suggested);
      const endsIn = (inner: readonly Token[], outer: readonly Token[]): boolean =>
        inner.length >= TELLING_RUN &&
        (holds(outer, inner.slice(0, TELLING_RUN)) || holds(outer, inner.slice(-TELLING_RUN)));
      known.set(
        suggested,
        words.some((part) => holds(part, own) || endsIn(part, own) || endsIn(own, part)) ||
          sentences.some((part) => holds(own, part)),
      );
    }
    return known.get(suggested)!;
  }
}
