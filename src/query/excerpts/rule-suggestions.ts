// Reads the suggestions that rules made, less those whose topic has left the outline since the last build.

import { SUGGESTED_BY } from '../../../rules/suggest/suggestion.ts';
import type { Anchor } from '../../../rules/topics/anchor.ts';
import type { Outline } from '../../../rules/topics/topic.ts';
import { PipelineError } from '../../errors.ts';
import { type StoredSuggestion, SuggestionReader } from '../../stores/suggestions/read-suggestions.ts';
import { readOutline } from '../../workspace/formats/topics-file.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { Coding, CodingScope, ScopePart } from './coding.ts';

export class RuleSuggestions {
  readonly #reader: SuggestionReader;
  /** Undefined while the file has a mistake. The suggestions are then those of the last good outline. */
  readonly #outline: Outline | undefined;
  #latest: { readonly name: string; readonly suggestions: StoredSuggestion[] } | undefined;

  private constructor(layout: Layout, outline: Outline | undefined) {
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

  codingsIn({ docket, comment }: ScopePart, scope: CodingScope): Coding[] {
    const suggester = SUGGESTED_BY.find((name) => name === scope.by);
    if (scope.by !== suggester) return [];
    const dockets = docket === undefined ? undefined : [docket];
    const codings: Coding[] = [];
    for (const mark of this.#reader.marks({ dockets, comment, topic: scope.topic, by: suggester })) {
      const { topic, position, by, score, start, end } = mark;
      if (this.#outline?.byId.has(topic) === false) continue;
      codings.push({
        key: null,
        docket: mark.docket,
        comment: mark.comment,
        topic,
        position,
        by,
        suggested: true,
        score,
        state: 'placed',
        start,
        end,
        codedOn: null,
        shared: null,
      });
    }
    return codings;
  }

  /** Takes one of `codingsIn`. */
  anchorOf({ docket, comment, start, end }: Coding): Anchor {
    const name = `${docket}/${comment}`;
    if (this.#latest?.name !== name)
      this.#latest = { name, suggestions: this.#reader.ofComment(docket, comment) };
    return this.#latest.suggestions.find((other) => other.start === start && other.end === end)!.anchor;
  }

  close(): void {
    this.#reader.close();
  }
}
