// Asks a model about one comment, piece by piece.
// A request holds only sentences of this comment, and an answer is shared only by comments that have all of those
// sentences. So a writer who gives the model orders can change no one else's suggestions.

import type { StepContext } from '../../graph/rule.ts';
import type { InputsOf } from '../define.ts';
import { readingsOf } from '../extraction.ts';
import { indexRows } from '../index.ts';
import { commentTextOf, type PlainComment } from '../topics/comment-text.ts';
import { type Answer, checkedAnswer, placesOf } from './findings.ts';
import { cut, type Piece, sentencesToSend, sizeOf, textOf } from './pieces.ts';
import {
  type ModelClient,
  type ModelFindings,
  type ModelRuleSettings,
  nothingFits,
  SHORTEST_TO_HALVE,
} from './question.ts';

export type ModelInputs = InputsOf<'comment', 'record' | 'attachment' | 'ocr' | 'topicList'>;

/** This is stored too, so that a later build goes straight to the halves. */
interface TooLong {
  readonly tooLongFor: ModelRuleSettings['contextTokens'];
}

type Answered = readonly [Piece, Answer];

export const plainCommentOf = ({ record, attachment, ocr }: ModelInputs): PlainComment =>
  commentTextOf(indexRows(record, readingsOf(attachment, ocr)));

const halvesOf = (piece: Piece): Piece[] =>
  textOf(piece).length < SHORTEST_TO_HALVE ? [piece] : cut(piece, 0.6 * sizeOf(piece));

function gathered(comment: PlainComment, answered: readonly Answered[]): ModelFindings {
  const findings = new Map<string, ModelFindings['findings'][number]>();
  const dropped = { quotes: 0, topics: 0 };
  for (const [piece, answer] of answered) {
    dropped.quotes += answer.dropped.quotes;
    dropped.topics += answer.dropped.topics;
    for (const { topic, position, quote } of answer.findings) {
      for (const { start, end } of placesOf(comment, piece, quote)) {
        const key = `${start} ${end} ${topic}`;
        if (!findings.has(key)) findings.set(key, { topic, position, start, end });
      }
    }
  }
  return { findings: [...findings.values()], dropped };
}

export async function findingsFor(
  inputs: ModelInputs,
  { pieceSize, contextTokens }: ModelRuleSettings,
  client: ModelClient,
  { parts }: Pick<StepContext, 'parts'>,
): Promise<ModelFindings> {
  const { record, topicList: topics } = inputs;
  const comment = plainCommentOf(inputs);
  // Sorting means that moving a topic up or down the outline asks nothing again.
  const topicsKey = topics.map((topic) => JSON.stringify(topic)).sort();

  async function ask(piece: Piece): Promise<Answer | TooLong> {
    const excerpts = await client.ask({ text: textOf(piece), topics });
    if (excerpts === 'too-long') {
      if (halvesOf(piece).length > 1) return { tooLongFor: contextTokens };
      throw nothingFits();
    }
    const answer = checkedAnswer(excerpts, comment, piece, topics);
    client.noteDropped(answer.dropped);
    return answer;
  }

  async function answersTo(pieces: readonly Piece[]): Promise<Answered[]> {
    const answers = await parts({
      items: pieces,
      key: (piece) => ['piece', topicsKey, piece.map(({ key }) => key).join(' ')],
      compute: (batch) => Promise.all(batch.map(ask)),
      concurrency: client.concurrency,
      reusable: (stored) => !('tooLongFor' in stored) || stored.tooLongFor === contextTokens,
    });
    const answered: Answered[] = [];
    for (const [at, answer] of answers.entries()) {
      if ('tooLongFor' in answer) answered.push(...(await answersTo(halvesOf(pieces[at]!))));
      else answered.push([pieces[at]!, answer]);
    }
    return answered;
  }

  // The whole is stored too, because later comments may change what counts as a form letter, and so where this one is cut.
  const [findings] = await parts({
    items: [comment],
    key: ({ text, struck, flows }) => ['comment', topicsKey, text, struck, flows],
    async compute() {
      const separated = await client.separate(record, sentencesToSend(comment));
      return [gathered(comment, await answersTo(separated.flatMap((part) => cut(part, pieceSize))))];
    },
  });
  return findings!;
}
