// `pipeline topics --from-notice`.

import type { Topic } from '../../../../../rules/topics/topic.ts';
import type {
  FromNoticeOptions,
  FromNoticeResult,
  OutlinedNotice,
} from '../../../../actions/topics-from-notice.ts';
import { counted } from '../../../../figures.ts';
import { oneLine } from '../../../../safe-text.ts';
import type { Line } from '../../output/terminal.ts';
import { flag } from '../command.ts';
import type { TopicsMode } from './mode.ts';

const treeOf = (topics: readonly Topic[], indent = '  '): Line[] =>
  topics.flatMap(({ id, title, topics: inner }): Line[] => [
    [`${indent}${oneLine(title)}  `, { text: id, style: 'dim' }],
    ...treeOf(inner, `${indent}  `),
  ]);

function outcomeOf({ sections, questions, added, leftOut }: OutlinedNotice, dryRun: boolean): string {
  if (sections + questions === 0) return 'No section or question was found in it.';
  if (added.length > 0)
    return `${dryRun ? 'Would add' : 'Added'} ${counted(treeOf(added).length, 'topic')} to topics.yaml.`;
  const rest = leftOut > 0 ? `, less ${counted(leftOut, 'part')} that --restore would add again` : '';
  return `It is in the outline already${rest}.`;
}

const describeResult = ({ notices, withoutNotice, dryRun }: FromNoticeResult): Line[] => [
  ...notices.flatMap((notice): Line[] => [
    [{ text: oneLine([notice.docket, notice.id, notice.title].filter(Boolean).join(', ')), style: 'bold' }],
    ...treeOf(notice.added),
    `The notice has ${counted(notice.sections, 'section')} and ${counted(notice.questions, 'question')}. ${outcomeOf(notice, dryRun)}`,
  ]),
  ...withoutNotice.map(
    (docket) => `${docket} has no notice. To add one, run: pipeline add <file> --notice ${docket}`,
  ),
  ...(!dryRun && notices.some(({ added }) => added.length > 0)
    ? ['To link the comments to these topics, run: pipeline build']
    : []),
];

export const fromNotice: TopicsMode<FromNoticeOptions> = {
  flag: flag('--from-notice', "add the sections and questions of the docket's notice to the outline"),
  options: [
    flag('--restore', 'with --from-notice: add again the parts that were deleted'),
    flag('--dry-run', 'show what would change, and change nothing'),
  ],
  examples: [['topics --from-notice CFPB-2023-0038', "make an outline of the notice's questions"]],
  async run({ args, flags: { restore, dryRun }, workspace }) {
    const result = await (await workspace()).topicsFromNotice({ targets: args, restore, dryRun });
    return { value: result, lines: () => describeResult(result) };
  },
};
