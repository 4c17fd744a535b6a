import Database from 'better-sqlite3';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { COLUMNS_VERSION, SHARD_SIZE } from '../../../../src/stores/index/columns/shards.ts';
import { commentId, DOCKET, QuickRig } from '../../../support/rig.ts';
import { idOf, indexChange, rawBytes, runSql, StoreRig } from '../../stores/rig.ts';
import { columnsSuite } from './columns-suite.ts';
import { searchRigs } from './rig.ts';

columnsSuite(searchRigs().rigWith, 6);

const names = async (rig: StoreRig) =>
  (await rig.search(undefined, { countBy: 'submitter' })).counts!.map(({ value }) => value);

test('counts read the packed columns, unless another version packed them', async () => {
  const rig = await StoreRig.with({ id: idOf(1), lastName: 'Lee' });
  await rig.index.settle();
  runSql(rig.layout.index, "UPDATE columns SET json = replace(json, 'Lee', 'Packed')");
  assert.equal(await names(rig), ['Packed']);
  runSql(rig.layout.index, 'UPDATE columns SET version = version + 1');
  assert.equal(await names(rig), ['Lee']);
  await rig.index.settle();
  assert.equal(runSql(rig.layout.index, 'SELECT DISTINCT version FROM columns'), [
    { version: COLUMNS_VERSION },
  ]);
});

test('an index from before the columns is counted as it is, and packed once it is migrated', async () => {
  const rig = await StoreRig.with({ id: idOf(1), lastName: 'Lee' });
  for (const sql of ['DROP TABLE columns', 'PRAGMA user_version = 3']) runSql(rig.layout.index, sql);
  assert.equal(await names(rig), ['Lee']);
  rig.reopen();
  await rig.index.settle();
  assert.match(JSON.stringify(runSql(rig.layout.index, 'SELECT json FROM columns')), 'Lee');
});

test('a change unpacks only its own shard and the last, and a scrub leaves no trace of a name', async () => {
  const comments = Array.from({ length: 2 * SHARD_SIZE + 5 }, (_, number) => ({ id: idOf(number) }));
  const rig = await StoreRig.with({ id: 'letter', lastName: 'Zanzibar' }, ...comments);
  await rig.index.settle();
  await rig.put({ id: 'letter', withdrawn: true });
  assert.equal(runSql(rig.layout.index, 'SELECT DISTINCT shard FROM columns'), [{ shard: 1 }]);
  await rig.index.settle();
  await rig.index.scrub();
  assert.not.match(rawBytes(rig.layout.index), /zanzibar/i);
});

test('columns that were read before a change are not written after it', async () => {
  const rig = await StoreRig.with({ id: idOf(1), lastName: 'Lee' });
  const transaction = Reflect.get(Database.prototype, 'transaction');
  // The change lands between the packing's last read and its write.
  Database.prototype.transaction = function (this: Database.Database, work: () => unknown) {
    Database.prototype.transaction = transaction;
    void rig.index.apply([indexChange({ id: idOf(1), lastName: 'Diaz' })]);
    return transaction.call(this, work);
  } as typeof transaction;
  await rig.index.settle();
  assert.equal(await names(rig), ['Diaz']);
});

test('verify finds a packed value that was altered or cut short, and a forced build mends it', async () => {
  const rig = new QuickRig();
  const mirror = rig.withMirror();
  mirror.put(DOCKET, commentId(2), { comment: 'Keep the fee.', lastName: 'Lee' });
  mirror.put(DOCKET, commentId(3), { comment: 'Raise the fee.', lastName: 'Diaz' });
  await rig.build(DOCKET);
  async function reported() {
    const { problems } = JSON.parse((await rig.pipeline('verify', '--json')).stdout);
    return problems.map(({ id, file }: Record<string, string>) => `${id} ${file}`);
  }
  for (const [json, numbers] of [
    ["replace(json, 'Lee', 'Lea')", [2]],
    ['substr(json, 1, 9)', [2, 3]],
  ] as const) {
    runSql(rig.path('data/index.sqlite'), `UPDATE columns SET json = ${json} WHERE name = 'submitter'`);
    assert.equal(
      await reported(),
      numbers.map((number) => `${commentId(number)} index.sqlite`),
    );
    await rig.build('--force', '--offline');
    assert.equal(await reported(), []);
  }
});

test.run();
