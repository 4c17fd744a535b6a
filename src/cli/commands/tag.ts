// `pipeline tag`

import type { TagResult } from '../../stores/tagging.ts';
import { type CommandSpec, flag } from '../command.ts';
import { oneLine } from '../text.ts';

function describeTagging({ id, added, removed, tags }: TagResult, dryRun: boolean): string[] {
  const change =
    added.length > 0
      ? `${dryRun ? 'would add' : 'added'} ${added.join(', ')}`
      : `${dryRun ? 'would remove' : 'removed'} ${removed.join(', ')}`;
  return [
    oneLine(`${id}: ${added.length + removed.length > 0 ? change : 'no change'}`),
    oneLine(`Tags: ${tags.join(', ')}`),
  ];
}

export const tagCommand: CommandSpec<{ remove?: boolean; dryRun?: boolean }> = {
  usage: 'tag <comment> <tag...>',
  summary: 'Add your own tags to a comment. They survive every rebuild.',
  options: [flag('--remove', 'remove the tags instead'), flag('--dry-run', 'say what would change')],
  examples: [
    ['tag CMS-2026-2377-0042 topic:telehealth key-letter', 'add two tags'],
    ['tag CMS-2026-2377-0042 key-letter --remove', 'take one off'],
    ['search --tag topic:telehealth', 'find them again'],
  ],
  async run({ args: [id, ...tags], flags, workspace, terminal }) {
    const result = await (
      await workspace()
    ).tag(id!, tags, { ...flags, onEvent: ({ message }) => terminal.notice(message) });
    return {
      value: result,
      lines: () => describeTagging(result, flags.dryRun === true),
      isSummary: !flags.dryRun,
    };
  },
};
