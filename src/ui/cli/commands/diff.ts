// `pipeline diff`

import type { Diff, RuleChange } from '../../../actions/diff.ts';
import { EXIT } from '../../../errors.ts';
import { counted, grouped } from '../../../figures.ts';
import { oneLine } from '../../../safe-text.ts';
import { table } from '../output/table.ts';
import { type CommandSpec, flag } from './command.ts';

type Row = readonly (string | number)[];
type TableWriter = (header: readonly string[], rows: readonly Row[]) => string[];

// Punctuation is written as character references, so that a name can neither end its cell nor become a link or a mention.
const markdownText = (text: string): string =>
  oneLine(text).replaceAll(/[^\p{L}\p{N} -]/gu, (mark) => `&#${mark.codePointAt(0)};`);

const markdownTable: TableWriter = (header, rows) =>
  [
    header,
    rows[0]!.map((cell) => (typeof cell === 'number' ? '--:' : '---')),
    ...rows.map((row) => row.map((cell) => (typeof cell === 'number' ? grouped(cell) : markdownText(cell)))),
  ].map((cells) => `| ${cells.join(' | ')} |`);

function describeCost({ rules }: Diff): string {
  const sum = (counts: readonly number[]): number => counts.reduce((total, count) => total + count, 0);
  const isUpperBound = ({ change, atMost }: RuleChange): boolean =>
    change === 'downstream' || atMost === true;
  const steps = (upperBound: boolean): number =>
    sum(rules.filter((rule) => isUpperBound(rule) === upperBound).map(({ nodes }) => nodes));
  const held = sum(rules.map(({ heldBySeal }) => heldBySeal));
  const more = steps(true) > 0 ? `, and up to ${grouped(steps(true))} more may` : '';
  return `${counted(steps(false), 'step')} will run${more}.${held > 0 ? ` Seals hold back ${grouped(held)}.` : ''}`;
}

function describeDiff(diff: Diff, writeTable: TableWriter): string[] {
  if (!diff.changed) return ['No docket, seal or rule changes.'];
  const dockets = diff.dockets.map(({ id, change, comments }) => [
    id,
    change,
    comments.before,
    comments.after,
  ]);
  const rules = diff.rules.map(({ name, change, nodes, heldBySeal }) => [name, change, nodes, heldBySeal]);
  return [
    ...(diff.discover
      ? ['The notices to discover have changed, so the next build may track more dockets.', '']
      : []),
    ...(dockets.length > 0
      ? [...writeTable(['Docket', 'Change', 'Comments before', 'After'], dockets), '']
      : []),
    ...(rules.length > 0
      ? [...writeTable(['Rule', 'Change', 'Steps to run', 'Held by seals'], rules), '', describeCost(diff)]
      : ['No rule changes.']),
  ];
}

export const diffCommand: CommandSpec<{ base?: string; exitCode?: boolean; markdown?: boolean }> = {
  usage: 'diff',
  summary:
    'Show what a change of settings would rebuild. Compares the config, the rules, the outline and the lock file, and needs no data, key or network.',
  options: [
    flag('--base <ref>', 'a git ref or a lock file to compare with (default: HEAD)'),
    flag('--exit-code', 'exit 4 if anything changes'),
    flag('--markdown', 'write it for a pull request comment'),
  ],
  examples: [
    ['diff', 'what your uncommitted changes will cost'],
    ['diff --base origin/main --markdown', 'the same for a git branch, as a comment'],
  ],
  async run({ flags: { base, exitCode, markdown }, workspace, terminal }) {
    const diff = await (await workspace()).diff({ base, onEvent: ({ message }) => terminal.notice(message) });
    return {
      value: diff,
      lines: () =>
        markdown
          ? ['### What this change rebuilds', '', ...describeDiff(diff, markdownTable)]
          : describeDiff(diff, table),
      exitCode: exitCode && diff.changed ? EXIT.differences : EXIT.done,
    };
  },
};
