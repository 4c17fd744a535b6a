// Runs one command, prints its outcome, and picks the exit code.

import { openWorkspace } from '../../actions/workspace.ts';
import { asPipelineError, EXIT, messageOf } from '../../errors.ts';
import type { Outcome } from './commands/command.ts';
import { Terminal } from './output/terminal.ts';
import { parseCommandLine } from './program.ts';
import { Stopping } from './stopping.ts';

// With memory to spare, V8 lets garbage grow to several times what is live before it collects.
// The flag is set after a delay, because changing it discards the cached code that lets Node start modules and threads quickly.
const QUICK_COMMAND_MS = 2000;

const argv = process.argv.slice(2);
const terminal = new Terminal();
const stopping = new Stopping();

// --json is looked for before parsing, so that a usage error is printed as JSON too.
const wantsJson = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
let streams = false;
let commandName = 'help';

function errorOf(error: unknown): NonNullable<Outcome['error']> {
  const expected = asPipelineError(error);
  if (expected) return expected;
  if ((error as Error | undefined)?.name === 'AbortError') {
    return { code: 'interrupted', message: 'Interrupted.', exitCode: EXIT.interrupted };
  }
  const detail = process.env.PIPELINE_DEBUG ? (error as Error).stack : undefined;
  const message = `pipeline failed unexpectedly: ${detail ?? messageOf(error)}\nSet PIPELINE_DEBUG=1 to see where, and please report it.`;
  return { code: 'internal', message, exitCode: EXIT.failed };
}

const failure = (error: unknown): Outcome => ({ value: {}, lines: () => [], error: errorOf(error) });

async function run(): Promise<Outcome | undefined> {
  const parsed = parseCommandLine(argv);
  if (!parsed) return undefined;
  const { spec, args, flags, folder, quiet } = parsed;
  terminal.quiet = quiet;
  terminal.reserveStdout();
  streams = spec.streams ?? false;
  commandName = spec.usage.split(' ')[0]!;
  return spec.run({
    args,
    flags,
    folder,
    terminal,
    wantsJson,
    interruption: () => stopping.signal(),
    workspace: () => openWorkspace(folder),
  });
}

async function printOutcome({ value, lines, isSummary, error }: Outcome): Promise<void> {
  const json = { ...value, ...(error && { error: { code: error.code, message: error.message } }) };
  if (wantsJson && streams) terminal.printJsonLine(json);
  else if (wantsJson) await terminal.printJsonResult(json);
  else if (!(isSummary && terminal.quiet)) await terminal.printResult(lines());
}

/** The error is printed last, so that a long result does not scroll it out of sight. */
async function present(outcome: Outcome): Promise<void> {
  const { error, exitCode } = outcome;
  process.exitCode = error?.exitCode ?? exitCode ?? EXIT.done;
  await printOutcome(outcome);
  if (error) terminal.error(error.message);
}

// A reader such as `head` may close the pipe early, which is not a failure.
const isClosedPipe = ({ code }: NodeJS.ErrnoException): boolean =>
  code === 'EPIPE' || code === 'ERR_STREAM_DESTROYED';

for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: Error) => {
    if (!isClosedPipe(error)) process.exitCode = EXIT.failed;
  });
}

process.stdout.once('error', (error: Error) => {
  if (isClosedPipe(error)) return;
  terminal.error(
    `The output is incomplete: ${error.message}.\nCheck the disk that it goes to, and run the command again.`,
  );
});

process.on('uncaughtException', (error) => {
  if (stopping.onStrayError(error)) return;
  const { message, exitCode } = errorOf(error);
  // Nothing can be awaited here, but a result this short is written before the call returns.
  void printOutcome(failure(error));
  terminal.error(message);
  process.exit(exitCode);
});

export async function main(saveCompiledCode: (command: string) => void): Promise<never> {
  setTimeout(() => {
    saveCompiledCode(commandName);
    process.getBuiltinModule('node:v8').setFlagsFromString('--heap-growing-percent=30');
  }, QUICK_COMMAND_MS).unref();

  const outcome = await run().catch(failure);
  if (outcome) await present({ ...outcome, error: stopping.cause ?? outcome.error });
  await terminal.drained();
  // A command that failed may have stopped before most of its code.
  if (!outcome?.error) saveCompiledCode(commandName);
  // A user's rule may have left a timer or a socket open.
  process.exit();
}
