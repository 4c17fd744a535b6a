// `pipeline topics` with no mode: the counts of each topic.

import type { Tally, TopicCounts, TopicsOptions, TopicTally } from '../../../../actions/topics.ts';
import { counted, grouped } from '../../../../figures.ts';
import { oneLine } from '../../../../safe-text.ts';
import { table } from '../../output/table.ts';
import type { Line } from '../../output/terminal.ts';
import { flag } from '../command.ts';
import { filterFlags } from '../filter-flags.ts';
import type { TopicsMode } from './mode.ts';

const STANCES = ['support', 'oppose', 'change', 'mixed', 'none'] as const;

const figuresOf = ({ records, distinct, submissions }: Tally): number[] => [records, distinct, submissions];

function tableOf(
  { topics }: TopicCounts,
  kind: 'confirmed' | 'suggested',
  rest: Tally,
  label: string,
): string[] {
  const stancesOf = ({ stances }: TopicTally): number[] => STANCES.map((stance) => stances[stance]);
  // A table cell loses its leading spaces, so dots show the depth.
  const rows = topics.map((topic) => [
    `${'. '.repeat(topic.depth)}${topic.id}`,
    ...figuresOf(topic[kind]),
    ...stancesOf(topic[kind]),
  ]);
  const last = [label, ...figuresOf(rest), ...STANCES.map(() => '')];
  return table([kind, 'records', 'distinct', 'submissions', ...STANCES], [...rows, last]);
}

function describeCounts(counts: TopicCounts): Line[] {
  const { topics, gone, lost, withdrawn, comments, noTopic, noSuggestion, atLeast } = counts;
  const leftOut = [
    ...gone.map(({ id, excerpts }) =>
      oneLine(
        `The outline no longer has ${id}, which has ${counted(excerpts, 'excerpt')}. Run: pipeline topics --move ${id} <topic>`,
      ),
    ),
    ...(lost > 0
      ? [`Not counted: ${counted(lost, 'lost excerpt')}, whose words are no longer in the comment.`]
      : []),
    ...(withdrawn > 0 ? [`Not counted: ${counted(withdrawn, 'excerpt')} of withdrawn comments.`] : []),
  ];
  if (topics.length === 0) return ['There are no topics here. List them in topics.yaml.', ...leftOut];
  const hasSuggestions = topics.some(({ suggested }) => suggested.records > 0);
  return [
    ...tableOf(counts, 'confirmed', noTopic, '(no topic)'),
    '',
    ...(hasSuggestions ? [...tableOf(counts, 'suggested', noSuggestion, '(neither)'), ''] : []),
    ...leftOut,
    `${grouped(noTopic.records)} of ${counted(comments.records, 'comment')} ${noTopic.records === 1 ? 'is' : 'are'} under no topic. A topic includes its subtopics.${atLeast ? ' Submissions are a lower bound.' : ''}`,
  ];
}

export const counting: Omit<TopicsMode<TopicsOptions>, 'flag'> = {
  options: [
    flag('--query <query>', 'count only the comments that match'),
    // Suggestions are always shown here, apart from the rest.
    ...filterFlags().filter(({ long }) => long !== '--suggested' && long !== '--collection'),
  ],
  examples: [
    ['topics', 'the comments, submissions and positions under each topic'],
    ['topics CMS-2026-2377 --tag key-letter', 'the same for some comments only'],
  ],
  async run({ args, flags, workspace }) {
    const value = await (await workspace()).topics({ ...flags, targets: args });
    return { value, lines: () => describeCounts(value) };
  },
};
