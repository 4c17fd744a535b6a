// `pipeline topics --accuracy`

import { accuracyLines } from '../../wording/accuracy.ts';
import { flag } from '../command.ts';
import type { TopicsMode } from './mode.ts';

export const accuracyMode: TopicsMode<object> = {
  flag: flag('--accuracy', 'measure each kind of suggestion against the coding'),
  examples: [['topics --accuracy', 'precision and recall, by kind of suggestion and by topic']],
  async run({ args: targets, workspace }) {
    const accuracy = await (await workspace()).accuracy({ targets });
    return { value: accuracy, lines: () => accuracyLines(accuracy) };
  },
};
