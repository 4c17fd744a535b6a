// Reads the suggestions that rules made, less those whose topic has left the outline since the last build.

import type { Anchor } from '../../../rules/topics/anchor.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import { PipelineError } from '../../errors.ts';
import {
  type StoredSuggestion,
  type SuggestionMark,
  SuggestionReader,
} from '../../stores/suggestions/read-suggestions.ts';
import { readOutline } from '../../workspace/formats/topics-file.ts';
import { Kept, MOST_TOPICS_KEPT } from '../../workspace/kept.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { Coding, ScopePart } from './coding.ts';

export interface Suggested {
  readonly codings: readonly Coding[];
  /** Returns the words of the coding at an index. The first call reads them for all the codings. */
  readonly wordsAt: (index: number) => string;
}

interface Loaded {
  readonly codings: readonly Coding[];
  words?: readonly string[];
}

const keptSuggestions = new Kept<Loaded>(MOST_TOPICS_KEPT);
const keptTopics = new Kept<string[]>(1);

/** Most strings of a long list are alike. Sharing them saves memory, and makes them quick to compare. */
function interner(): <Text extends string | null>(text: Text) => Text {
  const known = new Map<string | null, string | null>();
  return (text) => (known.get(text) ?? known.set(text, text).get(text)) as typeof text;
}

function codingsFrom(marks: Iterable<SuggestionMark>): Coding[] {
  const shared = interner();
  return Array.from(marks, ({ docket, comment, topic, position, by, score, start, end }): Coding => ({
    key: null,
    docket: shared(docket),
    comment,
    topic: shared(topic),
    position: shared(position),
    by: shared(by),
    suggested: true,
    score,
    state: 'placed',
    start,
    end,
    codedOn: null,
    shared: null,
  }));
}

export class RuleSuggestions {
  readonly #layout: Layout;
  readonly #reader: SuggestionReader;
  /** Undefined while the file has a mistake. The suggestions are then those of the last good outline. */
  readonly #outline: Outline | undefined;
  #latest: { readonly name: string; readonly suggestions: StoredSuggestion[] } | undefined;

  private constructor(layout: Layout, outline: Outline | undefined) {
    this.#layout = layout;
    this.#reader = new SuggestionReader(layout);
    this.#outline = outline;
  }

  static async open(layout: Layout): Promise<RuleSuggestions> {
    const outline = await readOutline(layout).catch((error: unknown) => {
      if (error instanceof PipelineError) return undefined;
      throw error;
    });
    return new RuleSuggestions(layout, outline);
  }

  /** Changes whenever the topic's suggestions do. */
  revisionOf(topic: string): string {
    return this.#isGone(topic) ? 'gone' : (this.#reader.revision ?? '');
  }

  topics(): string[] {
    const reader = this.#reader;
    return keptTopics.of(this.#layout, '', reader.revision ?? '', () =>
      reader.counts().map(({ topic }) => topic),
    );
  }

  /** `topic` may be left out only for a part that is one comment. */
  in({ docket, comment }: ScopePart, topic: string | undefined): Suggested {
    const scope = { dockets: docket === undefined ? undefined : [docket], comment, topic };
    const current = <Row extends SuggestionMark>(rows: Iterable<Row>): Row[] =>
      [...rows].filter((row) => !this.#isGone(row.topic));
    const load = (): Loaded => ({ codings: codingsFrom(current(this.#reader.marks(scope))) });
    const loaded =
      comment === undefined
        ? keptSuggestions.of(this.#layout, `${docket}\n${topic}`, this.revisionOf(topic!), load)
        : load();
    const readWords = (): string[] =>
      current(this.#reader.wordings(scope))
        .map(({ exact }) => exact)
        .map(interner());
    return { codings: loaded.codings, wordsAt: (index) => (loaded.words ??= readWords())[index]! };
  }

  /** Takes a coding that `in` returned. */
  anchorOf({ docket, comment, start, end }: Coding): Anchor {
    const name = `${docket}/${comment}`;
    if (this.#latest?.name !== name)
      this.#latest = { name, suggestions: this.#reader.ofComment(docket, comment) };
    return this.#latest.suggestions.find((other) => other.start === start && other.end === end)!.anchor;
  }

  close(): void {
    this.#reader.close();
  }

  #isGone(topic: string): boolean {
    return this.#outline?.byId.has(topic) === false;
  }
}
