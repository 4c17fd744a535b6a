// How the time and the memory of each command grow with a docket that is ten times as large.

import { setTimeout } from 'node:timers/promises';
import type { SearchResult } from '../src/index.ts';
import { table } from '../src/ui/cli/output/table.ts';
import { checkedBuild, type Measured, medians, pipeline, type Place, SETTLING_MS } from './commands.ts';
import { fromMirror, pulledWorkspace } from './pulled.ts';
import { type BenchOptions, inScratchFolder } from './workspace.ts';

const MOST_GROWTH = 12;
const MOST_MEGABYTES = 512;

const SEARCHES = [
  ['the'],
  ['rural clinics'],
  ['"of the"'],
  ['fees', '--count-by', 'day'],
  ['--count-by', 'submitter'],
  ['fees', '--distinct'],
];

type Command = (place: Place) => Measured;
type Cost = Pick<Measured, 'seconds' | 'peakMegabytes'>;

function checkedSearch(place: Place, words: readonly string[]): Measured {
  const measured = pipeline(place, 'search', ...words);
  if ((JSON.parse(measured.stdout) as SearchResult).comments > 0) return measured;
  throw new Error(`The search for ${words.join(' ')} found nothing, so its time would mean nothing.`);
}

const COMMANDS: readonly (readonly [name: string, command: Command])[] = [
  ['no-op, mirror off', ({ folder }) => checkedBuild(folder, 0)],
  ['no-op, from the mirror', (place) => checkedBuild(place, 0)],
  ['status', (place) => pipeline(place, 'status')],
  ...SEARCHES.map(
    (words) => [`search ${words.join(' ')}`, (place: Place) => checkedSearch(place, words)] as const,
  ),
];

/** Returns the median time and the highest peak in each place. */
function costsOf(command: Command, places: readonly Place[], rounds: number): Cost[] {
  const peaks = places.map(() => 0);
  const contenders = places.map((place, at) => (): number => {
    const { seconds, peakMegabytes } = command(place);
    peaks[at] = Math.max(peaks[at]!, peakMegabytes);
    return seconds;
  });
  return medians(contenders, rounds).map((seconds, at) => ({ seconds, peakMegabytes: peaks[at]! }));
}

function rowOf(name: string, costs: readonly Cost[]): string[] {
  const [small, large] = costs as [Cost, Cost];
  const growth = large.seconds / small.seconds;
  return [
    name,
    ...costs.map(({ seconds }) => `${seconds.toFixed(2)} s`),
    `${growth.toFixed(1)}×`,
    costs.map(({ peakMegabytes }) => `${Math.round(peakMegabytes)} MB`).join(', '),
    growth > MOST_GROWTH || large.peakMegabytes > MOST_MEGABYTES ? 'over' : 'within',
  ];
}

/** Each workspace is one docket, which is the harder case for `groups`. */
export const benchGrowth = (comments: number, { keep, rounds = 3 }: BenchOptions): Promise<void> =>
  inScratchFolder(async (root) => {
    const sizes = [Math.round(comments / 10), comments];
    const workspaces = sizes.map((size) => pulledWorkspace(root, { comments: size }));
    const places = workspaces.map(({ folder, mirror }) => fromMirror(folder, mirror));
    const firstBuilds = workspaces.flatMap(({ firstBuild }) => firstBuild ?? []);
    for (const [at, { seconds, cpuSeconds, peakMegabytes }] of firstBuilds.entries())
      console.log(
        `First build ${at + 1}: ${seconds.toFixed(0)} s, ${cpuSeconds.toFixed(0)} s of CPU, ${Math.round(peakMegabytes)} MB.`,
      );
    const isFresh = firstBuilds.length === sizes.length;
    await setTimeout(SETTLING_MS);
    const rows = [
      ...(isFresh ? [rowOf('first build', firstBuilds)] : []),
      ...COMMANDS.map(([name, command]) => rowOf(name, costsOf(command, places, rounds))),
    ];
    const limits = `${MOST_GROWTH}×, ${MOST_MEGABYTES} MB`;
    console.log(
      '\nOne docket, pulled from a mirror folder. Memory is that of the main process, with its threads.',
    );
    console.log(table(['Command', ...sizes.map(String), 'Growth', 'Peak memory', limits], rows).join('\n'));
    if (!isFresh)
      console.log(
        `To time the first builds too, delete ${places.map(({ folder }) => folder).join(' and ')}.`,
      );
  }, keep);
