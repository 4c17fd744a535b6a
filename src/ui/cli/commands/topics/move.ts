// `pipeline topics --move`.

import type { CoderOptions } from '../../../../actions/code.ts';
import { usageError } from '../../../../errors.ts';
import { counted } from '../../../../figures.ts';
import { oneLine } from '../../../../safe-text.ts';
import { flag } from '../command.ts';
import type { TopicsMode } from './mode.ts';

export const move: TopicsMode<CoderOptions> = {
  flag: flag('--move', "move a topic's excerpts to another: give the old id, and then the new"),
  options: [
    flag(
      '--as <person>',
      "with --move: who is moving them (default: PIPELINE_USER, or the system's user name)",
    ),
    flag('--dry-run', 'show what would change, and change nothing'),
  ],
  examples: [['topics --move fees late-fees', 'after renaming a topic']],
  async run({ args, flags: { as, dryRun }, workspace, terminal }) {
    if (args.length !== 2)
      throw usageError('--move takes two topics.', 'Run: pipeline topics --move <old> <new>');
    const onEvent: CoderOptions['onEvent'] = ({ message }) => terminal.notice(message);
    const result = await (await workspace()).moveExcerpts(args[0]!, args[1]!, { as, dryRun, onEvent });
    const { moved, from, to } = result;
    return {
      value: result,
      lines: () => [
        oneLine(`${dryRun ? 'Would move' : 'Moved'} ${counted(moved, 'excerpt')} from ${from} to ${to}.`),
      ],
      isSummary: !dryRun,
    };
  },
};
