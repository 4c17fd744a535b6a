// Serves a generated mirror as a bucket and as the API, from a process of its own.
// Each listing is worked out once and then replayed, so that the fakes take little CPU from a timed build.

import { fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import { API_KEY, FakeApi } from '../test/fakes/api.ts';
import { FakeBucket } from '../test/fakes/bucket.ts';
import { FakeDownloads } from '../test/fakes/downloads.ts';
import type { Environment } from './commands.ts';
import { docketsOf, mirroredComments, PROPOSAL } from './mirror.ts';
import type { WorkspaceShape } from './workspace.ts';

const THIS_FILE = fileURLToPath(import.meta.url);

type Host = 'bucket' | 'api' | 'downloads';

export interface Services {
  /** The variables that turn each host on. */
  readonly environments: Record<Host, Environment>;
  /** Sets the time added to each request. Returns how many requests each host has had since the last call. */
  reset(delayMs: number): Promise<Record<Host, number>>;
  stop(): void;
}

export async function startServices(mirror: string, shape: WorkspaceShape): Promise<Services> {
  const child = fork(THIS_FILE, [mirror, JSON.stringify(shape)], { execArgv: ['--import', 'tsx'] });
  const reply = async <Reply>(): Promise<Reply> => (await once(child, 'message'))[0] as Reply;
  return {
    environments: await reply(),
    reset(delayMs) {
      child.send(delayMs);
      return reply();
    },
    stop: () => child.disconnect(),
  };
}

async function serve(mirror: string, shape: WorkspaceShape): Promise<void> {
  const hosts = { bucket: new FakeBucket(mirror), api: new FakeApi(), downloads: new FakeDownloads() };
  const { bucket, api, downloads } = hosts;
  for (const docket of docketsOf(shape)) {
    api.putDocket(docket, { title: PROPOSAL.title });
    api.putDocument(docket, `${docket}-0001`, PROPOSAL);
  }
  // The mirror is up to date, so a pull reads only the API's lists.
  for (const { docket, id, modifyDate } of mirroredComments(shape)) api.put(docket, id, { modifyDate });
  for (const host of Object.values(hosts)) {
    host.replaysLists = true;
    await host.start();
  }
  process.on('message', (delayMs: number) => {
    for (const host of Object.values(hosts)) host.delayMs = delayMs;
    const counts = Object.entries(hosts).map(([name, { asked }]) => [name, asked.splice(0).length]);
    process.send!(Object.fromEntries(counts));
  });
  process.send!({
    bucket: { PIPELINE_MIRROR: bucket.url },
    api: { PIPELINE_API_URL: api.baseUrl, REGULATIONS_GOV_API_KEY: API_KEY },
    downloads: { PIPELINE_DOWNLOADS_URL: downloads.url },
  });
}

if (process.argv[1] === THIS_FILE)
  await serve(process.argv[2]!, JSON.parse(process.argv[3]!) as WorkspaceShape);
