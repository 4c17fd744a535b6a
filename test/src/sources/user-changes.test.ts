// What a pull does about supplied files that the user has deleted or changed.

import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { filesUnder } from '../../support/raw-bytes.ts';
import { writeFile } from '../../support/scratch.ts';
import { pulledWorld } from './pulled-world.ts';
import { DOCKET, errorOf, idOf, World } from './world.ts';

test('what the user deleted is a gap with no source, and comes back with one', async () => {
  const world = await pulledWorld();
  rmSync(world.path(2, 'attachment_1.txt'));
  rmSync(world.path(3), { recursive: true });
  rmSync(world.layout.cache, { recursive: true });
  await world.useMirrorFolder('off').pull([]);
  assert.equal(world.gaps(), ['missing 0003']);
  assert.equal((await world.useMirrorFolder().pull()).changes, ['added 0003', 'changed 0002']);
  assert.equal([world.gaps(), world.text(2, 'attachment_1.txt')], [[], 'We object.']);
  rmSync(world.layout.docketFolder(DOCKET), { recursive: true });
  assert.equal((await world.pull()).changes, ['added 0002', 'added 0003']);
});

test('a deleted record comes back, and a file that it no longer declares is still set aside', async () => {
  const world = await pulledWorld();
  rmSync(world.path(2, 'comment.json'));
  writeFileSync(world.path(2, 'mine.txt'), 'My own');
  world.mirror.put(DOCKET, idOf(2));
  await world.pull();
  assert.equal(filesUnder(world.path(2)), ['comment.json', 'mine.txt']);
});

test('what the user changed is reported, and never overwritten', async () => {
  const world = await pulledWorld();
  writeFileSync(world.path(2, 'attachment_1.txt'), 'My notes..');
  writeFileSync(
    world.path(3, 'comment.json'),
    world.text(3, 'comment.json').replace('Invented', 'Corrected'),
  );
  writeFile(world.path(4, 'comment.json'), '{ "text": "Mine" }');
  await world.pull();
  assert.equal(world.gaps(), ['changed 0002 attachment_1.txt', 'changed 0003 comment.json']);
  world.mirror.put(DOCKET, idOf(2), { files: { 'attachment_1.txt': 'Second letter' } });
  for (const number of [3, 4]) world.mirror.put(DOCKET, idOf(number), { comment: 'Theirs' });
  await world.pull([], { force: true });
  const state = () => [world.text(2, 'attachment_1.txt'), world.record(3).text, world.record(4).text];
  assert.equal(state(), ['My notes..', `Corrected comment ${idOf(3)}.`, 'Mine']);
  assert.is(world.gaps().length, 3);
  for (const path of [world.path(2, 'attachment_1.txt'), world.path(3), world.path(4, 'comment.json')]) {
    rmSync(path, { recursive: true });
  }
  await world.pull();
  assert.equal([state(), world.gaps()], [['Second letter', 'Theirs', 'Theirs'], []]);
});

test('a withdrawal keeps what the user changed, even when the config says to delete', async () => {
  const world = await pulledWorld();
  world.config = { ...world.config, withdrawn: 'delete' };
  writeFileSync(world.path(2, 'attachment_1.txt'), 'My notes');
  world.mirror.put(DOCKET, idOf(2), { withdrawn: true });
  await world.pull();
  assert.is(
    readFileSync(join(world.layout.withdrawn, DOCKET, idOf(2), 'attachment_1.txt'), 'utf8'),
    'My notes',
  );
  assert.equal([filesUnder(world.path(2)), world.gaps()], [['comment.json'], []]);
});

test('supplied.txt has a version, and a newer one is left alone', async () => {
  const world = new World().useMirrorFolder();
  world.mirror.put(DOCKET, idOf(2));
  await world.pull();
  const path = join(world.layout.docketFolder(DOCKET), 'supplied.txt');
  assert.is(readFileSync(path, 'utf8'), `# version 1\n${idOf(2)}\n`);
  writeFileSync(path, '# version 2\n');
  world.mirror.put(DOCKET, idOf(3));
  assert.equal(
    [(await errorOf(() => world.pull())).code, readFileSync(path, 'utf8')],
    ['newer-format', '# version 2\n'],
  );
});

test.run();
