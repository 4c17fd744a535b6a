// Times builds that have nothing, or almost nothing, to do, beside ninja on the same files. Start-up is included.

import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { table } from '../src/cli/text.ts';
import type { BuildResult } from '../src/index.ts';
import { packageFile } from '../src/package-files.ts';
import {
  ATTACHMENT,
  commentsOf,
  docketId,
  generateWorkspace,
  NO_SOURCES,
  type WorkspaceShape,
} from './workspace.ts';

const ROUNDS = 7;
const DOCKETS = 10;
const SMALL_COMMENTS = 1000;
// A build does not trust the stat of a file that changed in the last three seconds.
const SETTLING_MS = 3100;

/** Gives the seconds that it took. */
type Timed = () => number;

function run(folder: string, program: string, args: readonly string[]): { seconds: number; stdout: string } {
  const started = performance.now();
  const env = { PATH: process.env.PATH, ...NO_SOURCES };
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: folder,
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return { seconds: (performance.now() - started) / 1000, stdout };
}

const pipeline = (folder: string, ...args: string[]): ReturnType<typeof run> =>
  run(folder, process.execPath, [packageFile('bin/pipeline.js'), '--json', ...args]);

function timedBuild(folder: string, expectedCombines: number): number {
  const { seconds, stdout } = pipeline(folder, 'build');
  const { complete, rules } = JSON.parse(stdout) as BuildResult;
  const steps = Object.values(rules).reduce((sum, { ran, cached }) => sum + ran + cached, 0);
  if (!complete || rules.combine!.ran !== expectedCombines || (expectedCombines === 0 && steps > 0)) {
    throw new Error(`Expected ${expectedCombines} comments to be built, but got ${stdout}`);
  }
  return seconds;
}

/** One edge for each comment, from the same source files to the same outputs. */
function prepareNinja(folder: string, shape: WorkspaceShape): Timed {
  const edges = Array.from(commentsOf(shape), ({ docket, id, hasAttachment }) => {
    const path = `data/comments/${docket}/${id}`;
    const [sibling, attachment] = hasAttachment
      ? [` ${path}/${ATTACHMENT}.md`, ` ${path}/${ATTACHMENT}`]
      : ['', ''];
    return `build ${path}/combined.md${sibling}: combine ${path}/comment.json${attachment}\n`;
  });
  // The command changes nothing, so pipeline's outputs stay. The first run only fills ninja's log.
  writeFileSync(join(folder, 'build.ninja'), `rule combine\n  command = true\n${edges.join('')}`);
  run(folder, 'ninja', ['--quiet']);
  return () => {
    const { seconds, stdout } = run(folder, 'ninja', []);
    if (!stdout.includes('no work to do')) throw new Error(`ninja had work to do: ${stdout.slice(0, 200)}`);
    return seconds;
  };
}

/** The contenders take turns, so that a change in the machine's load falls on all of them. */
function medians(contenders: readonly Timed[]): number[] {
  for (const warmUp of contenders) warmUp();
  const rounds = Array.from({ length: ROUNDS }, () => contenders.map((timed) => timed()));
  return contenders.map(
    (_, index) => rounds.map((round) => round[index]!).toSorted((a, b) => a - b)[ROUNDS >> 1]!,
  );
}

async function builtWorkspace(
  root: string,
  shape: WorkspaceShape,
): Promise<{ folder: string; seconds: number }> {
  const folder = mkdtempSync(join(root, 'w'));
  generateWorkspace(folder, shape);
  await setTimeout(SETTLING_MS);
  return { folder, seconds: timedBuild(folder, shape.comments) };
}

function sealDockets(folder: string, from: number, to: number): void {
  for (let index = from; index < to; index++) pipeline(folder, 'seal', docketId(index));
}

export async function benchNoOp(comments: number): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'pipeline-bench-'));
  const rows: string[][] = [];
  const note = (what: string, seconds: number, peer: string, peerSeconds: number): void => {
    rows.push([
      what,
      `${seconds.toFixed(3)} s`,
      peer,
      `${peerSeconds.toFixed(3)} s`,
      `${(seconds / peerSeconds).toFixed(2)}×`,
    ]);
  };
  try {
    run(root, 'ninja', ['--version']);
    const shape = { comments, dockets: DOCKETS };
    const { folder, seconds } = await builtWorkspace(root, shape);
    const ninja = prepareNinja(folder, shape);
    const noOp = (): number => timedBuild(folder, 0);
    const [ninjaOpen, open, status] = medians([ninja, noOp, () => pipeline(folder, 'status').seconds]);
    note('no-op, all open', open!, 'ninja', ninjaOpen!);
    note('status', status!, 'no-op', open!);

    const dropped = join(folder, 'data/comments', docketId(0), `${docketId(0)}-0002`, 'dropped.txt');
    let drops = 0;
    const [oneChange] = medians([
      () => {
        writeFileSync(dropped, `Letter number ${drops++}`);
        return timedBuild(folder, 1);
      },
    ]);
    note('one new attachment', oneChange!, 'no-op', open!);

    sealDockets(folder, 0, DOCKETS - 1);
    const [ninjaSealed, mostlySealed] = medians([ninja, noOp]);
    note('no-op, 90% sealed', mostlySealed!, 'ninja', ninjaSealed!);

    sealDockets(folder, DOCKETS - 1, DOCKETS);
    const small = await builtWorkspace(root, { comments: SMALL_COMMENTS, dockets: DOCKETS });
    sealDockets(small.folder, 0, DOCKETS);
    const [allSealed, smallSealed] = medians([noOp, () => timedBuild(small.folder, 0)]);
    note('no-op, all sealed', allSealed!, `the same at ${SMALL_COMMENTS} comments`, smallSealed!);

    console.log(
      `\n${comments} comments in ${DOCKETS} dockets. The first build took ${seconds.toFixed(1)} s. Medians of ${ROUNDS} runs:`,
    );
    console.log(table(['Case', 'Time', 'Beside', 'Its time', 'Ratio'], rows).join('\n'));
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}
