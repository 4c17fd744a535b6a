// What suggestions by query, by the notice and by learning add to a build, and how long learning takes.

import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { openWorkspace } from '../src/index.ts';
import { table } from '../src/ui/cli/output/table.ts';
import { checkedBuild, type Measured, medians, SETTLING_MS } from './commands.ts';
import { TOPICS } from './topic-docket.ts';
import { LEARNED, outlinedWorkspace, teach, topicWorkspace } from './topic-workspaces.ts';
import { type BenchOptions, inScratchFolder, NO_SOURCES } from './workspace.ts';

const ROUNDS = 7;
const SUGGESTERS = ['query', 'notice', 'learned'];

/** Throws if a suggester found nothing, so that no figure comes from a build that did less. */
async function suggestionsIn(folder: string): Promise<string> {
  const workspace = await openWorkspace(folder, { environment: NO_SOURCES });
  const counts = [];
  for (const by of SUGGESTERS) {
    const { total } = await workspace.excerpts({ by, suggested: 'only', limit: 1 });
    if (total === 0) throw new Error(`Nothing was suggested by ${by}.`);
    counts.push(`${total} by ${by}`);
  }
  return counts.join(', ');
}

const rowOf = (
  name: string,
  without: number,
  withOutline: number,
  unit: string,
  digits: number,
): string[] => [
  name,
  `${without.toFixed(digits)} ${unit}`,
  `${withOutline.toFixed(digits)} ${unit}`,
  `${(withOutline / without).toFixed(2)}×`,
];

const firstBuildRows = (plain: Measured, outlined: Measured): string[][] => [
  rowOf('First build', plain.seconds, outlined.seconds, 's', 1),
  rowOf("Its main process's CPU time", plain.cpuSeconds, outlined.cpuSeconds, 's', 1),
  rowOf('Its peak memory', plain.peakMegabytes, outlined.peakMegabytes, 'MB', 0),
];

/** Leaves the workspace with no outline again, for a later run. */
function timeLearning(folder: string, comments: number): string {
  try {
    const { rows, seconds, cpuSeconds } = teach(folder, comments);
    return `Learning from ${rows} excerpts: ${seconds.toFixed(1)} s, and ${cpuSeconds.toFixed(1)} s of CPU.`;
  } finally {
    for (const file of ['topics.yaml', LEARNED]) rmSync(join(folder, file), { force: true });
  }
}

export const benchSuggest = (comments: number, { keep, rounds = ROUNDS }: BenchOptions): Promise<void> =>
  inScratchFolder(async (root) => {
    const [plain, outlined] = [topicWorkspace(root, 'plain', comments), outlinedWorkspace(root, comments)];
    const rows =
      plain.firstBuild && outlined.firstBuild ? firstBuildRows(plain.firstBuild, outlined.firstBuild) : [];
    if (rows.length === 0)
      console.log(`To time the first builds too, delete ${plain.folder} and ${outlined.folder}.`);

    await setTimeout(SETTLING_MS);
    // The mirror is off, since listing it would hide a small difference.
    const noOps = [plain, outlined].map(
      ({ folder }) =>
        () =>
          checkedBuild(folder, 0).seconds,
    );
    const [without, withOutline] = medians(noOps, rounds);
    rows.push(rowOf(`No-op, median of ${rounds}`, without!, withOutline!, 's', 3));
    console.log(`\nSuggestions for ${comments} comments:`);
    console.log(table(['Case', 'No outline', `${TOPICS} topics`, 'Ratio'], rows).join('\n'));
    console.log(`Suggested: ${await suggestionsIn(outlined.folder)}.`);
    console.log(timeLearning(plain.folder, comments));
  }, keep);
