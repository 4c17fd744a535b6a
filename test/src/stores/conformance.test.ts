// What every store must do. The suite walks the list of stores, to which it adds a toy one with no other edit.

import { copyFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { openWorkspace } from '../../../src/index.ts';
import { STORES } from '../../../src/stores/store-list.ts';
import { Layout } from '../../../src/workspace/paths/layout.ts';
import { filesHolding } from '../../support/raw-bytes.ts';
import { commentId, DOCKET, inComment, Rig } from '../../support/rig.ts';
import { failureOf, rawBytes, runSql } from './rig.ts';
import { openings } from './toy-store.ts';

STORES.push(openings);

const embed = {
  name: 'letters',
  dimensions: 26,
  embed: async (texts) =>
    texts.map((text) => 'abcdefghijklmnopqrstuvwxyz'.split('').map((letter) => text.split(letter).length)),
};
const TEXTS = {
  2: 'Marigold Clinic asks you to keep paying for visits by telephone, since many patients have no other way to reach us.',
  3: 'The fee schedule should count the miles that an ambulance drives between counties, and the hours that it waits.',
};
const refOf = (number: number) => ({ tree: DOCKET, branch: commentId(number) });
const write = (rig: Rig, number: number, record) =>
  rig.write(inComment(number, 'comment.json'), JSON.stringify(record));
const open = (rig: Rig) => openWorkspace(rig.root, { environment: rig.env, config: { embed } });

const built = new Rig();

test.before(async () => {
  for (const [number, text] of Object.entries(TEXTS)) write(built, Number(number), { text });
  built.write('topics.yaml', 'topics:\n  - { id: pay, title: Pay, query: paying OR fee* }\n');
  assert.ok((await (await open(built)).build()).complete);
});

/** The pieces of a value that are long enough to be looked for among a file's bytes, as text or as decoded base64. */
const tracesOf = (value) =>
  (JSON.stringify(value ?? null).match(/(?<=")[^"\\]{20,}(?=")/g) ?? []).flatMap((text) => [
    text,
    Buffer.from(text, 'base64').toString('latin1'),
  ]);

for (const kind of STORES) {
  async function setUp() {
    const rig = new Rig();
    cpSync(built.root, rig.root, { recursive: true });
    const [layout, workspace] = [new Layout(rig.root), await open(rig)];
    async function reading(read) {
      const store = await kind.openForReading({ layout, environment: {} });
      try {
        return store && (await read(store));
      } finally {
        await store?.close();
      }
    }
    const problems = async (options) => (await workspace.verify(options)).problems;
    const held = async () => (await reading((store) => store.branchesIn(DOCKET)))?.toSorted() ?? [];
    return { rig, workspace, file: kind.file(layout), reading, problems, held };
  }
  const both = [commentId(2), commentId(3)];

  test(`${kind.name} is built, verified, cleaned and built again`, async () => {
    const { rig, workspace, reading, problems, held } = await setUp();
    assert.equal([await held(), await problems({ rebuild: true })], [both, []]);
    assert.equal(await reading((store) => [...store.branches()]), [refOf(2), refOf(3)]);
    await workspace.clean();
    assert.equal(await held(), []);
    assert.equal(
      filesHolding(rig.path('data'), 'Marigold').map((path) => basename(path)),
      ['comment.json'],
    );
    await workspace.build();
    assert.equal([await held(), await problems()], [both, []]);
  });

  test(`${kind.name} loses the rows of a comment that is gone`, async () => {
    const { rig, workspace, held } = await setUp();
    rig.remove(inComment(3));
    await workspace.build();
    assert.equal(await held(), [commentId(2)]);
  });

  test(`an earlier copy of ${kind.name} is found out by verify, and put right by a build`, async () => {
    const { rig, workspace, file, problems } = await setUp();
    write(rig, 3, {
      text: 'On second thoughts, the agency should leave every one of these ambulance fees as it is.',
    });
    await workspace.build();
    copyFileSync(kind.file(new Layout(built.root)), file);
    assert.equal(await problems(), [
      { id: commentId(3), file: basename(file), problem: 'altered since it was built' },
    ]);
    await workspace.build();
    assert.equal(await problems({ rebuild: true }), []);
  });

  test(`damage to ${kind.name} is named, and then either mended or left untouched`, async () => {
    const { workspace, file, problems } = await setUp();
    const garbage = Buffer.alloc(8192, 0xa5);
    writeFileSync(file, garbage);
    assert.equal(await problems(), [{ id: 'data', file: basename(file), problem: 'damaged' }]);
    if (kind.name === 'bib') {
      for (const refused of ['build', 'clean'])
        assert.is((await failureOf(workspace[refused]())).code, 'damaged-bib');
      return assert.ok(readFileSync(file).equals(garbage));
    }
    const notices = [];
    await workspace.build({ onEvent: (event) => event.kind === 'notice' && notices.push(event.message) });
    assert.equal([notices, await problems()], [[`${file} is damaged, so it is being built again.`], []]);
  });

  test(`${kind.name} from a later release is refused, and clean then deletes nothing`, async () => {
    const { rig, workspace, file } = await setUp();
    runSql(file, 'PRAGMA user_version = 999');
    const before = STORES.map((each) => rawBytes(each.file(new Layout(rig.root))));
    for (const refused of ['build', 'verify', 'status', 'clean'])
      assert.is((await failureOf(workspace[refused]())).code, 'newer-format', refused);
    assert.ok(STORES.every((each, at) => rawBytes(each.file(new Layout(rig.root))) === before[at]));
    assert.ok(rig.exists('data/cache/build.sqlite') && rig.exists(inComment(2, 'combined.md')));
  });

  test(`a withdrawal leaves nothing of a comment in the bytes of ${kind.name}`, async () => {
    const { rig, workspace, file, reading, problems } = await setUp();
    const tracesIn = async (number) => tracesOf(await reading((store) => store.rowsOf(refOf(number))));
    const before = (await tracesIn(2)).filter((trace) => rawBytes(file).includes(trace));
    write(rig, 2, { withdrawn: true });
    await workspace.build();
    const stillWanted = [...(await tracesIn(2)), ...(await tracesIn(3))];
    const traces = before.filter((trace) => !stillWanted.includes(trace));
    assert.ok(traces.length > 0, 'the test found nothing to look for');
    assert.equal(
      traces.filter((trace) => rawBytes(file).includes(trace)),
      [],
    );
    assert.equal(
      [filesHolding(rig.path('data'), 'Marigold'), filesHolding(rig.path('data'), 'marigold')],
      [[], []],
    );
    assert.equal(await problems(), []);
  });
}

test.run();
