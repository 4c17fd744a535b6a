// What the benchmarks of the readers and of OCR share: a pool of reader processes, and the cost of its work.

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { extractRule } from '../rules/extract.ts';
import type { Extraction } from '../rules/extraction.ts';
import { DEFAULT_LIMITS } from '../rules/limits.ts';
import { ProcessPool } from '../src/build/processes/pool.ts';
import { sourceFile, stepContext } from '../test/support/documents-steps.ts';

export const CORES = availableParallelism();
export const SETTINGS = { ...DEFAULT_LIMITS, pdf: 'pdfium' } as const;
const IN_FLIGHT = 32;
const CLOCK_TICKS_PER_SECOND = 100;
const HAS_PROC = existsSync(`/proc/self/task/${process.pid}/children`);

export interface Cost {
  readonly wall: number;
  readonly cpu: number;
}

function secondsIn(pid: string): number {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1]?.split(' ') ?? [];
  return fields.slice(11, 15).reduce((sum, ticks) => sum + Number(ticks), 0) / CLOCK_TICKS_PER_SECOND;
}

const childrenOf = (pid: string): string[] =>
  readFileSync(`/proc/${pid}/task/${pid}/children`, 'utf8').match(/\d+/g) ?? [];

// A reader's `tesseract` is killed along with the reader, and then the system counts its time for nobody.
let secondsOfKilledPrograms = 0;

/** Returns the CPU time of this process and of every descendant that has ended. */
const cpuSeconds = (): number => (HAS_PROC ? secondsIn('self') + secondsOfKilledPrograms : Number.NaN);

export async function costOf(work: () => unknown): Promise<Cost> {
  const [wall, cpu] = [performance.now(), cpuSeconds()];
  await work();
  return { wall: (performance.now() - wall) / 1000, cpu: cpuSeconds() - cpu };
}

export async function inParallel<Item, Value>(
  items: readonly Item[],
  width: number,
  work: (item: Item) => Promise<Value>,
): Promise<Value[]> {
  const values: Value[] = [];
  const waiting = items.entries();
  const lane = async (): Promise<void> => {
    for (const [index, item] of waiting) values[index] = await work(item);
  };
  await Promise.all(Array.from({ length: width }, lane));
  return values;
}

export async function withPool<T>(work: (pool: ProcessPool) => Promise<T>): Promise<T> {
  const pool = new ProcessPool({ size: CORES });
  try {
    return await work(pool);
  } finally {
    const programs = HAS_PROC ? childrenOf(String(process.pid)).flatMap(childrenOf) : [];
    for (const pid of programs) secondsOfKilledPrograms += secondsIn(pid);
    await pool.close();
  }
}

export const extractAll = (paths: readonly string[]): Promise<Extraction[]> =>
  withPool((pool) => {
    const [rule, context] = [extractRule(SETTINGS), stepContext(pool)];
    return inParallel(paths, IN_FLIGHT, async (path) =>
      rule.run({ renditions: [sourceFile(path)] }, context),
    );
  });

export const shown = ({ wall, cpu }: Cost): string => `${wall.toFixed(1)} s wall, ${cpu.toFixed(1)} s CPU`;

export const filesIn = (folder: string, extension: string): string[] =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .map((name) => join(folder, name))
    .filter((path) => path.toLowerCase().endsWith(extension) && statSync(path).isFile())
    .toSorted();
