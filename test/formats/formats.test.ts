// What a release stored must open, whole, in every later one. What a later one stored must be left alone.

import { cpSync, existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import Database from 'better-sqlite3';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { openWorkspace, type Workspace } from '../../src/index.ts';
import { filesUnder } from '../support/raw-bytes.ts';
import { commentId, DOCKET, Rig } from '../support/rig.ts';

const WORKSPACES = join(import.meta.dirname, 'workspaces');
const SEALED = 'ABC-2020-0002';
const releases = readdirSync(WORKSPACES).toSorted((a, b) => a.localeCompare(b, 'en', { numeric: true }));

function copyOf(release: string) {
  const rig = new Rig();
  cpSync(join(WORKSPACES, release), rig.root, { recursive: true });
  return rig;
}

const isSource = (path: string) =>
  /^data.(comments|withdrawn|rules)/.test(path) && !/\.md$|[/\\]out[/\\]/.test(path);
const sourcesIn = (rig: Rig) =>
  filesUnder(rig.root)
    .filter(isSource)
    .map((path) => [path, rig.read(path)]);
const keysIn = (rig: Rig) => rig.bib('SELECT key, url FROM items ORDER BY key');

for (const release of releases) {
  test(`a workspace of ${release} opens with its sources, seal, item keys and coding`, async () => {
    const rig = copyOf(release);
    const [sources, keys] = [sourcesIn(rig), keysIn(rig)];
    const workspace = await openWorkspace(rig.root, { environment: rig.env });
    const { complete, dockets, rules } = await workspace.build({ offline: true });
    assert.equal([rules.ocr!.ran, rules.embed!.ran], [0, 0]);
    assert.equal([complete, dockets.map(({ state }) => state)], [true, ['sealed', 'open']]);
    assert.equal([sourcesIn(rig), keysIn(rig)], [sources, keys]);
    assert.equal((await workspace.verify({ rebuild: true })).problems, []);

    const { hits } = await workspace.search({ query: 'waiver OR ambulances', collection: 'all' });
    assert.equal(hits.map(({ collection, page }) => `${collection} ${page}`).toSorted(), [
      'comments 2',
      'corpus null',
      'rules 100',
    ]);
    assert.is((await workspace.search({ query: 'phone', mode: 'semantic', limit: 1 })).hits.length, 1);
    assert.equal(
      (await workspace.groups()).groups.map(({ members }) => members),
      [[commentId(3), commentId(4)]],
    );
    const coded = await rig.pipeline('export', 'jsonl', '--tag', 'stance:support');
    const { id, note, submitter } = JSON.parse(coded.stdout);
    assert.equal([id, note, submitter], [commentId(2), 'Read twice', 'The Clinic']);
    const [open] = (await workspace.status({ targets: [DOCKET] })).dockets;
    assert.equal([open!.comments, open!.withdrawn, open!.attachments.missing], [4, 1, 1]);
  });

  test(`a workspace of ${release} can be searched before its first build, and is not changed by that`, async () => {
    const rig = copyOf(release);
    const bytes = readFileSync(rig.path('data/index.sqlite'));
    const workspace = await openWorkspace(rig.root, { environment: rig.env });
    const { hits } = await workspace.search({ query: 'waiver OR ambulances', collection: 'all' });
    assert.is(hits.length, 3);
    const near = await workspace.search({ query: '(waivers w/1 matter!) NOT $5', forms: true });
    assert.equal(
      near.hits.map(({ text }) => text),
      ['The waiver matters.'],
    );
    const { docket, id } = hits.find(({ collection }) => collection === 'comments')!;
    assert.match(JSON.stringify(await workspace.readComment(docket!, id)), /waiver|ambulances/i);
    assert.ok(readFileSync(rig.path('data/index.sqlite')).equals(bytes));
  });

  test(`the OCR and vectors of ${release} are kept apart from the cache after one build`, async () => {
    const rig = copyOf(release);
    const workspace = await openWorkspace(rig.root, { environment: rig.env });
    await workspace.build({ offline: true });
    rig.remove('data/cache');
    const { complete, rules } = await workspace.build({ offline: true });
    assert.equal([complete, rules.ocr!.ran, rules.embed!.ran], [true, 0, 0]);
    assert.is(rules.ocr!.cached, filesUnder(rig.root).filter((path) => path.endsWith('.png')).length);
    assert.is((await workspace.search({ query: 'phone', mode: 'semantic', limit: 1 })).hits.length, 1);
  });
}

async function codingIn(workspace: Workspace) {
  const { excerpts } = await workspace.excerpts({ members: true });
  const { people, comments } = await workspace.review();
  const { entries } = await workspace.reviewLog();
  return {
    // What `learned` suggests may change with a release.
    excerpts: excerpts
      .filter(({ by }) => by !== 'learned')
      .map(({ id, topic, position, by, state, note, quote }) =>
        [id, topic, position, by, state, note, quote].join('|'),
      )
      .toSorted(),
    people: people.map(({ name, assigned, read }) => `${name} ${assigned} ${read}`),
    read: [comments.read, comments.covered],
    logged: entries.length,
  };
}

for (const release of releases.filter((name) => existsSync(join(WORKSPACES, name, 'topics.yaml')))) {
  test(`a workspace of ${release} opens with its outline, excerpts, review and what was learned`, async () => {
    const rig = copyOf(release);
    const learned = rig.read('data/learned.json');
    const workspace = await openWorkspace(rig.root, { environment: rig.env });
    const { list } = await workspace.outline();
    assert.equal([list.length, list[0]!.response], [4, 'The fee stays.']);
    const stored = await codingIn(workspace);
    const [coded, others] = [true, false].map((isOnExhibit) =>
      stored.excerpts.filter((row) => row.includes('|change|analyst|placed|') === isOnExhibit),
    );
    assert.is(coded!.length, 10);
    // The query also finds "An exhibit.", which was rejected.
    assert.equal(others, [
      `${SEALED}-0002|delay||assistant|placed||old remark`,
      `${commentId(2)}|letters||query|placed||A cover letter.`,
      `${commentId(3)}|telephone|support|analyst|placed|In both copies|visits by telephone`,
      `${commentId(4)}|telephone|support|analyst|placed|In both copies|visits by telephone`,
      `${commentId(5)}|letters||analyst|withdrawn||`,
    ]);
    assert.equal([stored.people, stored.read, stored.logged], [['analyst 1 1', 'colleague 2 0'], [1, 1], 18]);

    await workspace.clean();
    await workspace.build({ offline: true });
    assert.equal(await codingIn(workspace), stored);
    assert.is(rig.read('data/learned.json'), learned);
    assert.ok((await workspace.excerpts({ by: 'learned' })).total > 0);
  });
}

test('the OCR of 0.1.0 is read once more in an open docket, after a notice of the cost', async () => {
  const rig = copyOf('0.1.0-scan');
  const workspace = await openWorkspace(rig.root, { environment: rig.env });
  assert.is((await workspace.plan()).notices, undefined);
  await workspace.unseal(SEALED);
  const { notices = [] } = await workspace.plan();
  assert.match(notices.join(), 'OCR will read up to 1 page once more');
  const said: string[] = [];
  const { rules } = await workspace.build({
    offline: true,
    onEvent(event) {
      if (event.kind === 'notice') said.push(event.message);
      if (event.kind === 'deferred' && event.rule === 'ocr') said.push('read');
    },
  });
  assert.equal([said.filter((line) => /^OCR|^read$/.test(line)), rules.ocr!.ran], [[...notices, 'read'], 1]);
  assert.is((await workspace.search({ query: '"rural clinics open"' })).hits.length, 1);
  assert.is((await workspace.plan()).notices, undefined);
});

/** Gives the version that the file had. */
function makeFuture(path: string) {
  if (path.endsWith('.sqlite')) {
    const database = new Database(path);
    const version = database.pragma('user_version', { simple: true });
    database.pragma('user_version = 999');
    database.close();
    return version as number;
  }
  const text = readFileSync(path, 'utf8');
  const [, before = '', version] = /(\bversion"?:? ?)(\d+)/.exec(text) ?? [];
  writeFileSync(path, text.replace(before + version, `${before}999`));
  return Number(version);
}

test('every stored format has a version, and a later one is refused untouched', async () => {
  const stored = filesUnder(join(WORKSPACES, releases.at(-1)!)).filter(
    (path) =>
      /\.(sqlite|json)$|pipeline\.lock|topics\.yaml|supplied\.txt/.test(path) && !path.includes('withdrawn'),
  );
  const oneOfEach = new Map<string, string>(stored.map((path) => [basename(path), path]));
  assert.ok(oneOfEach.size >= 12);
  for (const path of oneOfEach.values()) {
    const rig = copyOf(releases.at(-1)!);
    assert.ok(makeFuture(rig.path(path)) >= 1, `${path} has no version`);
    const bytes = readFileSync(rig.path(path));
    rig.withMirror();
    const workspace = await openWorkspace(rig.root, { environment: rig.env });
    const said = await workspace
      .build({ offline: true })
      .then(async (built) => JSON.stringify([built, await workspace.verify()]))
      .catch(String);
    assert.match(said, /format version 999/, `${path} was not refused: ${said}`);
    await workspace.seal(SEALED).catch(String);
    await workspace.unseal(SEALED).catch(String);
    if (!/cache.*json$/.test(path)) await workspace.clean().catch(String);
    assert.ok(readFileSync(rig.path(path)).equals(bytes), `${path} was changed`);
  }
});

test.run();
