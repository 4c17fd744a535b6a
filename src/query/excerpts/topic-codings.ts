// Works out what stands under one topic, or on one comment. A topic's codings are kept until that topic changes,
// so a count that follows an edit reads only the topic that was edited.

import type { ExcerptSummary } from '../../stores/bib/own-work/stored-excerpt.ts';
import { Kept, MOST_TOPICS_KEPT } from '../../workspace/kept.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { type Coding, type CodingSet, inReadingOrder, type ScopePart } from './coding.ts';
import { Decisions } from './decided.ts';
import type { HeldExcerpts, Spread } from './held-excerpts.ts';
import type { RuleSuggestions } from './rule-suggestions.ts';

/** Either people's excerpts, or the suggestions that nobody has decided on. */
export interface Codings {
  /** On the comments where they were made. */
  readonly own: readonly Coding[];
  /** Returns one for each other member of a form letter that holds such a passage. */
  readonly ofMembers: () => readonly Coding[];
  /** What counts of both. */
  readonly sets: readonly CodingSet[];
}

interface Stored extends Codings {
  /** Rejections and assistants' suggestions are among these. */
  readonly excerpts: readonly ExcerptSummary[];
  readonly spreads: readonly Spread[];
}

function codingOf(excerpt: ExcerptSummary): Coding {
  const { key, docket, comment, topic, kind, position, by, state, start, end, shared } = excerpt;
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
  return holders.filter((comment) => !coded.has(comment)).map((comment) => ({ ...held, comment }));
}

/** A topic has few sets, so searching them is quicker than naming the set of each coding. */
function setsOf(codings: readonly Coding[]): CodingSet[] {
  const sets: (CodingSet & { readonly comments: string[] })[] = [];
  for (const { docket, comment, topic, position, by, suggested, state } of codings) {
    if (state !== 'placed') continue;
    const set = sets.findLast(
      (one) => one.position === position && one.by === by && one.docket === docket && one.topic === topic,
    );
    if (!set) sets.push({ docket, topic, position, by, suggested, comments: [comment] });
    else if (set.comments.at(-1) !== comment) set.comments.push(comment);
  }
  return sets;
}

function readStored(held: HeldExcerpts, part: ScopePart, topic: string | undefined): Stored {
  const excerpts = held.stored.summaries({ ...part, topic });
  const spreads = held.spreadIn(part, topic, excerpts);
  const own = excerpts
    .filter(({ kind }) => kind === 'coded')
    .map(codingOf)
    .sort(inReadingOrder);
  const coded = spreads.filter(({ excerpt }) => excerpt.kind === 'coded');
  const shared = coded.map(({ excerpt, holders }) => ({ ...codingOf(excerpt), comments: holders }));
  return {
    excerpts,
    spreads,
    own,
    ofMembers: () => coded.flatMap(membersOf),
    sets: [...setsOf(own), ...shared],
  };
}

const keptStored = new Kept<Stored>(MOST_TOPICS_KEPT);
const keptOpen = new Kept<Codings>(MOST_TOPICS_KEPT);

/** `topic` may be left out only for a part that is one comment. */
export class TopicCodings {
  readonly #layout: Layout;
  readonly #held: HeldExcerpts;
  readonly #suggestions: RuleSuggestions;

  constructor(layout: Layout, held: HeldExcerpts, suggestions: RuleSuggestions) {
    this.#layout = layout;
    this.#held = held;
    this.#suggestions = suggestions;
  }

  confirmed(part: ScopePart, topic: string | undefined): Stored {
    const read = (): Stored => readStored(this.#held, part, topic);
    if (part.comment !== undefined) return read();
    return keptStored.of(this.#layout, `${part.docket}\n${topic}`, this.#held.revisionOf(topic!), read);
  }

  suggested(part: ScopePart, topic: string | undefined): Codings {
    const read = (): Codings => this.#undecided(part, topic);
    if (part.comment !== undefined) return read();
    const revision = `${this.#held.revisionOf(topic!)} ${this.#suggestions.revisionOf(topic!)}`;
    return keptOpen.of(this.#layout, `${part.docket}\n${topic}`, revision, read);
  }

  #undecided(part: ScopePart, topic: string | undefined): Codings {
    const { excerpts, spreads } = this.confirmed(part, topic);
    const decisions = new Decisions(this.#layout, this.#held, excerpts, spreads);
    const wordsOfStored = ({ shared }: Coding): string =>
      this.#held.stored.wordingOf(shared ?? '').words.join('\n');
    const isOpen = (coding: Coding): boolean => !decisions.cover(coding, wordsOfStored);
    const members = spreads
      .filter(({ excerpt }) => excerpt.kind === 'suggested')
      .flatMap(membersOf)
      .filter(isOpen);
    const assistants = excerpts
      .filter(({ kind }) => kind === 'suggested')
      .map(codingOf)
      .filter(isOpen);
    const { codings, wordsAt } = this.#suggestions.in(part, topic);
    const own = assistants.concat(
      codings.filter((coding, at) => !decisions.cover(coding, () => wordsAt(at))),
    );
    return codingsOf(own, members);
  }
}

/** It stands apart so that what is kept holds on to no reader. */
const codingsOf = (own: Coding[], members: readonly Coding[]): Codings => ({
  own,
  ofMembers: () => members,
  sets: [...setsOf(own), ...setsOf(members)],
});
