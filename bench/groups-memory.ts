// How much memory it takes to group one docket. The signatures are made up, so that a million take a minute.

import { randomBytes, randomInt } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import type { RowChange } from '../graph/store.ts';
import type { GroupRows } from '../rules/groups.ts';
import { SKETCH_BYTES } from '../rules/groups/sketch.ts';
import type { GroupsStore } from '../src/stores/groups/groups-store.ts';
import { groups } from '../src/stores/groups/kind.ts';
import { withGroups } from '../src/stores/groups/read-groups.ts';
import { Layout } from '../src/workspace/paths/layout.ts';
import { run } from './commands.ts';
import { docketId, inScratchFolder } from './workspace.ts';

const DOCKET = docketId(0);
const BATCH = 5000;
const LETTER = randomBytes(SKETCH_BYTES);

const open = (folder: string): GroupsStore =>
  groups.openForWriting({ layout: new Layout(folder) }, { warn: console.warn });

/** Every other signature is a near copy of one letter. No two are the same, which is the hard case. */
function changeFor(number: number): RowChange<GroupRows> {
  const sketch = randomBytes(SKETCH_BYTES);
  if (number % 2 === 0) LETTER.copy(sketch, 8, 8);
  const signature = {
    submissions: 1,
    counted: true,
    sample: false,
    wording: sketch.toString('base64', 0, 12),
    phrases: randomInt(200, 220),
    sketch: sketch.toString('base64'),
  };
  return { tree: DOCKET, branch: `${DOCKET}-${number}`, rows: { digest: '', value: { signature } } };
}

/** Runs in a process of its own, because a process knows only its highest use of memory. */
async function groupAndReport(folder: string): Promise<void> {
  const store = open(folder);
  const before = process.memoryUsage.rss();
  await store.settle();
  console.log(process.resourceUsage().maxRSS * 1024 - before);
  store.close();
}

export const benchGroupsMemory = (comments: number): Promise<void> =>
  inScratchFolder(async (folder) => {
    const store = open(folder);
    for (let done = 0; done < comments; done += BATCH)
      await store.apply(
        Array.from({ length: Math.min(BATCH, comments - done) }, (_, at) => changeFor(done + at)),
      );
    store.close();
    const { stdout, seconds } = run(process.cwd(), process.execPath, [
      '--import',
      'tsx',
      fileURLToPath(import.meta.url),
      folder,
    ]);
    const [largest] = withGroups(new Layout(folder), (reader) => reader.groupsIn(DOCKET));
    if (largest?.size !== Math.ceil(comments / 2))
      throw new Error(`The campaign came to ${largest?.size} comments.`);
    const added = Number(stdout);
    console.log(
      `\nGrouping ${comments} comments took ${seconds.toFixed(1)} s, and added ${Math.round(added / 2 ** 20)} MB to its process. ` +
        `That is ${Math.round(added / comments)} bytes for each, or ${(added / comments / SKETCH_BYTES).toFixed(2)}× their sketches.`,
    );
  });

if (process.argv[1] === fileURLToPath(import.meta.url)) await groupAndReport(process.argv[2]!);
