import { spawnSync } from 'node:child_process';
import { closeSync, existsSync, openSync } from 'node:fs';
import Database from 'better-sqlite3';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { packageFile } from '../../../../src/package-files.ts';
import { type SearchResult, searchTextInParts } from '../../../../src/query/search/search.ts';
import { safeJson } from '../../../../src/safe-text.ts';
import { Connection } from '../../../../src/stores/base/connection.ts';
import { Rig } from '../../../support/rig.ts';
import { idOf, runSql, StoreRig } from '../../stores/rig.ts';

const COUNT = 2100;
const stores = await StoreRig.with(
  ...Array.from({ length: COUNT }, (_, number) => ({
    id: idOf(number),
    text: `The fee ${'is high '.repeat(number % 7)}`,
  })),
);
const rig = new Rig();
const args = ['-C', stores.layout.root, 'search', 'fee', '--limit', '0'];

test('the parts of a search add up to the whole, from any offset', async () => {
  for (const [options, sizes] of [
    [{ query: 'fee', offset: 100, limit: 0 }, [1000, 1000]],
    [{ offset: 7, limit: 1003 }, [1000, 3]],
    [{ query: 'absent' }, [0]],
  ] as const) {
    const parts = [];
    for await (const part of searchTextInParts(stores, options)) parts.push(part);
    assert.equal(
      parts.map(({ hits }) => hits.length),
      sizes,
    );
    assert.equal(
      { ...parts.at(-1), hits: parts.flatMap(({ hits }) => hits) },
      await stores.search(undefined, options),
    );
  }
});

test('a streamed search prints one JSON value, or every hit and then the totals', async () => {
  const [json, text] = await Promise.all([rig.pipeline(...args, '--json'), rig.pipeline(...args)]);
  assert.ok(json.stdout === `${safeJson(await stores.search('fee', { limit: 0 }), 2)}\n`);
  assert.is(new Set(text.stdout.match(/^ABC\S+$/gm)).size, COUNT);
  assert.match(text.stdout, /\n2,100 hits in 2,100 comments.\nRead as: fee\n$/);
});

(existsSync('/dev/full') ? test : test.skip.bind(test))('a full disk ends the search with a message', () => {
  const full = openSync('/dev/full', 'w');
  const { status, stderr } = spawnSync(process.execPath, [packageFile('bin/pipeline.js'), ...args], {
    env: rig.env,
    stdio: ['ignore', full, 'pipe'],
    encoding: 'utf8',
  });
  closeSync(full);
  assert.is(status, 1);
  assert.fixture(
    stderr,
    'The output is incomplete: ENOSPC: no space left on device, write.\n' +
      'Check the disk that it goes to, and run the command again.\n',
  );
});

test('a caller that waits on the last part does not keep a build from erasing text', async () => {
  for (const options of [{ limit: 1000 }, { limit: 1001 }, { countBy: 'day' }] as const) {
    const parts = searchTextInParts(stores, options);
    await parts.next();
    if (options.limit === 1001) await parts.next();
    const index = new Connection(new Database(stores.layout.index, { timeout: 0 }));
    assert.not.throws(() => index.eraseDeletedBytes());
    index.close();
    assert.ok((await parts.next()).done);
  }
});

test('a failure after the first hits still gives one JSON value, with the error', async () => {
  // Reading the last hit will now fail, in the next test too.
  const last = (await stores.search('fee', { offset: COUNT - 1 })).hits[0]!.id;
  runSql(
    stores.layout.index,
    "UPDATE details SET json = '{' WHERE id = (SELECT id FROM comments WHERE comment = ?)",
    last,
  );
  const { code, stdout } = await rig.pipeline(...args, '--json');
  const { hits, total, error } = JSON.parse(stdout) as SearchResult & { error: object };
  assert.equal([code, hits.length, total, Object.keys(error)], [1, 2000, COUNT, ['code', 'message']]);
});

test('a closed pipe ends the search quietly, before it reads the later hits', async () => {
  assert.is((await rig.pipeline(...args)).code, 1);
  for (const flags of [[], ['--json']]) {
    const { child, ended } = rig.start(...args, ...flags);
    child.stdout!.destroy();
    const { code, stderr } = await ended;
    assert.equal([code, stderr], [0, '']);
  }
});

test.run();
