// `pipeline topics --learn`

import type { LearnResult } from '../../../../actions/learning/learn.ts';
import { counted } from '../../../../figures.ts';
import { table } from '../../output/table.ts';
import { estimateText } from '../../wording/accuracy.ts';
import { flag } from '../command.ts';
import type { TopicsMode } from './mode.ts';

function linesOf(result: LearnResult): string[] {
  const {
    changed,
    comments,
    heldOut,
    examples,
    counterexamples,
    topics,
    positions,
    dockets,
    crossValidation,
  } = result;
  const rows = topics
    .filter((topic) => topic.examples > 0)
    .map((topic) => [
      topic.topic,
      topic.examples,
      topic.counterexamples,
      topic.learned ? 'yes' : 'no: it takes 3 of each',
    ]);
  const learned = topics.filter((topic) => topic.learned).length;
  return [
    ...table(['topic', 'examples', 'counterexamples', 'learned'], rows),
    '',
    `Learned ${learned} of ${counted(topics.length, 'topic')} from ${counted(examples, 'coded passage')} and ${counted(counterexamples, 'other passage')}, in ${counted(comments, 'comment')}.`,
    ...(heldOut > 0 ? [`Held out, for the blind sample: ${counted(heldOut, 'comment')}.`] : []),
    positions.length > 0
      ? `Positions: ${positions.join(', ')}.`
      : 'No positions were learned: it takes two positions, with 5 excerpts each.',
    `Dockets on the subject: ${dockets.join(', ')}.`,
    `In cross-validation, precision is ${estimateText(crossValidation.precision)} and recall is ${estimateText(crossValidation.recall)}.`,
    changed ? 'To get the suggestions: pipeline build' : 'That is what had been learned before.',
  ];
}

export const learnMode: TopicsMode<object> = {
  flag: flag('--learn', 'learn from the coding, so that a build suggests more like it'),
  examples: [['topics --learn', 'learn from the confirmed and rejected excerpts']],
  async run({ args: targets, workspace, terminal }) {
    const onEvent = ({ message }: { message: string }): void => terminal.notice(message);
    const result = await (await workspace()).learn({ targets, onEvent });
    return { value: result, lines: () => linesOf(result), isSummary: true };
  },
};
