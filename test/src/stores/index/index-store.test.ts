import { readdirSync, truncateSync, writeFileSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { NewerFormat } from '../../../../cache/sqlite.ts';
import { embeddedIndex } from '../../../../src/stores/index/kind.ts';
import { Layout } from '../../../../src/workspace/paths/layout.ts';
import { scratchFolder } from '../../../support/scratch.ts';
import { DOCKET, failureOf, idOf, indexChange, rawBytes, refOf, runSql, StoreRig } from '../rig.ts';

const letter = { id: idOf(1), text: 'Keep the exemption.', files: [{ pages: ['Rural clinics.'] }] };

test('says what it holds, and changes its stamp with every apply', async () => {
  const { index } = new StoreRig();
  const empty = await index.stamp();
  const change = indexChange(letter);
  const filled = await index.apply([change]);
  assert.is.not(filled, empty);
  assert.is(await index.stamp(), filled);
  assert.is(await index.digestOf(refOf(letter)), change.rows.digest);
  assert.equal([...index.branches()], [refOf(letter)]);

  assert.is.not(await index.apply([refOf(letter)]), filled);
  assert.is(await index.digestOf(refOf(letter)), undefined);
  assert.equal([...index.branches()], []);
});

test('replaces all of a comment, and the last change in a batch wins', async () => {
  const rig = await StoreRig.with(letter);
  await rig.put({ id: letter.id, text: 'first' }, { id: letter.id, text: 'second' });
  assert.equal([await rig.found('rural OR first'), await rig.found('second')], [[], [letter.id]]);
  runSql(rig.layout.index, "INSERT INTO words (words) VALUES ('integrity-check')");
});

test('finds an ʻokina in rows of release 0.1.0, before and after their migration', async () => {
  const rig = await StoreRig.with({ id: idOf(1), text: 'placeholder' });
  const text = "Hawaiʻi and O'ahu".replace("'", "''");
  for (const sql of [
    "INSERT INTO words (words, rowid, text) SELECT 'delete', id, text FROM passages WHERE text = 'placeholder'",
    `INSERT INTO words (rowid, text) SELECT id, '${text}' FROM passages WHERE text = 'placeholder'`,
    `UPDATE passages SET text = '${text}' WHERE text = 'placeholder'`,
    'ALTER TABLE passages DROP COLUMN structure',
    'DROP TABLE columns',
    'PRAGMA user_version = 2',
  ]) {
    runSql(rig.layout.index, sql);
  }
  assert.equal(await rig.found("Hawaiʻi O'ahu"), [idOf(1)]);
  const migrated = embeddedIndex.openForWriting(rig, { warn() {} });
  assert.equal(await rig.found("Hawaii Oahu Hawaiʻi O'ahu -ahu"), [idOf(1)]);
  await migrated.apply([refOf({ id: idOf(1) })]);
  migrated.close();
  assert.equal(await rig.found('Hawaii OR ahu'), []);
});

test('keeps one name in two dockets apart', async () => {
  const other = { id: 'letter', docket: 'XYZ-2026-0002', text: 'shared word' };
  const rig = await StoreRig.with({ id: 'letter', text: 'shared word' }, other);
  assert.is((await rig.search('shared')).comments, 2);
  await rig.remove(other);
  assert.equal(
    (await rig.search('shared')).hits.map(({ docket }) => docket),
    [DOCKET],
  );
});

test('both stores list every branch while branches are being removed', async () => {
  const rig = await StoreRig.with(...Array.from({ length: 5003 }, (_, number) => ({ id: idOf(number) })));
  for (const store of [rig.index, rig.bib]) {
    let listed = 0;
    for (const ref of store.branches()) if (listed++ % 1000 === 0) await store.apply([ref]);
    assert.is(listed, 5003);
    assert.is([...store.branches()].length, 4997);
  }
});

test('opening and reading the stamp write nothing', async () => {
  const rig = await StoreRig.with(letter);
  const files = () => readdirSync(rig.layout.data).map((name) => rawBytes(`${rig.layout.data}/${name}`));
  rig.close();
  const before = files();
  rig.reopen();
  await Promise.all([rig.index.stamp(), rig.bib.stamp()]);
  rig.close();
  embeddedIndex.openForReading(rig)!.close();
  assert.ok(files().join() === before.join());
});

test('opening for reading makes no file', () => {
  const layout = new Layout(scratchFolder());
  assert.is(embeddedIndex.openForReading({ layout }), undefined);
  assert.equal(readdirSync(layout.root), []);
});

test('after a scrub, neither file holds a word of anything replaced or removed', async () => {
  const change = fc.tuple(fc.nat(5), fc.constantFrom('put', 'put', 'withdraw', 'remove'), fc.nat(300));
  const history = fc.array(fc.array(change, { minLength: 1 }), { minLength: 1, maxLength: 20, size: 'max' });
  const property = fc.asyncProperty(history, async (batches) => {
    const rig = new StoreRig();
    const live = new Map<string, string>();
    const secrets: string[] = [];
    for (const batch of batches) {
      const puts = [];
      for (const [number, action, length] of batch) {
        const id = idOf(number);
        // FTS5 leaves out the start that a word shares with the one before, so the end is looked for.
        const secret = `qzx${secrets.length}xzq`;
        const text = `${secrets.push(secret)}w${secret} filler `.repeat(length + 1);
        live.delete(id);
        if (action === 'remove') await rig.put(...puts.splice(0)).then(() => rig.remove({ id }));
        else if (action === 'withdraw') puts.push({ id, withdrawn: true });
        else {
          puts.push({ id, text, note: text, files: [{ title: text.slice(0, 30), pages: [text] }] });
          live.set(id, secret);
        }
      }
      await rig.put(...puts);
    }
    await Promise.all([rig.index.scrub(), rig.bib.scrub()]);
    for (const bytes of [rawBytes(rig.layout.index), rawBytes(rig.layout.bib)]) {
      assert.equal([...new Set(bytes.match(/qzx\d+xzq/g))].toSorted(), [...live.values()].toSorted());
    }
    assert.equal(await rig.found('filler'), [...live.keys()].toSorted());
    rig.close();
  });
  await fc.assert(property, { seed: 2, numRuns: 15 });
});

test('a damaged file is built again, with a warning', async () => {
  const damages = [
    (path: string) => writeFileSync(path, 'not a database '.repeat(500)),
    (path: string) => truncateSync(path, 5000),
    (path: string) => runSql(path, 'DROP TABLE store'),
  ];
  for (const damage of damages) {
    const rig = await StoreRig.with(letter);
    const stamp = await rig.index.stamp();
    rig.close();
    damage(rig.layout.index);
    assert.is(embeddedIndex.openForReading(rig), undefined);
    assert.match(
      String(await failureOf(rig.search('rural'))),
      /is damaged\.\nDelete it and run "pipeline build"/,
    );
    rig.reopen();
    assert.equal(rig.warnings, [`${rig.layout.index} is damaged, so it is being built again.`]);
    assert.is.not(await rig.index.stamp(), stamp);
    await rig.put(letter);
    assert.is((await rig.search('rural')).total, 1);
  }
});

test('a file from a later version is refused untouched', async () => {
  const rig = await StoreRig.with(letter);
  rig.close();
  runSql(rig.layout.index, 'PRAGMA user_version = 99');
  const before = rawBytes(rig.layout.index);
  const isNewerFormat = (error: unknown) => error instanceof NewerFormat;
  assert.throws(() => embeddedIndex.openForWriting(rig, { warn() {} }), isNewerFormat);
  assert.ok(isNewerFormat(await failureOf(rig.search('rural'))));
  assert.ok(rawBytes(rig.layout.index) === before);
});

test.run();
