// The outline: the user's topics, as a tree and as a list in reading order.

import type { Json } from '../../graph/rule.ts';

export interface Topic {
  readonly id: string;
  readonly title: string;
  /** What belongs under the topic, for people and for a model. */
  readonly description?: string;
  /** The only dockets that the topic and its subtopics apply to. Left out for every docket. */
  readonly dockets?: readonly string[];
  /** Each paragraph that matches is suggested. */
  readonly query?: string;
  /** The agency's answer, or the firm's view, for the report. */
  readonly response?: string;
  /** The part of a notice that the topic stands for. */
  readonly notice?: Readonly<Record<string, Json>>;
  readonly topics: readonly Topic[];
}

export interface ListedTopic extends Topic {
  /** The parent's id. Null at the top. */
  readonly parent: string | null;
  /** 0 at the top. */
  readonly depth: number;
}

const listed = (topics: readonly Topic[], parent: string | null, depth: number): ListedTopic[] =>
  topics.flatMap((topic) => [{ ...topic, parent, depth }, ...listed(topic.topics, topic.id, depth + 1)]);

const applyingTo = (topics: readonly Topic[], docket: string): Topic[] =>
  topics
    .filter(({ dockets }) => dockets?.some((id) => id.toUpperCase() === docket.toUpperCase()) ?? true)
    .map((topic) => ({ ...topic, topics: applyingTo(topic.topics, docket) }));

export class Outline {
  /** The topics at the top, each with its subtopics. */
  readonly topics: readonly Topic[];
  /** Every topic in the file's order, each before its subtopics. */
  readonly list: readonly ListedTopic[];
  readonly byId: ReadonlyMap<string, ListedTopic>;
  /** Sentences on what in the file is valid, but looks like a mistake. */
  readonly warnings: readonly string[];
  /** A sheet of coding asks for each of its rows. */
  readonly #byDocket = new Map<string, Outline>();

  constructor(topics: readonly Topic[] = [], warnings: readonly string[] = []) {
    this.topics = topics;
    this.list = listed(topics, null, 0);
    this.byId = new Map(this.list.map((topic) => [topic.id, topic]));
    this.warnings = warnings;
  }

  /** Returns the part of the outline that applies to a docket. */
  forDocket(docket: string): Outline {
    if (!this.#byDocket.has(docket)) this.#byDocket.set(docket, new Outline(applyingTo(this.topics, docket)));
    return this.#byDocket.get(docket)!;
  }
}
