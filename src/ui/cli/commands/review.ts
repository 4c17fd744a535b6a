// `pipeline review`

import type { ReviewLog } from '../../../actions/review/log.ts';
import type { MarkReadResult } from '../../../actions/review/mark-read.ts';
import type { ReviewOrder } from '../../../actions/review/orders.ts';
import type { Review } from '../../../actions/review/review.ts';
import { usageError } from '../../../errors.ts';
import { counted, grouped } from '../../../figures.ts';
import { oneLine } from '../../../safe-text.ts';
import type { NoticeEvent } from '../../../workspace/exclusively.ts';
import { table } from '../output/table.ts';
import { describeSample, describeUnread } from '../wording/reading-list.ts';
import { type CommandSpec, countFlag, flag, listFlag } from './command.ts';

interface Flags {
  assign?: string[];
  done?: boolean;
  log?: boolean;
  undo?: boolean;
  whole?: boolean;
  sample?: number;
  order?: ReviewOrder;
  for?: string;
  limit?: number;
  as?: string;
}

const MODES = ['assign', 'done', 'log', 'sample', 'order'] as const;
const NEEDS = { undo: ['done'], whole: ['done'], for: ['order'], limit: ['log', 'order'] };

const STATES = {
  read: 'read',
  covered: 'covered by a copy that was read',
  withGap: 'read, but with a gap (pipeline status --gaps)',
  unread: 'unread (pipeline search --unread)',
  withdrawn: 'withdrawn',
  notHeld: 'listed, but not held (pipeline status --gaps)',
  unbuilt: 'held, but not built (pipeline build)',
} as const;

function describeConflicts({ listedConflicts }: Review): string[] {
  if (listedConflicts.length === 0) return [];
  return [
    '',
    `${counted(listedConflicts.length, 'conflict')}, where people disagree on a passage's position:`,
    ...listedConflicts.flatMap(({ id, topic, sides }) => [
      `  ${oneLine(`${id}, under ${topic}`)}`,
      ...sides.map(
        ({ id: on, by, position, quote }) =>
          `    ${oneLine(`${by}${on === id ? '' : `, on ${on}`}: ${position}: ${quote === null ? 'the whole comment' : `"${quote}"`}`)}`,
      ),
    ]),
  ];
}

function describeReview(review: Review): string[] {
  const { toRead, read, withGap, unread, unassigned, kinds, comments, people } = review;
  const states = Object.entries(STATES).map(
    ([state, label]) => [comments[state as keyof typeof STATES], label] as const,
  );
  const shares = people.map((person) => [
    person.name,
    person.assigned,
    person.characters,
    person.read,
    person.unread,
  ]);
  const isShared = people.some(({ assigned }) => assigned > 0);
  return [
    `${counted(toRead, 'text')} to read: ${counted(kinds.letter, 'form letter')}, ${counted(kinds.addition, 'addition')} and ${counted(kinds.comment, 'other comment')}.`,
    `${grouped(read)} read, ${withGap > 0 ? `${grouped(withGap)} read but with a gap, ` : ''}${grouped(unread)} unread.`,
    '',
    ...table(
      ['comments', ''],
      [...states.filter(([count], at) => count > 0 || at === 0), [comments.total, 'in all']],
    ),
    ...(people.length > 0
      ? ['', ...table(['person', 'assigned', 'characters', 'read', 'left'], shares)]
      : []),
    ...(isShared && unassigned > 0
      ? [`In nobody's share: ${counted(unassigned, 'unread text')}. Run --assign again.`]
      : []),
    ...describeConflicts(review),
  ];
}

function describeReadings(result: MarkReadResult, undo: boolean): string[] {
  const { by, changed, unchanged, withGap, unreadLetters, refused } = result;
  const already = undo ? 'had no reading to take back' : 'had been recorded before';
  return [
    `${undo ? 'Took back' : 'Recorded'} ${counted(changed.length, 'reading')} by ${by}.${unchanged.length > 0 ? ` ${grouped(unchanged.length)} ${already}.` : ''}`,
    ...withGap.map((id) => `${id} has a gap, so it is not fully read. See: pipeline status --gaps ${id}`),
    ...unreadLetters.map(
      (id) =>
        `An addition was recorded, but its form letter ${id} is unread. If you read all of the comment, add --whole.`,
    ),
    ...refused.map(({ reason }) => `Not taken: ${reason}`),
  ].map(oneLine);
}

function describeLog({ entries, total }: ReviewLog): string[] {
  if (total === 0) return ['Nobody has read or coded anything yet.'];
  const rows = entries.map(({ at, by, action, id, topic, detail }) => [
    at,
    by,
    action,
    id ?? '',
    topic ?? '',
    detail ?? '',
  ]);
  const rest = total > entries.length ? [`The last ${grouped(entries.length)} of ${grouped(total)}.`] : [];
  return [...table(['when', 'who', 'what', 'comment', 'topic', ''], rows), ...rest];
}

export const reviewCommand: CommandSpec<Flags> = {
  usage: 'review [target...]',
  summary:
    'Track who has read which comments. The work is each distinct text once: a form letter, each addition to it, and every other comment.',
  options: [
    listFlag('--assign <people>', 'share out the unread texts by length, as ann,ben'),
    flag('--done', 'the arguments are comments that you have read'),
    flag('--whole', 'with --done: you read all of each, and not only what it adds to a form letter'),
    flag('--undo', 'with --done: take your readings back'),
    flag('--log', 'list who did what, and when'),
    countFlag(
      '--sample <N>',
      'draw a blind random sample of N texts, to measure suggestions on; 0 releases it',
    ),
    flag('--order <order>', 'list what to read next: posted, teach (what would teach the most) or sample'),
    flag('--for <person>', "with --order: only in this person's share"),
    countFlag('--limit <N>', 'with --log: only the last N; with --order: the first N (default: 20)'),
    flag('--as <person>', 'who you are (default: PIPELINE_USER, or your user name)'),
  ],
  examples: [
    ['review', 'what has been read, and where people disagree'],
    ['review --assign ann,ben', 'share out the reading; run it again when new comments come'],
    ['export xlsx --for ann --out ann.xlsx', "Ann's share, as a sheet to work in"],
    ['review --done CMS-2026-2377-0042 --as ann', 'record a reading'],
    ['review --sample 100', 'draw a sample whose suggestions are hidden until it is read'],
    ['review --order teach', 'the comments that topics --learn is least sure of'],
    ['review --log', 'the proof of who read what'],
  ],
  async run({ args, flags, workspace, terminal, interruption }) {
    const [mode, other] = MODES.filter((name) => flags[name] !== undefined);
    if (other) throw usageError(`--${mode} cannot go with --${other}.`, 'Run one after the other.');
    for (const [name, needed] of Object.entries(NEEDS)) {
      if (name in flags && !needed.includes(mode ?? ''))
        throw usageError(`--${name} needs --${needed.join(' or --')}.`, 'See: pipeline review --help');
    }
    const { as, undo = false, whole, limit, sample } = flags;
    const onEvent = ({ message }: NoticeEvent): void => terminal.notice(message);
    const opened = await workspace();
    if (mode === 'log') {
      const value = await opened.reviewLog({ targets: args, limit });
      return { value, lines: () => describeLog(value) };
    }
    if (flags.order !== undefined) {
      const value = await opened.listUnread({ targets: args, order: flags.order, for: flags.for, limit });
      return { value, lines: () => describeUnread(value) };
    }
    if (sample !== undefined) {
      const value = await opened.drawSample(sample, { targets: args, as, onEvent });
      return { value, lines: () => describeSample(value, sample), isSummary: true };
    }
    if (mode === 'done') {
      const value = await opened.markRead(args, { as, undo, whole, onEvent });
      const isClean = value.refused.length === 0;
      return {
        value,
        lines: () => describeReadings(value, undo),
        isSummary: isClean,
        exitCode: isClean ? undefined : 1,
      };
    }
    if (flags.assign) {
      const value = await opened.assign(flags.assign, { targets: args, as, onEvent, signal: interruption() });
      const moved = value.moved > 0 ? `, and moved ${grouped(value.moved)}. Export the sheets again` : '';
      const done = `Shared out ${counted(value.newlyAssigned, 'text')}${moved}.`;
      return { value, lines: () => [done, '', ...describeReview(value)], isSummary: true };
    }
    const value = await opened.review({ targets: args });
    return { value, lines: () => describeReview(value) };
  },
};
