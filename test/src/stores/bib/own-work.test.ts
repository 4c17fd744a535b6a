// People's work is not held up by a build, and is not lost to a copy, a renamed folder or a migration.

import { copyFileSync, cpSync, readFileSync, renameSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import Database from 'better-sqlite3';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { openWorkspace } from '../../../../src/index.ts';
import { exclusively } from '../../../../src/workspace/exclusively.ts';
import { Layout } from '../../../../src/workspace/paths/layout.ts';
import { commentId, DOCKET, NO_SOURCES, Rig } from '../../../support/rig.ts';
import { builtDocket } from '../../query/export/docket.ts';

const SHORT = commentId(7);
const BIB = 'data/bib.sqlite';

const failureOf = (work: Promise<unknown>) => work.then(() => 'no failure', String);

function ownTagsIn(path: string) {
  const database = new Database(path);
  try {
    return database
      .prepare('SELECT name FROM item_tags JOIN tags ON id = tag_id WHERE own ORDER BY name')
      .pluck()
      .all();
  } finally {
    database.close();
  }
}

test("no kind of edit waits for the writer's lock", async () => {
  const { rig, workspace } = await builtDocket();
  rig.write('coded.csv', `id,tags\n${SHORT},c\n`);
  const options = { onEvent: () => assert.unreachable('the edit waited') };
  await exclusively(new Layout(rig.root), 'build', {}, async () => {
    await workspace.tag(SHORT, ['a'], options);
    await workspace.tagMatching(['b'], { query: '"Keep telehealth" -rural', ...options });
    await workspace.tagFrom('coded.csv', options);
  });
  assert.equal(ownTagsIn(rig.path(BIB)), ['a', 'b', 'c']);
});

test('edits that are made throughout a build are all there afterwards', async () => {
  const { rig, workspace } = await builtDocket();
  const build = { isRunning: true };
  const built = rig.build('--force').finally(() => (build.isRunning = false));
  let made = 0;
  for (; build.isRunning; await setTimeout(20)) await workspace.tag(SHORT, [`tag ${made++}`]);
  await built;
  assert.equal([(await workspace.show(SHORT)).tagged.length, made > 1], [made, true]);
  assert.equal((await workspace.verify()).problems, []);
});

test("an edit waits out another's transaction without blocking, and can be stopped", async () => {
  const { rig, workspace } = await builtDocket();
  const other = new Database(rig.path(BIB)).exec('BEGIN IMMEDIATE');
  const stopped = failureOf(workspace.tag(SHORT, ['stopped'], { signal: AbortSignal.timeout(50) }));
  const waiting = workspace.tag(SHORT, ['kept']);
  assert.match(await stopped, /abort/i);
  other.exec('COMMIT').close();
  await waiting;
  assert.equal(ownTagsIn(rig.path(BIB)), ['kept']);
});

test('a plain copy holds every edit while another client has the file open, or the user is told', async () => {
  const { rig, workspace } = await builtDocket();
  const other = new Database(rig.path(BIB));
  other.exec('SELECT count(*) FROM items');
  const said: string[] = [];
  const options = { onEvent: ({ message }: { message: string }) => void said.push(message) };
  await workspace.tag(SHORT, ['a'], options);
  copyFileSync(rig.path(BIB), rig.path('copy.sqlite'));
  assert.equal([ownTagsIn(rig.path('copy.sqlite')), said], [['a'], []]);

  other.exec('BEGIN; SELECT count(*) FROM items');
  await workspace.tag(SHORT, ['b'], options);
  other.close();
  assert.match(said.join(), 'Close that program before you copy the file.');
});

async function ownFolders(texts: Record<string, string>) {
  const rig = new Rig();
  for (const [name, text] of Object.entries(texts)) rig.write(`data/comments/mine/${name}/letter.txt`, text);
  const workspace = await openWorkspace(rig.root, { environment: NO_SOURCES });
  await workspace.build({ offline: true });
  await workspace.tag('a', ['key'], { as: 'Ann' });
  return {
    workspace,
    rename: (from: string, to: string) =>
      renameSync(rig.path(`data/comments/${from}`), rig.path(`data/comments/${to}`)),
    tagsOn: async (name: string) => (await workspace.show(name)).tagged.map(({ tag, by }) => `${by} ${tag}`),
    build: async () => {
      const said: string[] = [];
      await workspace.build({
        offline: true,
        onEvent: (event) => void said.push(event.kind === 'notice' ? event.message : ''),
      });
      return said.filter((message) => message.includes('tags'));
    },
  };
}

test('work follows a renamed folder, there and back, and across a clean', async () => {
  const { workspace, rename, build, tagsOn } = await ownFolders({ a: 'One letter.', b: 'Another.' });
  for (const [from, to] of ['az', 'za', 'ay']) {
    if (to === 'y') await workspace.clean();
    rename(`mine/${from}`, `mine/${to}`);
    assert.equal(await build(), [
      `mine/${from} was renamed to mine/${to}, so your tags and notes on it moved there.`,
    ]);
    assert.equal([await tagsOn(to!), await tagsOn('b'), await build()], [['Ann key'], [], []]);
  }
  rename('mine', 'ours');
  assert.equal([await build(), await tagsOn('y')], [[], ['Ann key']]);
});

test('work stays where the content does not say which folder is which, and the user is told', async () => {
  const { rename, build, tagsOn } = await ownFolders({
    a: 'A form letter.',
    b: 'A form letter.',
    c: 'Other.',
  });
  rename('mine/a', 'mine/z');
  assert.match((await build()).join(), 'mine/a is gone or renamed. Your tags and notes on it are kept');
  assert.equal([await tagsOn('z'), await tagsOn('b')], [[], []]);
  rename('mine/z', 'mine/a');
  assert.equal([await build(), await tagsOn('a')], [[], ['Ann key']]);
  rename('mine/a', 'mine/d');
  rename('mine/c', 'mine/a');
  assert.equal(await build(), [
    'What mine/a held is now in mine/d, but your tags and notes stayed with the name a.',
  ]);
});

test("the first release's work is read before the migration, and comes through it unsigned", async () => {
  const rig = new Rig();
  cpSync(join(import.meta.dirname, '../../../formats/workspaces/0.1.0'), rig.root, { recursive: true });
  const workspace = await openWorkspace(rig.root, { environment: rig.env });
  const id = commentId(2);
  const work = async () => {
    const { submitter, tagged, notes } = await workspace.show(id);
    return { submitter, tagged, notes };
  };
  const released = {
    submitter: 'The Clinic',
    tagged: [{ tag: 'stance:support', by: null, at: null }],
    notes: [{ by: null, at: null, text: 'Read twice' }],
  };
  rig.write('ann.csv', `id,docket,tags,note,submitter\n${id},${DOCKET},stance:support,Read again,A Clinic\n`);
  const bytes = readFileSync(rig.path(BIB));
  assert.equal(await work(), released);
  assert.is((await workspace.tagFrom('ann.csv', { dryRun: true })).changed, 1);
  assert.ok(readFileSync(rig.path(BIB)).equals(bytes));

  await workspace.tagFrom('ann.csv', { as: 'Ann' });
  assert.equal(
    (await work()).notes.map(({ by }) => by),
    [null, 'Ann'],
  );
  await workspace.tagFrom('ann.csv', { as: 'Ann', remove: true });
  assert.equal([await work(), rig.bib('PRAGMA user_version')], [released, [{ user_version: 6 }]]);
});

test.run();
