// Parses a command line into a command and its arguments.

import { Command, CommanderError } from 'commander';
import { usageError } from '../../errors.ts';
import { packageVersion } from '../../package-files.ts';
import { addCommand } from './commands/add.ts';
import { buildCommand } from './commands/build.ts';
import { checkCommand } from './commands/check.ts';
import { cleanCommand } from './commands/clean.ts';
import { codeCommand } from './commands/code.ts';
import type { CommandSpec } from './commands/command.ts';
import { diffCommand } from './commands/diff.ts';
import { doctorCommand } from './commands/doctor.ts';
import { exportCommand } from './commands/export.ts';
import { graphCommand } from './commands/graph.ts';
import { groupsCommand } from './commands/groups.ts';
import { importCommand } from './commands/import.ts';
import { initCommand } from './commands/init.ts';
import { mcpCommand } from './commands/mcp.ts';
import { orgsCommand } from './commands/orgs.ts';
import { reviewCommand } from './commands/review.ts';
import { sealCommand, unsealCommand } from './commands/seal.ts';
import { searchCommand } from './commands/search.ts';
import { serveCommand } from './commands/serve.ts';
import { showCommand } from './commands/show.ts';
import { statusCommand } from './commands/status.ts';
import { tagCommand } from './commands/tag.ts';
import { topicsCommand } from './commands/topics/topics.ts';
import { verifyCommand } from './commands/verify.ts';
import { watchCommand } from './commands/watch.ts';
import { workerCommand } from './commands/worker.ts';

/** Every command, under the heading that `--help` lists it by. */
const COMMANDS: Readonly<Record<string, readonly CommandSpec[]>> = {
  'Set up a workspace': [initCommand, importCommand, doctorCommand],
  'Collect comments': [buildCommand, addCommand, watchCommand, statusCommand],
  'Read and search': [
    searchCommand,
    checkCommand,
    showCommand,
    groupsCommand,
    orgsCommand,
    serveCommand,
    mcpCommand,
  ],
  'Tag and export': [tagCommand, codeCommand, topicsCommand, reviewCommand, exportCommand],
  'Preserve the record': [sealCommand, unsealCommand, verifyCommand],
  'Manage builds': [diffCommand, graphCommand, workerCommand, cleanCommand],
};

export interface Parsed {
  readonly spec: CommandSpec;
  readonly args: readonly string[];
  readonly flags: never;
  readonly folder: string;
  readonly quiet: boolean;
}

const examplesText = (examples: CommandSpec['examples']): string =>
  `\nExamples:\n${examples.map(([command, what]) => `  # ${what}\n  pipeline ${command}`).join('\n\n')}`;

const firstSentence = (text: string): string => text.replace(/\.( .*)?$/s, '');

const LITERAL = '\u0000';

/** In a search, `-word` is part of the query. This marks such words, or `-quota` would be read as `-q -uota`. */
function markQueryWords(argv: readonly string[]): string[] {
  const at = argv.findIndex(
    (arg, index) => !arg.startsWith('-') && !['-C', '--directory'].includes(argv[index - 1]!),
  );
  if (argv[at] !== 'search') return [...argv];
  return argv.map((arg, index) => (index > at && /^-(?![-]|[qhCV]$)/.test(arg) ? LITERAL + arg : arg));
}

const unmark = (arg: string): string => (arg.startsWith(LITERAL) ? arg.slice(1) : arg);

function usageErrorFrom(error: CommanderError, command: string | undefined): Error {
  const [cause = '', hint] = error.message
    .replace(/^error: /, '')
    .replaceAll(LITERAL, '')
    .split('\n');
  const help = `See: pipeline ${command ? `${command} ` : ''}--help`;
  return usageError(
    `${cause[0]?.toUpperCase()}${cause.slice(1).replace(/\.?$/, '.')}`,
    hint?.slice(1, -1) ?? help,
  );
}

/** Returns undefined after printing the help or the version, when there is no command to run. */
export function parseCommandLine(argv: readonly string[]): Parsed | undefined {
  let parsed: Parsed | undefined;
  const program = new Command('pipeline')
    .description(
      'Make for public comments: pull a regulations.gov docket, read every attachment, and search it.',
    )
    .option('-C, --directory <dir>', 'run in this workspace', '.')
    .option('--json', 'print the result as one JSON value')
    .option('-q, --quiet', 'print no progress, notices or summary')
    .version(packageVersion())
    .addHelpText(
      'after',
      examplesText([buildCommand, statusCommand, searchCommand].map(({ examples }) => examples[0]!)),
    )
    .configureHelp({ showGlobalOptions: true, subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => {} })
    .exitOverride();

  function register(spec: CommandSpec): void {
    const command = program
      .command(spec.usage)
      .summary(firstSentence(spec.summary))
      .description(spec.summary)
      .addHelpText('after', examplesText(spec.examples));
    for (const option of spec.options ?? []) command.addOption(option);
    command.action(() => {
      const { directory, quiet } = program.opts<{ directory: string; quiet?: boolean }>();
      parsed = {
        spec,
        args: command.args.map(unmark),
        flags: command.opts() as never,
        folder: directory,
        quiet: quiet === true,
      };
    });
  }

  for (const [heading, specs] of Object.entries(COMMANDS)) {
    program.commandsGroup(`${heading}:`);
    for (const spec of specs) register(spec);
  }
  program.commandsGroup('Get help:').helpCommand('help [command]', "Show a command's options and examples");

  try {
    program.parse(markQueryWords(argv), { from: 'user' });
    return parsed;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return undefined;
    if (error.code === 'commander.help')
      throw usageError('No command was given.', 'Start with: pipeline build docket:<id>');
    throw usageErrorFrom(
      error,
      program.commands.find((command) => command.name() === program.args[0])?.name(),
    );
  }
}
