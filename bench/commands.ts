// Runs programs as a user would, start-up included, and measures them.

import { spawnSync } from 'node:child_process';
import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import type { BuildResult } from '../src/index.ts';
import { packageFile } from '../src/package-files.ts';
import { generateWorkspace, NO_SOURCES, type WorkspaceShape } from './workspace.ts';

// A build does not trust the stat of a file that changed in the last three seconds.
export const SETTLING_MS = 3100;

// The process's own use, with its threads but not its children.
const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.error(JSON.stringify(process.resourceUsage())))`;

const usageIn = (stderr: string): NodeJS.ResourceUsage =>
  JSON.parse(stderr.trimEnd().split('\n').at(-1)!) as NodeJS.ResourceUsage;

interface Ran {
  readonly seconds: number;
  readonly stdout: string;
  readonly stderr: string;
}

export interface Measured extends Ran {
  readonly peakMegabytes: number;
  readonly cpuSeconds: number;
}

type MeasuredBuild = Measured & Pick<BuildResult, 'rules'>;

export type Environment = Readonly<Record<string, string>>;

/** A folder to run in, and the variables that turn its sources on. A plain path has every source off. */
export interface Place {
  readonly folder: string;
  readonly environment: Environment;
}

export function run(place: string | Place, program: string, args: readonly string[]): Ran {
  const { folder, environment } = typeof place === 'string' ? { folder: place, environment: {} } : place;
  const started = performance.now();
  const env = { PATH: process.env.PATH, ...NO_SOURCES, ...environment };
  const { status, stdout, stderr, error } = spawnSync(program, args, {
    cwd: folder,
    env,
    encoding: 'utf8',
    maxBuffer: 1 << 28,
  });
  if (status !== 0) throw new Error(`${program} ${args.join(' ')} failed: ${error?.message ?? stderr}`);
  return { seconds: (performance.now() - started) / 1000, stdout, stderr };
}

export function pipeline(place: string | Place, ...args: string[]): Measured {
  const script = packageFile('bin/pipeline.js');
  const ran = run(place, process.execPath, ['--import', REPORT_USAGE, script, '--json', ...args]);
  const usage = usageIn(ran.stderr);
  const cpuSeconds = (usage.userCPUTime + usage.systemCPUTime) / 1e6;
  return { ...ran, peakMegabytes: usage.maxRSS / 1024, cpuSeconds };
}

/** Returns the peak memory, in megabytes, of a command that prints too much to keep. */
export function peakOfDiscarded(folder: string, args: readonly string[]): number {
  const command = [process.execPath, '--import', REPORT_USAGE, packageFile('bin/pipeline.js'), ...args];
  const { stderr } = run(folder, 'sh', ['-c', 'exec "$@" > /dev/null', 'sh', ...command]);
  return usageIn(stderr).maxRSS / 1024;
}

/** Throws unless the build did the work expected of it, so that no figure comes from a build that did less. */
export function checkedBuild(
  place: string | Place,
  expectedCombines: number,
  ...flags: string[]
): MeasuredBuild {
  const measured = pipeline(place, 'build', ...flags);
  const { complete, rules } = JSON.parse(measured.stdout) as BuildResult;
  const steps = Object.values(rules).reduce((sum, { ran, cached }) => sum + ran + cached, 0);
  if (!complete || rules.combine!.ran !== expectedCombines || (expectedCombines === 0 && steps > 0)) {
    throw new Error(`Expected ${expectedCombines} comments to be built, but got ${measured.stdout}`);
  }
  return { ...measured, rules };
}

/** Returns the seconds that it took. */
export type Timed = () => number;

/** The contenders take turns, also at going first, so that a change in the machine's load falls on all of them. */
export function medians(contenders: readonly Timed[], rounds: number): number[] {
  for (const warmUp of contenders) warmUp();
  const times = contenders.map((): number[] => []);
  for (let round = 0; round < rounds; round++) {
    for (const turn of contenders.keys()) {
      const index = (round + turn) % contenders.length;
      times[index]!.push(contenders[index]!());
    }
  }
  return times.map((seconds) => seconds.toSorted((a, b) => a - b)[rounds >> 1]!);
}

/** Generates a workspace inside `root`, and measures its first build. */
export async function builtWorkspace(
  root: string,
  shape: WorkspaceShape,
): Promise<MeasuredBuild & { folder: string }> {
  const folder = mkdtempSync(join(root, 'w'));
  generateWorkspace(folder, shape);
  await setTimeout(SETTLING_MS);
  return { folder, ...checkedBuild(folder, shape.comments) };
}
