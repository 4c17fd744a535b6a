// `pipeline topics`, which counts unless a flag picks one of the modes in `mode-list.ts`.

import type { Option } from 'commander';
import { usageError } from '../../../../errors.ts';
import type { CommandSpec } from '../command.ts';
import { counting } from './counting.ts';
import { TOPICS_MODES } from './mode-list.ts';

const ALL_OPTIONS = [
  ...(counting.options ?? []),
  ...TOPICS_MODES.flatMap(({ flag, options = [] }) => [flag, ...options]),
].filter((option, at, all) => all.findIndex(({ long }) => long === option.long) === at);

const takes = (options: readonly Option[] | undefined, { long }: Option): boolean =>
  options?.some((option) => option.long === long) ?? false;

export const topicsCommand: CommandSpec<Readonly<Record<string, unknown>>> = {
  usage: 'topics [target...]',
  summary: 'Count who raised each topic of the outline. The outline is topics.yaml.',
  options: ALL_OPTIONS,
  examples: [counting, ...TOPICS_MODES].flatMap(({ examples }) => examples),
  run(invocation) {
    const isGiven = (option: Option): boolean => invocation.flags[option.attributeName()] !== undefined;
    const [mode, other] = TOPICS_MODES.filter(({ flag }) => isGiven(flag));
    if (mode && other)
      throw usageError(`${mode.flag.long} cannot go with ${other.flag.long}.`, 'Run one after the other.');
    const { options, run } = mode ?? counting;
    const stray = ALL_OPTIONS.find(
      (option) => isGiven(option) && option !== mode?.flag && !takes(options, option),
    );
    if (!stray) return run(invocation as never);
    if (mode) throw usageError(`${stray.long} cannot go with ${mode.flag.long}.`, 'Leave it out.');
    const wanted = TOPICS_MODES.filter((one) => takes(one.options, stray)).map(({ flag }) => flag.long);
    throw usageError(`${stray.long} needs ${wanted.join(' or ')}.`, 'Add that, or leave it out.');
  },
};
