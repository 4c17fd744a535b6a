// Says whether a person has decided on a suggestion, by coding or rejecting a passage that overlaps it under its topic.

import type { Token } from '../../../rules/document/tokens.ts';
import { occurrencesOf, wordsIn } from '../../../rules/topics/words.ts';
import type { ExcerptSummary, Wording } from '../../stores/bib/own-work/stored-excerpt.ts';
import { Kept } from '../../workspace/kept.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { Coding } from './coding.ts';
import type { HeldExcerpts, Spread } from './held-excerpts.ts';

/** Two passages of one comment that share a run of this many words and signs are taken to be in the same place. */
const TELLING_RUN = 8;

const MOST_PASSAGES_KEPT = 10_000;

/** A passage that someone decided on in a form letter. */
interface SharedDecision extends Pick<ExcerptSummary, 'docket' | 'topic'> {
  readonly passage: string;
  readonly overlaps: (suggested: string) => boolean;
}

const holds = (outer: readonly Token[], inner: readonly Token[]): boolean =>
  occurrencesOf(inner, outer).length > 0;

function add<Name, Item>(lists: Map<Name, Item[]>, name: Name, item: Item): void {
  if (!lists.get(name)?.push(item)) lists.set(name, [item]);
}

const endsIn = (inner: readonly Token[], outer: readonly Token[]): boolean =>
  inner.length >= TELLING_RUN &&
  (holds(outer, inner.slice(0, TELLING_RUN)) || holds(outer, inner.slice(-TELLING_RUN)));

/** Most copies of a letter have the same suggested text, so each text is compared once. */
function overlapTestOf(wording: Wording): SharedDecision['overlaps'] {
  const [words, sentences] = [wording.words.map(wordsIn), wording.sentences.map(wordsIn)];
  const known = new Map<string, boolean>();
  function compare(suggested: string): boolean {
    const own = wordsIn(suggested);
    const overlaps =
      words.some((part) => holds(part, own) || endsIn(part, own) || endsIn(own, part)) ||
      sentences.some((part) => holds(own, part));
    known.set(suggested, overlaps);
    return overlaps;
  }
  return (suggested) => known.get(suggested) ?? compare(suggested);
}

const keptTests = new Kept<SharedDecision['overlaps']>(MOST_PASSAGES_KEPT);
const setsOfHolders = new WeakMap<readonly string[], ReadonlySet<string>>();

/** A shorter list of holders is filed under each of its members. A longer one is searched. */
const FEW_HOLDERS = 100;

export class Decisions {
  /** These two are by comment. */
  readonly #own = new Map<string, ExcerptSummary[]>();
  readonly #heldByFew = new Map<string, SharedDecision[]>();
  readonly #heldByMany: (readonly [holders: ReadonlySet<string>, decisions: SharedDecision[]])[] = [];

  constructor(
    layout: Layout,
    held: HeldExcerpts,
    own: readonly ExcerptSummary[],
    spreads: readonly Spread[],
  ) {
    for (const excerpt of own)
      if (excerpt.kind !== 'suggested' && excerpt.state === 'placed')
        add(this.#own, excerpt.comment, excerpt);
    const byHolders = new Map<readonly string[], SharedDecision[]>();
    for (const { excerpt, holders } of spreads) {
      const { docket, topic, kind, shared } = excerpt;
      if (kind === 'suggested') continue;
      let test: SharedDecision['overlaps'] | undefined;
      const makeTest = (): SharedDecision['overlaps'] => overlapTestOf(held.stored.wordingOf(shared!));
      const overlaps = (words: string): boolean =>
        (test ??= keptTests.of(layout, shared!, held.stamp, makeTest))(words);
      const decision = { docket, topic, passage: shared!, overlaps };
      if (holders.length > FEW_HOLDERS) add(byHolders, holders, decision);
      else for (const holder of holders) add(this.#heldByFew, holder, decision);
    }
    for (const [holders, decisions] of byHolders) {
      if (!setsOfHolders.has(holders)) setsOfHolders.set(holders, new Set(holders));
      this.#heldByMany.push([setsOfHolders.get(holders)!, decisions]);
    }
  }

  /**
   * A member's text is not read to place another member's excerpt in it, so there the passages' words are compared.
   * `wordsOf` returns the suggestion's, and is called only then.
   */
  cover(suggestion: Coding, wordsOf: (suggestion: Coding) => string): boolean {
    const { docket, comment, topic, start, end } = suggestion;
    const isAlike = (other: Pick<Coding, 'docket' | 'topic'>): boolean =>
      other.topic === topic && other.docket === docket;
    const own = start === null ? undefined : this.#own.get(comment)?.filter(isAlike);
    if (own?.some((decision) => decision.start! < end! && start! < decision.end!)) return true;
    const covers = (decision: SharedDecision): boolean =>
      isAlike(decision) &&
      !own?.some(({ shared }) => shared === decision.passage) &&
      decision.overlaps(wordsOf(suggestion));
    return (
      this.#heldByMany.some(([holders, decisions]) => holders.has(comment) && decisions.some(covers)) ||
      (this.#heldByFew.get(comment)?.some(covers) ?? false)
    );
  }
}
