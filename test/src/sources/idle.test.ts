// What a build with nothing to do costs, in looks at the disk and in requests, and what it must still notice.

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { mock } from 'node:test';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { isQuiet } from '../../../src/build/seals/quiet.ts';
import { openWorkspace } from '../../../src/index.ts';
import type { FakeBucket } from '../../fakes/bucket.ts';
import { blankPage, png } from '../../support/documents-scans.ts';
import type { InventedComment } from '../../support/mirror.ts';
import { writeFile } from '../../support/scratch.ts';
import { LETTER } from './pulled-world.ts';
import { DOCKET, errorOf, idOf, numbers, World } from './world.ts';

// A build looks again at a folder that changed in the last three seconds.
test.before(() => {
  const now = Date.now.bind(Date);
  mock.method(Date, 'now', () => now() + 10_000);
});
test.after(() => mock.restoreAll());

/**
 * Returns each stat and each read of something in a comment's folder, as `statSync 0002/comment.json`.
 * No docket in this file may have three shards, since from then on the process would stat files without Node.
 */
async function looksDuring(work: () => Promise<unknown>) {
  const spies = (['statSync', 'readFileSync', 'readdirSync'] as const).map(
    (name) => [name, mock.method(fs, name)] as const,
  );
  syncBuiltinESMExports();
  try {
    await work();
    return spies.flatMap(([name, spy]) =>
      spy.mock.calls.flatMap((call) => {
        const [, path] = String(call.arguments[0]).split(`/comments/${DOCKET}/${DOCKET}-`);
        return path ? `${name} ${path}` : [];
      }),
    );
  } finally {
    for (const [, spy] of spies) spy.mock.restore();
    syncBuiltinESMExports();
  }
}

/** Comment 2 is settled, 3 awaits OCR, 4 has a file that cannot be read, and 5 has one that was denied. */
async function builtWorld() {
  const world = new World().useMirrorFolder();
  const downloads = await world.useDownloads();
  world.mirror.put(DOCKET, idOf(2), { files: LETTER });
  world.mirror.put(DOCKET, idOf(3), { files: { 'attachment_1.png': png(blankPage()) } });
  world.mirror.put(DOCKET, idOf(4), { files: { 'attachment_1.pdf': '%PDF-1.4 and no more' } });
  world.mirror.put(DOCKET, idOf(5), { missing: ['attachment_1.txt'] });
  const workspace = await openWorkspace(world.layout.root, { environment: world.environment });
  const build = (only?: string[]) => workspace.build({ targets: [DOCKET], ocr: false, only });
  await build();
  await build();
  return { world, downloads, workspace, build };
}

test('an idle build stats each file once and reads none, whether or not its comment is settled', async () => {
  const { world, downloads, workspace, build } = await builtWorld();
  downloads.takePaths();
  const looks = await looksDuring(build);
  const paths = numbers(2, 4).flatMap((number) =>
    ['', ...fs.readdirSync(world.path(number))].map((name) => `statSync 000${number}/${name}`),
  );
  assert.equal([looks.toSorted(), downloads.takePaths()], [paths.toSorted(), []]);
  assert.equal([world.gaps(), (await build()).gaps], [['missing 0005 attachment_1.txt'], 3]);
  assert.is((await workspace.build({ targets: [DOCKET] })).rules.ocr!.ran, 1);
});

test('a change is noticed even if a build without a pull has seen it first', async () => {
  const { world, build } = await builtWorld();
  fs.writeFileSync(world.path(2, 'attachment_1.txt'), 'We approve');
  fs.rmSync(world.path(4, 'attachment_1.pdf'));
  await build(['combine']);
  await build();
  assert.equal(world.gaps(), ['changed 0002 attachment_1.txt', 'missing 0005 attachment_1.txt']);
  assert.match(world.text(4, 'attachment_1.pdf'), 'and no more');
});

test('what the pull writes after the scan is built by the same build', async () => {
  const { world, downloads, build } = await builtWorld();
  world.mirror.putFile(DOCKET, idOf(2), 'attachment_1.txt', 'We approve');
  await build();
  assert.match(world.text(2, 'combined.md'), 'We approve');

  await build();
  downloads.put(idOf(5), { 'attachment_1.txt': 'At last.'.padEnd(1000) });
  const now = Date.now();
  const later = mock.method(Date, 'now', () => now + 2 * 3_600_000);
  await build().finally(() => later.mock.restore());
  assert.match(world.text(5, 'combined.md'), 'At last.');
});

test('a comment that the scan does not know yet is still checked', async () => {
  const { world, workspace, build } = await builtWorld();
  world.mirror.put(DOCKET, idOf(6), { files: LETTER });
  await world.pull();
  // This build checks the disk, and is stopped before its engine has seen the comment.
  const stop = new AbortController();
  world.mirror.put(DOCKET, idOf(5000));
  await workspace.build({
    targets: [DOCKET],
    ocr: false,
    signal: stop.signal,
    onEvent: (event) => event.kind === 'pulling' && stop.abort(),
  });
  fs.rmSync(world.path(6, 'attachment_1.txt'));
  await build();
  assert.ok(fs.existsSync(world.path(6, 'attachment_1.txt')));
});

test('a new comment whose download was interrupted is finished by a pull with no other source', async () => {
  const world = new World().useMirrorFolder();
  const downloads = await world.useDownloads();
  world.mirror.put(DOCKET, idOf(2));
  await world.pull();
  await world.pull();
  world.mirror.put(DOCKET, idOf(5000), { missing: ['attachment_1.txt'] });
  downloads.put(idOf(5000), { 'attachment_1.txt': 'At last.'.padEnd(1000) });
  const stop = new AbortController();
  downloads.intercept = () => stop.abort();
  await errorOf(() => world.pull([DOCKET], { signal: stop.signal }));
  world.environment.PIPELINE_MIRROR = 'off';
  await world.pull();
  assert.match(world.text(5000, 'attachment_1.txt'), 'At last.');
});

test('a folder that is renamed during the pull is built under its new name', async () => {
  const world = new World();
  const bucket = await world.useBucket();
  world.mirror.put(DOCKET, idOf(2));
  const folder = (name: string) => world.layout.commentFolder(DOCKET, name);
  writeFile(join(folder('draft-1'), 'letter.txt'), 'Our own letter on ferries.');
  const workspace = await openWorkspace(world.layout.root, { environment: world.environment });
  await workspace.build();
  await workspace.build();
  bucket.intercept = () => {
    if (fs.existsSync(folder('draft-1'))) fs.renameSync(folder('draft-1'), folder('final-1'));
  };
  await workspace.build();
  const found = async () => (await workspace.search({ query: 'ferries' })).hits.map(({ id }) => id);
  assert.equal(await found(), ['final-1']);
});

test('a file that is edited during a long pull is built by the same build', async () => {
  const world = new World();
  world.mirror.put(DOCKET, idOf(2));
  const bucket = await world.useBucket();
  const workspace = await openWorkspace(world.layout.root, { environment: world.environment });
  writeFile(world.path(2, 'notes.txt'), 'A first thought.');
  for (const _ of [1, 2]) await workspace.build({ ocr: false });
  const now = Date.now.bind(Date);
  let delayMs = 0;
  const slow = mock.method(Date, 'now', () => now() + delayMs);
  bucket.intercept = () => {
    delayMs = 120_000;
    writeFile(world.path(2, 'notes.txt'), 'A second thought.');
  };
  await workspace.build({ ocr: false }).finally(() => slow.mock.restore());
  assert.match(world.text(2, 'combined.md'), 'A second thought.');
});

for (const [kind, invented] of [
  ['awaits OCR', { files: { 'attachment_1.png': png(blankPage()) } }],
  ['has a file that was denied', { missing: ['attachment_1.txt'] }],
] satisfies [string, InventedComment][]) {
  test(`a quiet docket is scanned once while it cannot be sealed, because a comment ${kind}`, async () => {
    const world = new World().useMirrorFolder();
    const api = await world.useApi();
    await world.useDownloads();
    const closed = { commentEndDate: '2020-01-01T00:00:00Z', modifyDate: '2020-01-01T00:00:00Z' };
    api.putDocument(DOCKET, idOf(1), closed);
    for (const source of [api, world.mirror])
      source.put(DOCKET, idOf(2), { ...invented, modifyDate: closed.modifyDate });
    const workspace = await openWorkspace(world.layout.root, { environment: world.environment });
    const build = () => workspace.build({ targets: [DOCKET], ocr: false });
    await build();
    await build();
    assert.ok(world.docket().pull.proven && isQuiet(world.docket(), 365));
    assert.equal(
      (await looksDuring(build)).toSorted(),
      ['', ...fs.readdirSync(world.path(2))].map((name) => `statSync 0002/${name}`).toSorted(),
    );
  });
}

/** Returns how each page of comments was asked for since the last call. */
const pagesAsked = (bucket: FakeBucket) =>
  bucket.asked
    .splice(0)
    .filter(({ url }) => url.searchParams.get('prefix')?.endsWith('/comments/'))
    .map(
      ({ url }) => ['start-after', 'continuation-token'].find((key) => url.searchParams.has(key)) ?? 'first',
    )
    .toSorted();

async function bucketWorld() {
  const world = new World();
  const bucket = await world.useBucket();
  bucket.pageSize = 3;
  for (const number of numbers(1, 9)) world.mirror.put(DOCKET, idOf(number * 10));
  await world.pull();
  bucket.takePaths();
  return { world, bucket };
}

test('an idle pull asks for every page at once, and still sees a change in the middle of any page', async () => {
  const { world, bucket } = await bucketWorld();
  await world.pull();
  assert.equal(pagesAsked(bucket), ['first', 'start-after', 'start-after']);

  const record = world.mirror.pathOf(DOCKET, 'comments', `${idOf(50)}.json`);
  const edited = fs.readFileSync(record, 'utf8').replace('Invented', 'Replaced').replace('14:05', '15:05');
  fs.writeFileSync(record, edited);
  assert.equal((await world.pull()).changes, ['changed 0050']);
  world.mirror.put(DOCKET, idOf(25));
  world.mirror.put(DOCKET, idOf(95));
  assert.equal((await world.pull()).changes, ['added 0025', 'added 0095']);
  fs.rmSync(world.path(80), { recursive: true });
  assert.equal([(await world.pull()).changes, world.gaps()], [['added 0080'], []]);
});

test('a bucket that ignores where a page should start is still listed whole', async () => {
  const { world, bucket } = await bucketWorld();
  bucket.intercept = ({ url }) => url.searchParams.delete('start-after');
  world.mirror.put(DOCKET, idOf(95));
  const { changes, faults } = await world.pull();
  assert.equal([changes, faults], [['added 0095'], []]);
});

test('the mirror is listed only once a day while the API has no news and nothing is wanted', async () => {
  const { world, bucket } = await bucketWorld();
  const api = await world.useApi();
  for (const number of numbers(1, 9)) api.put(DOCKET, idOf(number * 10));
  const pull = async () => {
    const { requests, changes } = await world.pull();
    return { isListed: pagesAsked(bucket).length > 0, api: requests.api, changes };
  };
  await pull();
  await pull();
  assert.equal(await pull(), { isListed: false, api: 2, changes: [] });

  world.mirror.put(DOCKET, idOf(50), { withdrawn: true });
  const now = Date.now();
  const nextDay = mock.method(Date, 'now', () => now + 25 * 3_600_000);
  const afterADay = await pull().finally(() => nextDay.mock.restore());
  assert.equal(afterADay.changes, ['withdrawn 0050']);

  const late = { modifyDate: '2026-08-09T00:00:00Z', missing: ['attachment_1.txt'] };
  api.put(DOCKET, idOf(95), late);
  world.mirror.put(DOCKET, idOf(95), late);
  assert.equal(
    [(await pull()).changes, world.comment(idOf(95)).provenance?.source],
    [['added 0095'], 'mirror'],
  );
  await pull();
  assert.equal(await pull(), { isListed: true, api: 2, changes: [] });
  world.mirror.putFile(DOCKET, idOf(95), 'attachment_1.txt', 'Late.'.padEnd(1000));
  assert.equal((await pull()).changes, ['changed 0095']);
});

test.run();
