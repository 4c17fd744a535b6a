// `pipeline topics --discover`.

import type {
  DiscoveredDocket,
  DiscoveredSubject,
  DiscoverOptions,
} from '../../../../actions/discover-topics.ts';
import { counted, grouped } from '../../../../figures.ts';
import type { SharedLanguage, SharedPassage } from '../../../../query/discover/shared-language.ts';
import { oneLine } from '../../../../safe-text.ts';
import type { Line } from '../../output/terminal.ts';
import { countFlag, flag } from '../command.ts';
import type { TopicsMode } from './mode.ts';

const QUOTES_SHOWN = 2;
const ORGANIZATIONS_SHOWN = 10;
const WORDS_SHOWN = 60;

const cited = (citation: string): Line => [{ text: `      ${oneLine(citation)}`, style: 'dim' }];

function quoted(quote: string): Line {
  const words = oneLine(quote).split(' ');
  return `    “${words.slice(0, WORDS_SHOWN).join(' ')}${words.length > WORDS_SHOWN ? ' …' : ''}”`;
}

const describeSubject = ({ id, title, query, count, quotes }: DiscoveredSubject): Line[] => [
  '',
  [
    '  ',
    { text: oneLine(title), style: 'bold' },
    `, in ${counted(count, 'text')}  `,
    { text: id, style: 'dim' },
  ],
  `    Query: ${oneLine(query)}`,
  ...quotes.slice(0, QUOTES_SHOWN).flatMap(({ quote, citation }) => [quoted(quote), cited(citation)]),
];

function describePassage({ quote, words, passages, totalWords, organizations }: SharedPassage): Line[] {
  const where = passages > 1 ? `, in ${passages} passages. The longest has ${grouped(words)}:` : ':';
  const unlisted = organizations.length - ORGANIZATIONS_SHOWN;
  return [
    '',
    `  ${counted(organizations.length, 'organization')} share ${counted(totalWords, 'word')}${where}`,
    quoted(quote),
    ...organizations.slice(0, ORGANIZATIONS_SHOWN).map(({ citation }) => cited(citation)),
    ...(unlisted > 0 ? [cited(`And ${grouped(unlisted)} more, which --json lists.`)] : []),
  ];
}

function describeShared({ letters, compared, total, passages }: SharedLanguage): Line[] {
  const of = compared < letters ? `a sample of ${grouped(compared)} of the ` : '';
  const among = `${of}${counted(letters, 'comment')} from organizations`;
  if (total === 0)
    return [
      `No shared passage was found among ${among}. To name more organizations: pipeline orgs --suggest`,
    ];
  const shown =
    passages.length < total ? `, for ${passages.length} of ${grouped(total)} sets of organizations` : '';
  return [
    [{ text: `Shared passages, among ${among}${shown}`, style: 'bold' }],
    ...passages.flatMap(describePassage),
  ];
}

function describeDocket({
  docket,
  comments,
  read,
  sampled,
  texts,
  hasNotice,
  subjects,
  shared,
}: DiscoveredDocket): Line[] {
  const found = subjects.length > 0 ? counted(subjects.length, 'subject') : 'no new subject';
  return [
    [{ text: `${docket}: ${found} in ${counted(texts, 'distinct text')}`, style: 'bold' }],
    ...(sampled
      ? [
          `The counts are of a sample: ${grouped(read)} of ${grouped(comments)} comments, not counting exact copies.`,
        ]
      : []),
    ...(hasNotice ? [] : ["No notice has been read, so words pasted from it pass for the commenters' own."]),
    ...subjects.flatMap(describeSubject),
    '',
    ...describeShared(shared),
    '',
  ];
}

function outcomeOf(added: number, dryRun: boolean): string {
  if (added === 0)
    return 'Nothing was added. A subject needs three texts, in passages that are under no topic.';
  if (dryRun) return `Would add ${counted(added, 'topic')} to topics.yaml.`;
  return `Added ${counted(added, 'topic')} to topics.yaml. Edit them as you like, and then run: pipeline build`;
}

export const discover: TopicsMode<DiscoverOptions> = {
  flag: flag('--discover', 'add the subjects that recur to the outline, and list shared passages'),
  options: [
    countFlag('--limit <N>', 'with --discover: the most subjects for each docket (default: 10)'),
    flag('--dry-run', 'show what would change, and change nothing'),
  ],
  examples: [['topics --discover --dry-run', 'see what commenters raise']],
  async run({ args, flags: { limit, dryRun }, workspace }) {
    const value = await (await workspace()).discoverTopics({ targets: args, limit, dryRun });
    const added = value.dockets.flatMap(({ subjects }) => subjects).length;
    return { value, lines: () => [...value.dockets.flatMap(describeDocket), outcomeOf(added, value.dryRun)] };
  },
};
