// The HTTP client is slow to load, so a build that sends no request must not load it.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Rig } from '../../support/rig.ts';
import { DOCKET, idOf, World } from './world.ts';

async function loadsClient(world: World, ...args: string[]) {
  const NODE_OPTIONS = `--import ${import.meta.resolve('../../support/reports-http-client.js')}`;
  const rig = Object.assign(new Rig(), {
    root: world.layout.root,
    env: { ...world.environment, NODE_OPTIONS },
  });
  const { code, stderr } = await rig.pipeline('build', ...args);
  assert.is(code, 0, stderr);
  return stderr.includes('The HTTP client was loaded.');
}

test('the HTTP client is loaded for a request, but not offline or for a sealed docket', async () => {
  const world = new World();
  (await world.useApi()).put(DOCKET, idOf(2));
  assert.ok(await loadsClient(world, DOCKET));
  assert.not(await loadsClient(world, '--offline'));
  await (await Object.assign(new Rig(), { root: world.layout.root }).library()).seal(DOCKET);
  assert.not(await loadsClient(world));
});

test('nor is it loaded for a mirror folder', async () => {
  const world = new World();
  world.useMirrorFolder().mirror.put(DOCKET, idOf(2));
  assert.not(await loadsClient(world, DOCKET));
});

test.run();
