// Pulling from a mirror, on disk and over HTTP, and what happens to what the user touched.

import { existsSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { describeProvenance } from '../../../src/sources/provenance.ts';
import { closeDate } from '../../../src/workspace/docket-file.ts';
import { s3Error } from '../../fakes/bucket.ts';
import { BLOCK_PAGE } from '../../fakes/downloads.ts';
import { commentDetail, MirrorFolder } from '../../support/mirror.ts';
import { filesUnder } from '../../support/raw-bytes.ts';
import { realData, withRealData } from '../../support/real-data.ts';
import { scratchFolder, writeFile } from '../../support/scratch.ts';
import { DOCKET, errorOf, idOf, numbers, World } from './world.ts';

const LETTER = { 'attachment_1.txt': 'We object.' };

async function pulledWorld() {
  const world = new World().useMirrorFolder();
  world.mirror.put(DOCKET, idOf(2), { comment: 'First<br/>draft &amp; more', files: LETTER });
  world.mirror.put(DOCKET, idOf(3));
  await world.pull();
  return world;
}

test('stores the record, every rendition, and the docket', async () => {
  const world = new World().useMirrorFolder();
  const files = { 'attachment_1.pdf': 'a', 'attachment_1.docx': 'b', 'content.pdf': 'c' };
  world.mirror.put(DOCKET, idOf(2), { comment: 'A&nbsp;<b>b</b><br/>c', files, withheld: [2] });
  world.mirror.putDocket(DOCKET, { title: 'Fees' });
  world.mirror.putDocument(DOCKET, idOf(1), { commentEndDate: '2026-09-15T03:59:59Z' });
  const { changes, writes, faults } = await world.pull();
  assert.equal([changes, faults, writes.length], [['added 0002'], [], 4]);
  assert.is(world.record(2).text, 'A b\nc');
  assert.equal(world.record(2).attachments, [
    { number: 0, title: null, files: ['content.pdf'], restriction: null },
    { number: 1, title: 'Letter 1', files: ['attachment_1.docx', 'attachment_1.pdf'], restriction: null },
    { number: 2, title: 'Letter 2', files: [], restriction: 'Copyrighted' },
  ]);
  assert.equal([world.docket().record.title, closeDate(world.docket().record)], ['Fees', '2026-09-14']);
  assert.match(
    describeProvenance(world.comment(idOf(2)).provenance)[0]!,
    /^record: from the mirror \(raw-data\/.*0002\.json\)/,
  );
});

test('reads the layout of mirrulations-fetch, and a mirror named at any level', async () => {
  const [fetched, bucket] = [new MirrorFolder(scratchFolder(), 'fetch'), new MirrorFolder(scratchFolder())];
  for (const mirror of [fetched, bucket]) mirror.put(DOCKET, idOf(2), { files: LETTER });
  for (const path of [
    fetched.path,
    join(fetched.path, DOCKET),
    join(bucket.path, 'raw-data', 'ABC', DOCKET),
  ]) {
    const world = new World().useMirrorFolder(path);
    await world.pull();
    assert.is(world.text(2, 'attachment_1.txt'), 'We object.');
  }
});

test('writes nothing when idle, forced, touched, or without its cache', async () => {
  const world = await pulledWorld();
  const before = world.stamps();
  await world.pull();
  await world.pull([], { force: true });
  for (const name of filesUnder(world.mirror.path)) utimesSync(join(world.mirror.path, name), 1, 1);
  await world.pull();
  writeFileSync(
    join(world.layout.cache, 'sources', 'seen.sqlite'),
    'not a database, but long enough to be read',
  );
  await world.pull();
  rmSync(world.layout.cache, { recursive: true });
  assert.equal((await world.pull()).changes, []);
  assert.equal(world.stamps(), before);
});

test('the newest version wins, however the versions are numbered', async () => {
  const world = new World().useMirrorFolder();
  for (const number of numbers(0, 11)) {
    world.mirror.put(DOCKET, idOf(2), { comment: `v${number}`, modifyDate: '2026-08-05T00:00:00Z' });
  }
  world.mirror.put(DOCKET, idOf(3), { comment: 'newer', modifyDate: '2026-08-09T00:00:00Z' });
  world.mirror.put(DOCKET, idOf(3), { comment: 'older' });
  world.mirror.putRaw(
    DOCKET,
    `${idOf(4)}(1)(2).json`,
    JSON.stringify(commentDetail(DOCKET, idOf(4), { comment: 'stacked' })),
  );
  await world.pull();
  assert.equal(
    [2, 3, 4].map((number) => world.record(number).text),
    ['v10', 'newer', 'stacked'],
  );
});

test('an edit replaces text and files, and sets aside a file that is no longer declared', async () => {
  const world = await pulledWorld();
  world.mirror.putFile(DOCKET, idOf(2), 'attachment_1.txt', 'We assent.');
  assert.equal((await world.pull()).changes, ['changed 0002']);
  assert.is(world.text(2, 'attachment_1.txt'), 'We assent.');
  world.mirror.put(DOCKET, idOf(2), { comment: 'Final', files: { 'attachment_2.txt': 'Other' } });
  await world.pull();
  assert.equal(
    [world.record(2).text, filesUnder(world.path(2))],
    ['Final', ['attachment_2.txt', 'comment.json']],
  );
  assert.equal(filesUnder(world.layout.withdrawn), [join(DOCKET, idOf(2), 'attachment_1.txt')]);
});

test('a withdrawal sets aside the old record and files, or deletes them', async () => {
  for (const withdrawn of ['set-aside', 'delete'] as const) {
    const world = await pulledWorld();
    world.config = { ...world.config, withdrawn };
    world.mirror.put(DOCKET, idOf(2), {
      withdrawn: true,
      reasonWithdrawn: 'Asked',
      comment: 'draft',
      files: LETTER,
    });
    world.mirror.put(DOCKET, idOf(4), { withdrawn: true });
    assert.equal((await world.pull()).changes, ['added 0004', 'withdrawn 0002', 'withdrawn 0004']);
    const { text, attachments, withdrawnReason } = world.record(2);
    assert.equal(
      [text, attachments, withdrawnReason, filesUnder(world.path(2))],
      ['', [], 'Asked', ['comment.json']],
    );
    const aside = join(world.layout.withdrawn, DOCKET, idOf(2));
    const kept = existsSync(aside) ? filesUnder(aside) : [];
    assert.equal(kept, withdrawn === 'delete' ? [] : ['attachment_1.txt', 'comment.json']);
  }
});

test('a tombstone or a bad object is a gap until a good copy comes', async () => {
  const world = await pulledWorld();
  world.mirror.putRaw(DOCKET, `${idOf(2)}_UNAVAILABLE`, 'HTTP 500');
  world.mirror.putRaw(DOCKET, `${idOf(3)}(1).json`, '');
  world.mirror.putRaw(DOCKET, `${idOf(4)}_UNAVAILABLE`, 'HTTP 404');
  world.mirror.putRaw(DOCKET, `${idOf(5)}.json`, '{"data":');
  for (const _ of ['first', 'idle']) {
    assert.equal((await world.pull()).faults, []);
    assert.equal(world.gaps(), ['failed 0003', 'missing 0004', 'failed 0005']);
  }
  assert.equal(world.held(), [idOf(2), idOf(3)]);
  for (const number of [3, 4, 5]) world.mirror.put(DOCKET, idOf(number));
  await world.pull();
  assert.equal([world.gaps(), world.held().length], [[], 4]);
});

test('gaps come back after a pull that died before saving them, or a deleted docket.json', async () => {
  const world = await pulledWorld();
  const path = join(world.layout.docketFolder(DOCKET), 'docket.json');
  const before = readFileSync(path);
  world.mirror.putRaw(DOCKET, `${idOf(4)}.json`, '');
  world.mirror.putFile(DOCKET, idOf(5), 'attachment_1.txt', 'A file with no record');
  writeFileSync(world.path(2, 'attachment_1.txt'), 'My notes');
  const expected = ['changed 0002 attachment_1.txt', 'failed 0004', 'missing 0005'];
  // A folder in its place makes the save fail.
  const report = () => [rmSync(path, { recursive: true }), writeFile(join(path, 'x'), '')];
  await errorOf(() => world.pull([], { report }));
  rmSync(path, { recursive: true });
  writeFileSync(path, before);
  await world.pull();
  assert.equal(world.gaps(), expected);
  rmSync(path);
  await world.pull();
  assert.equal(world.gaps(), expected);
});

test('an old record that lists no attachments gets the files stored beside it', async () => {
  const world = new World().useMirrorFolder();
  const { data } = commentDetail(DOCKET, idOf(2), { files: LETTER });
  world.mirror.putRaw(DOCKET, `${idOf(2)}.json`, JSON.stringify({ data }));
  await world.pull();
  assert.equal(world.gaps(), ['incomplete 0002']);
  world.mirror.putFile(DOCKET, idOf(2), 'attachment_1.txt', 'Found');
  await world.pull();
  assert.equal([world.gaps(), world.text(2, 'attachment_1.txt')], [[], 'Found']);
});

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

test('a limit counts only comments that need work', async () => {
  const world = new World().useMirrorFolder();
  for (const number of numbers(2, 5)) world.mirror.put(DOCKET, idOf(number), { files: LETTER });
  const runs = [];
  for (const _ of numbers(0, 4)) {
    const { changes, cutShort } = await world.pull([DOCKET], { limit: 2 });
    runs.push(`${changes.length} ${cutShort}`);
    rmSync(world.layout.cache, { recursive: true });
  }
  assert.equal(runs, ['2 true', '2 true', '1 false', '0 false']);
});

test('a comment or a link pulls that comment alone', async () => {
  const world = new World().useMirrorFolder();
  for (const number of [2, 3, 4, 20_000]) world.mirror.put(DOCKET, idOf(number), { files: LETTER });
  const { selection } = await world.pull([
    `comment:${idOf(2).toLowerCase()}`,
    `https://www.regulations.gov/comment/${idOf(3)}`,
  ]);
  assert.equal(
    [selection, world.held()],
    [[{ id: DOCKET, comments: [idOf(2), idOf(3)] }], [idOf(2), idOf(3)]],
  );
  assert.is((await errorOf(() => world.pull([`comment:${idOf(2000)}`]))).code, 'unknown-comment');
  assert.equal((await world.pull([])).changes, ['added 0004', 'added 20000']);
});

test('a mistyped docket is an error alone, a fault among others, and never a folder', async () => {
  const world = await pulledWorld();
  const error = await errorOf(() => world.pull(['docket:ABC-2026-0010'], { offline: true }));
  assert.fixture(
    error.message,
    `No source has a docket "ABC-2026-0010", and this workspace does not hold it.
Did you mean "ABC-2026-0001"? Check the id, or build without --offline.`,
  );
  writeFile(join(world.layout.commentFolder('My letters', 'one'), 'a.txt'), 'Mine');
  const { selection, faults } = await world.pull(['ABC-2026-0010', 'docket:../../x', 'my letters']);
  assert.equal([selection, faults.length], [[{ id: 'My letters' }], 2]);
  assert.equal(readdirSync(world.layout.comments).toSorted(), [DOCKET, 'My letters']);
});

test('no name from a source leaves its folder or replaces a file of the workspace', async () => {
  const world = new World().useMirrorFolder();
  const downloads = await world.useDownloads();
  downloads.intercept = () => ({ body: 'Bytes' });
  const detail = commentDetail(DOCKET, idOf(2), { missing: ['attachment_1.txt'] });
  detail.included![0]!.attributes.fileFormats = [
    '..%2F..%2Fx.txt',
    '..\\y.pdf',
    'comment.json',
    'combined.md',
  ].map((name) => ({
    fileUrl: `https://downloads.regulations.gov/${idOf(2)}/${name}`,
    format: 'txt',
    size: 5,
  }));
  world.mirror.putRaw(DOCKET, `${idOf(2)}.json`, JSON.stringify(detail));
  world.mirror.putRaw(DOCKET, `${idOf(3)}.json`, JSON.stringify(commentDetail(DOCKET, '../../z')));
  world.mirror.putRaw(DOCKET, 'docket.json.json', JSON.stringify(commentDetail(DOCKET, 'docket.json')));
  await world.pull();
  assert.equal(filesUnder(world.path(2)), [
    'attachment_1.json',
    'attachment_1.md',
    'attachment_1.pdf',
    'attachment_1.txt',
    'comment.json',
  ]);
  assert.equal([world.held(), world.gaps().length], [[idOf(2)], 2]);
});

test('a folder that cannot be written costs one comment', async () => {
  const world = await pulledWorld();
  writeFileSync(join(world.layout.docketFolder(DOCKET), idOf(4)), 'A file in the way');
  for (const number of [4, 5]) world.mirror.put(DOCKET, idOf(number));
  const { changes, faults } = await world.pull();
  assert.equal([changes, faults.length], [['added 0005'], 1]);
});

test('over HTTP, follows pages and fetches only what is new', async () => {
  const world = new World();
  const bucket = await world.useBucket();
  bucket.pageSize = 3;
  world.mirror.putDocket(DOCKET, { title: 'Fees' });
  for (const number of numbers(2, 10)) world.mirror.put(DOCKET, idOf(number), { files: LETTER });
  const first = await world.pull();
  assert.equal([first.changes.length, first.requests.mirror], [10, bucket.asked.length]);
  assert.match(first.notices.join(), 'it is not proven');
  assert.is(bucket.takeFetched().length, 21);
  await world.pull();
  assert.equal(bucket.takeFetched(), []);
  world.mirror.put(DOCKET, idOf(2), { comment: 'Edited', files: LETTER });
  world.mirror.putFile(DOCKET, idOf(3), 'attachment_1.txt', 'We assent.');
  await world.pull();
  assert.equal(bucket.takeFetched(), [`${idOf(2)}(1).json`, `${idOf(3)}_attachment_1.txt`]);
  rmSync(world.layout.cache, { recursive: true });
  assert.equal((await world.pull()).writes, []);
  assert.not.match(bucket.takeFetched().join(), 'attachment');
  await world.pull([], { offline: true });
  assert.equal(bucket.asked, []);
});

test('over HTTP, gets past passing faults, and fetches a failed object in the next pull', async () => {
  const world = new World();
  const bucket = await world.useBucket();
  for (const number of numbers(2, 3)) world.mirror.put(DOCKET, idOf(number), { files: LETTER });
  world.mirror.put(DOCKET, idOf(5), { missing: ['attachment_1.pdf'] });
  world.mirror.putFile(DOCKET, idOf(5), 'attachment_1.pdf', BLOCK_PAGE);
  const troubled = new Set<string>();
  bucket.intercept = ({ url }) => {
    if (/0003\.json|0004_att/.test(url.pathname)) return s3Error(404, 'NoSuchKey');
    if (troubled.has(url.href)) return undefined;
    troubled.add(url.href);
    return url.pathname.endsWith('.txt') ? { body: 'We object.', mishap: 'reset' } : s3Error(503, 'SlowDown');
  };
  assert.fixture(
    (await world.pull()).faults.join().replace(/^\S+: /, ''),
    'The mirror answered HTTP 404 for an object that it lists. 1 more failed too.\nRun the same command again.',
  );
  assert.equal(
    [2, 4, 5].map((number) => filesUnder(world.path(number)).length),
    [2, 1, 1],
  );
  bucket.intercept = undefined;
  const { changes, faults } = await world.pull();
  assert.equal([changes, faults], [['added 0003', 'changed 0004'], []]);
});

test('a mirror that is unreachable, or is no bucket, is one fault and leaves no folder', async () => {
  const world = new World();
  const bucket = await world.useBucket();
  bucket.intercept = () => ({ body: '<html>Sign in to the guest network</html>' });
  assert.match((await world.pull()).faults.join('|'), /^[^|]*did not answer with a bucket listing[^|]*$/);
  await bucket.stop();
  world.environment.PIPELINE_MIRROR = bucket.url.replace('//', '//me:secret@');
  assert.equal((await world.pull([DOCKET, 'ABC-2026-0002'])).faults, [
    `The mirror at ${bucket.url} cannot be reached (ECONNREFUSED).\nCheck the network and the address, or use --offline to build what is held.`,
  ]);
  assert.not(existsSync(world.layout.comments));
});

test('an interrupted pull keeps what it has, leaves no temporary file, and resumes', async () => {
  const world = new World();
  const bucket = await world.useBucket();
  for (const number of numbers(2, 30)) world.mirror.put(DOCKET, idOf(number), { files: LETTER });
  const controller = new AbortController();
  bucket.intercept = ({ url }) =>
    url.pathname.includes('0020_') ? { body: 'We object.', mishap: 'stall' } : undefined;
  let added = 0;
  const noteChange = () => ++added === 10 && controller.abort();
  assert.is(
    (await errorOf(() => world.pull([DOCKET], { signal: controller.signal, noteChange }))).name,
    'AbortError',
  );
  assert.not.match(filesUnder(world.layout.comments).join(), '.tmp');
  assert.equal(
    world.held().map((id) => world.comment(id).record.id),
    world.held(),
  );
  bucket.intercept = undefined;
  assert.is((await world.pull()).changes.filter((change) => change.startsWith('added')).length, 30 - added);
  assert.is(filesUnder(world.layout.comments).filter((name) => name.endsWith('attachment_1.txt')).length, 30);
});

withRealData(test)('real dockets give their known counts', async () => {
  const world = new World().useMirrorFolder(realData('mirror'));
  const expected = { 'USCIS-2006-0044': [863, 2, 404, 3], 'CMS-2022-0163': [647, 1, 249, 249] };
  assert.equal((await world.pull(Object.keys(expected), { offline: true })).faults, []);
  for (const [docket, counts] of Object.entries(expected)) {
    const records = world.held(docket).map((id) => world.comment(id, docket).record);
    const isHeld = records.flatMap(({ id, attachments }) =>
      attachments.map(({ files }) =>
        files.some((name) => existsSync(join(world.layout.commentFolder(docket, id), name))),
      ),
    );
    const withdrawn = records.filter((record) => record.withdrawn);
    assert.equal(
      [records.length, withdrawn.length, isHeld.length, isHeld.filter((held) => !held).length],
      counts,
    );
  }
});

test('a comment that the mirror lists and does not deliver is a gap until it comes', async () => {
  const world = new World();
  const bucket = await world.useBucket();
  for (const number of [2, 3]) world.mirror.put(DOCKET, idOf(number));
  bucket.intercept = ({ url }) => (url.pathname.includes(idOf(3)) ? { status: 403 } : undefined);
  assert.equal([(await world.pull()).faults.length, world.gaps()], [1, ['missing 0003']]);
  bucket.intercept = undefined;
  assert.equal([(await world.pull()).changes, world.gaps()], [['added 0003'], []]);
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
