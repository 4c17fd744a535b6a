// `pipeline code`

import { POSITIONS } from '../../../../rules/topics/position.ts';
import type { CodeOptions, CodeResult } from '../../../actions/code.ts';
import { EXIT, usageError } from '../../../errors.ts';
import { counted } from '../../../figures.ts';
import type { Excerpt } from '../../../query/topics/excerpt.ts';
import { oneLine } from '../../../safe-text.ts';
import { describeShortfall, describeTaken, describeUntaken } from '../wording/coding-sheet.ts';
import { type CommandSpec, flag } from './command.ts';

const LONGEST_SHOWN_CHARACTERS = 300;

const OUTCOMES = {
  added: ['Coded', 'Would code'],
  changed: ['Changed', 'Would change'],
  removed: ['Removed', 'Would remove'],
  unchanged: ['Already coded:', 'Already coded:'],
} as const;

function describeExcerpt(verb: string, excerpt: Excerpt): string[] {
  const { id, topic, position, whole, comments, citation } = excerpt;
  const quote = oneLine(excerpt.lostQuote ?? excerpt.quote);
  const shown =
    quote.length > LONGEST_SHOWN_CHARACTERS
      ? `${quote.slice(0, LONGEST_SHOWN_CHARACTERS).replace(/ \S*$/, '')} …`
      : quote;
  return [
    oneLine(
      `${verb} ${whole ? 'all' : 'a passage'} of ${id} under ${topic}${position ? ` (${position})` : ''}.`,
    ),
    !whole && shown && `  "${shown}"`,
    `  ${citation}`,
    comments > 1 && `  ${counted(comments, 'member')} of its form letter hold these words.`,
  ].filter((line): line is string => Boolean(line));
}

function describeCoding({ outcome, excerpts, repeats }: CodeResult, dryRun: boolean): string[] {
  if (excerpts.length === 0) {
    return [
      "You have no such excerpt on this comment. Another person's, or one on another member of a form letter, is not removed.",
    ];
  }
  return [
    ...excerpts.flatMap((excerpt) => describeExcerpt(OUTCOMES[outcome][Number(dryRun)]!, excerpt)),
    ...(repeats > 1
      ? [`The comment has these words ${repeats} times. To code another of them, quote more words.`]
      : []),
  ];
}

export const codeCommand: CommandSpec<CodeOptions & { from?: string; restore?: boolean }> = {
  usage: 'code [comment] [topic]',
  summary:
    "Put a passage of a comment under a topic. The topics are in topics.yaml. A form letter's passage counts for each member that holds it.",
  options: [
    flag('--quote <words>', 'the passage, word for word (default: the whole comment)'),
    flag('--position <position>', 'what the passage says of the topic').choices(POSITIONS),
    flag('--note <text>', 'your own note on the excerpt'),
    flag(
      '--from <file>',
      'in place of a comment: the columns id, topic, quote, position, note and read of a CSV or XLSX file',
    ),
    flag('--restore', 'with --from: also take the rows that would undo later work'),
    flag('--as <person>', "who is coding (default: PIPELINE_USER, or else the system's user name)"),
    flag('--remove', 'remove your excerpt; with no quote, all of yours under the topic'),
    flag('--dry-run', 'say what would change, and change nothing'),
  ],
  examples: [
    [
      'code CMS-2026-2377-0042 telehealth --quote "audio-only visits should stay" --position support',
      'make an excerpt',
    ],
    ['code CMS-2026-2377-0042 telehealth --remove', 'take it back'],
    ['code --from ann.xlsx --dry-run', "see what Ann's sheet would add"],
  ],
  async run({ args: [id, topic], flags, workspace, terminal }) {
    const onEvent: CodeOptions['onEvent'] = ({ message }) => terminal.notice(message);
    const { from, restore, as, dryRun = false, ...ofOne } = flags;
    if (from !== undefined) {
      const [stray] = [
        ...(id === undefined ? [] : ['a comment']),
        ...Object.keys(ofOne).map((name) => `--${name}`),
      ];
      if (stray) throw usageError(`--from cannot go with ${stray}.`, 'The sheet says what to code.');
      const value = await (await workspace()).codeFrom(from, { as, dryRun, restore, onEvent });
      const leftovers = describeUntaken(value);
      const message = describeShortfall(value, dryRun);
      return {
        value,
        ...(message && { error: { code: 'rows-not-taken', message, exitCode: EXIT.failed } }),
        lines: () => [describeTaken(value, dryRun), ...leftovers],
        isSummary: !dryRun && leftovers.length === 0,
      };
    }
    if (restore) throw usageError('--restore needs --from.', 'Name the sheet to take in.');
    if (id === undefined || topic === undefined)
      throw usageError(
        `No ${id === undefined ? 'comment' : 'topic'} was given.`,
        'Give a comment and a topic, or a sheet with --from.',
      );
    const result = await (await workspace()).code(id, topic, { ...flags, onEvent });
    const { outcome, excerpts, repeats } = result;
    return {
      value: { outcome, excerpts, repeats },
      lines: () => describeCoding(result, dryRun),
      isSummary: !dryRun,
    };
  },
};
