// What a language model is asked, and what it answers.

import { TransientError } from '../../graph/rule.ts';
import type { CommentRecord } from '../record.ts';
import type { DescribedTopic } from '../suggest/cues.ts';
import type { Position } from '../topics/position.ts';
import type { Piece } from './pieces.ts';

/** When a piece this short is too long, the topics have filled the model's context, or the model never stops. */
export const SHORTEST_TO_HALVE = 500;

export const nothingFits = (): TransientError =>
  new TransientError(
    'even a few sentences, or the answer to them, are too long for the model.\nGive the model a larger context, or shorten the topics.',
  );

/** All that a model is told of a topic. Editing anything else in the outline asks nothing again. */
export type ModelTopic = DescribedTopic;

export interface Question {
  /** One comment, or a piece of one. A blank line parts its paragraphs. */
  readonly text: string;
  readonly topics: readonly ModelTopic[];
}

/** A passage that a model puts under a topic. */
export interface ModelExcerpt {
  readonly topic: string;
  /** `none` says that the passage takes no side. Leave it out to say nothing. */
  readonly position?: Position | null;
  /** The passage, word for word. */
  readonly quote: string;
}

/** How many of a model's excerpts were not taken. */
export interface Dropped {
  /** The text does not have the quote. */
  readonly quotes: number;
  /** The outline does not have the topic. */
  readonly topics: number;
}

export interface ModelRuleSettings {
  /** Identifies the model and every option that affects its answers, but not the host that runs it. */
  readonly model: string;
  /** In characters. */
  readonly pieceSize: number;
  /** A piece that was too long is tried whole again only when this changes. */
  readonly contextTokens: number | null;
}

/** The `model` rule's value. It holds offsets in the comment's plain text, and no words. */
export interface ModelFindings {
  readonly findings: readonly {
    readonly topic: string;
    readonly position: Position | null;
    readonly start: number;
    readonly end: number;
  }[];
  readonly dropped: Dropped;
}

/** Sends questions to the model. */
export interface ModelClient {
  /** How many questions it takes to keep every host busy. */
  readonly concurrency: number;
  /** Parts what a comment shares with a form letter from what is its writer's own. No request holds both. */
  separate(comment: Pick<CommentRecord, 'docket' | 'id'>, sentences: Piece): Piece[] | Promise<Piece[]>;
  /** Returns the model's excerpts, unchecked. Rejects with a TransientError. */
  ask(question: Question): Promise<readonly unknown[] | 'too-long'>;
  /** Called once for each new answer. */
  noteDropped(dropped: Dropped): void;
}
