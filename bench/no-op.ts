// Times a first build from a mirror, and then builds that have nothing, or almost nothing, to do, beside ninja on the
// same files. Start-up is included.

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { table } from '../src/ui/cli/output/table.ts';
import { checkedBuild, medians, pipeline, type Place, run, SETTLING_MS, type Timed } from './commands.ts';
import { docketsOf, mirroredComments, PDF } from './mirror.ts';
import { fromMirror, type PulledWorkspace, pulledWorkspace, timeCopy } from './pulled.ts';
import { type Services, startServices } from './services.ts';
import { type BenchOptions, docketId, inScratchFolder, type WorkspaceShape } from './workspace.ts';

const ROUNDS = 7;
const DOCKETS = 10;
const DELAY_MS = 50;

/** One edge for each comment, from the same source files to the same outputs. */
function prepareNinja(folder: string, shape: WorkspaceShape): Timed {
  const edges = Array.from(mirroredComments(shape), ({ docket, id, hasPdf }) => {
    const path = `data/comments/${docket}/${id}`;
    const [sibling, attachment] = hasPdf ? [` ${path}/${PDF}.md`, ` ${path}/${PDF}`] : ['', ''];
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

const rowOf = (what: string, seconds: number, peer: string, peerSeconds: number): string[] => [
  what,
  `${seconds.toFixed(3)} s`,
  peer,
  `${peerSeconds.toFixed(3)} s`,
  `${(seconds / peerSeconds).toFixed(2)}×`,
];

function timeSmallChanges(place: Place, rounds: number): string[][] {
  const dropped = join(place.folder, 'data/comments', docketId(0), `${docketId(0)}-0002`, 'dropped.txt');
  let drops = 0;
  const dropAndBuild = (): number => {
    writeFileSync(dropped, `Letter number ${drops++} of ${Date.now()}`);
    return checkedBuild(place, 1).seconds;
  };
  try {
    const [idle, status, changed] = medians(
      [() => checkedBuild(place, 0).seconds, () => pipeline(place, 'status').seconds, dropAndBuild],
      rounds,
    );
    return [rowOf('status', status!, 'idle', idle!), rowOf('one new attachment', changed!, 'idle', idle!)];
  } finally {
    rmSync(dropped, { force: true });
    pipeline(place, 'build');
  }
}

async function timeIdleBuilds(
  { folder, mirror }: PulledWorkspace,
  shape: WorkspaceShape,
  services: Services,
  rounds: number,
): Promise<string[][]> {
  const { bucket, api, downloads } = services.environments;
  const local = fromMirror(folder, mirror);
  const dockets = docketsOf(shape);
  const unseal = (): void => {
    for (const docket of dockets) {
      if (existsSync(join(folder, 'data/comments', docket, 'seal.json'))) pipeline(folder, 'unseal', docket);
    }
  };
  unseal();
  const ninja = prepareNinja(folder, shape);

  const timeIdle = async (
    what: string,
    sources: Place['environment'],
    mustAsk?: 'bucket' | 'api',
  ): Promise<string[]> => {
    const place = { folder, environment: { ...downloads, ...sources } };
    // The first build from another source checks every comment against it.
    await services.reset(0);
    pipeline(place, 'build');
    await setTimeout(SETTLING_MS);
    await services.reset(DELAY_MS);
    const [peer, idle] = medians([ninja, () => checkedBuild(place, 0).seconds], rounds);
    const asked = await services.reset(0);
    if (asked.downloads > 0 || (mustAsk ? asked[mustAsk] === 0 : asked.bucket + asked.api > 0))
      throw new Error(`"${what}" made the wrong requests: ${JSON.stringify(asked)}`);
    return rowOf(what, idle!, 'ninja', peer!);
  };
  const rows = [
    await timeIdle('idle, mirror off', {}),
    await timeIdle('idle, from a mirror folder', local.environment),
    ...timeSmallChanges(local, rounds),
    await timeIdle(`idle, from a bucket ${DELAY_MS} ms away`, bucket, 'bucket'),
    await timeIdle('the same with an API key', { ...bucket, ...api }, 'api'),
  ];
  try {
    for (const docket of dockets.slice(1)) pipeline(folder, 'seal', docket);
    return [...rows, await timeIdle('idle, 90% sealed, from a mirror folder', local.environment)];
  } finally {
    unseal();
  }
}

export const benchNoOp = (comments: number, { keep, rounds = ROUNDS }: BenchOptions): Promise<void> =>
  inScratchFolder(async (root) => {
    run(root, 'ninja', ['--version']);
    const shape = { comments, dockets: DOCKETS };
    const workspace = pulledWorkspace(root, shape);
    const { folder, mirror, firstBuild } = workspace;
    const rows = firstBuild
      ? [rowOf('first build, from a mirror folder', firstBuild.seconds, 'cp -r, sync', timeCopy(folder))]
      : [];
    const services = await startServices(mirror, shape);
    rows.push(...(await timeIdleBuilds(workspace, shape, services, rounds).finally(() => services.stop())));

    console.log(
      `\n${comments} comments in ${DOCKETS} dockets. All but the first build are medians of ${rounds}:`,
    );
    console.log(table(['Case', 'Time', 'Beside', 'Its time', 'Ratio'], rows).join('\n'));
    if (!firstBuild) console.log(`To time the first build too, delete ${folder}.`);
  }, keep);
