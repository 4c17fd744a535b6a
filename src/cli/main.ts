// The executable: runs one command, prints its outcome, and picks the exit code.

import { Console } from 'node:console';
import { asPipelineError, EXIT, messageOf } from '../errors.ts';
import { openWorkspace } from '../workspace/workspace.ts';
import type { Outcome } from './command.ts';
import { parseCommandLine } from './program.ts';
import { Terminal } from './terminal.ts';

const argv = process.argv.slice(2);
const terminal = new Terminal();

// Read before parsing, so that a usage error is JSON too.
const wantsJson = argv.slice(0, argv.includes('--') ? argv.indexOf('--') : undefined).includes('--json');
let jsonIndent = 2;

/** The first Ctrl-C lets the command keep its finished work. A second ends the process at once. */
function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM']) process.once(name, () => controller.abort());
  return controller.signal;
}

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
  if (spec.streams) jsonIndent = 0;
  return spec.run({
    args,
    flags,
    folder,
    terminal,
    wantsJson,
    interruption,
    workspace: () => openWorkspace(folder),
  });
}

function present({ value, lines, isSummary, error, exitCode }: Outcome): void {
  const json = { ...value, ...(error && { error: { code: error.code, message: error.message } }) };
  if (wantsJson) terminal.printJson(json, { indent: jsonIndent });
  else if (!(isSummary && terminal.quiet)) terminal.print(lines());
  if (error) terminal.error(error.message);
  process.exitCode = error?.exitCode ?? exitCode ?? EXIT.done;
}

const drained = (stream: NodeJS.WriteStream): Promise<unknown> =>
  new Promise((resolve) => stream.write('', resolve));

// Stdout is for results, so what a user's rule logs goes to stderr.
globalThis.console = new Console(process.stderr);

// A reader such as `head` may close the pipe early, which is no failure.
for (const stream of [process.stdout, process.stderr]) {
  stream.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE' && error.code !== 'ERR_STREAM_DESTROYED') process.exitCode = EXIT.failed;
  });
}

// A user's rule can throw outside its step, from a timer or a promise that it did not wait for.
process.on('uncaughtException', (error) => {
  present(failure(error));
  process.exit();
});

const outcome = await run().catch(failure);
if (outcome) present(outcome);
await Promise.all([drained(process.stdout), drained(process.stderr)]);
// It may also have left a timer or a socket open.
process.exit();
