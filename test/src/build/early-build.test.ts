// Comments are built while the pull goes on.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { API_KEY, FakeApi } from '../../fakes/api.ts';
import { FakeBucket } from '../../fakes/bucket.ts';
import { filesHolding } from '../../support/raw-bytes.ts';
import { commentId, DOCKET, inComment, Rig, stepsIn, until } from '../../support/rig.ts';

const [FIRST, LAST] = [2, 9];
const HELD_BACK = [8, 9];

/** A bucket that answers for its last comments only once it is told to. */
async function rigWithSlowBucket(environment = {}) {
  const rig = new Rig();
  const mirror = rig.withMirror();
  mirror.putDocket(DOCKET, { title: 'Fees' });
  for (let number = FIRST; number <= LAST; number++) {
    const files = { 'attachment_1.txt': `Letter ${number} on ambulances` };
    mirror.put(DOCKET, commentId(number), { comment: 'We oppose the new fees for clinics.', files });
  }
  const bucket = await new FakeBucket(mirror.path).start();
  let release = () => {};
  const released = new Promise<void>((resolve) => (release = resolve));
  bucket.holdBack = ({ url }) =>
    HELD_BACK.some((number) => url.pathname.includes(commentId(number))) ? released : undefined;
  Object.assign(rig.env, { PIPELINE_MIRROR: bucket.url }, environment);
  rig.config(`dockets: ['${DOCKET}']`);
  const workspace = await rig.library();
  const search = () => workspace.search({ query: 'ambulances' });
  const untilFirstAreFound = () =>
    until(
      async () => (await search().catch(() => undefined))?.comments === 6,
      'the first comments are found',
    );
  return { rig, workspace, release, search, untilFirstAreFound };
}

// Each case waits some seconds for its first round, so they wait side by side.
test('the first comments are searchable during a pull, which never looks finished until it is', async () => {
  await Promise.all([finishedPull(), interruptedPull(), pullThatChangesBuiltComments()]);
});

async function finishedPull() {
  const { workspace, release, search, untilFirstAreFound } = await rigWithSlowBucket();
  const announced: string[] = [];
  const building = workspace.build({
    onEvent: (event) => event.kind === 'changed' && announced.push(`${event.comment} ${event.change}`),
  });
  await untilFirstAreFound();
  assert.match((await search()).notices!.join(), `The pull of ${DOCKET} has not finished`);
  const [during] = (await workspace.status({ gaps: true })).dockets;
  assert.match(JSON.stringify(during), 'A pull has not finished');

  release();
  const built = await building;
  assert.equal([built.complete, built.dockets[0]!.comments], [true, { added: 8, changed: 0, withdrawn: 0 }]);
  assert.equal(stepsIn(built), { extract: 8, combine: 8, bib: 8, index: 8, groups: 8 });
  assert.equal(
    announced.toSorted(),
    Array.from({ length: 8 }, (_, at) => `${commentId(FIRST + at)} added`),
  );
  const { comments, notices } = await search();
  assert.equal([comments, notices], [8, []]);
  assert.equal((await workspace.verify({ rebuild: true })).problems, []);
}

async function interruptedPull() {
  const { rig, workspace, release, search, untilFirstAreFound } = await rigWithSlowBucket();
  const stop = new AbortController();
  const building = workspace.build({ signal: stop.signal });
  await untilFirstAreFound();
  stop.abort();
  assert.is((await building).complete, false);
  assert.match((await search()).notices!.join(), `The pull of ${DOCKET} has not finished`);
  assert.ok(rig.exists(inComment(FIRST, 'combined.md')));

  release();
  assert.is(stepsIn(await workspace.build()).index, HELD_BACK.length);
  assert.equal((await workspace.verify({ rebuild: true })).problems, []);
}

async function pullThatChangesBuiltComments() {
  const api = await new FakeApi().start();
  const modifyDate = '2026-09-01T12:00:00Z';
  api.putDocket(DOCKET, { title: 'Fees' });
  api.put(DOCKET, commentId(2), { modifyDate, withdrawn: true, comment: null });
  api.put(DOCKET, commentId(3), { modifyDate, comment: 'We now support the helicopters.' });
  const { rig, workspace, release, untilFirstAreFound } = await rigWithSlowBucket({
    PIPELINE_API_URL: api.baseUrl,
    REGULATIONS_GOV_API_KEY: API_KEY,
  });
  const announced: string[] = [];
  const building = workspace.build({
    onEvent: (event) => event.kind === 'changed' && announced.push(event.change),
  });
  await untilFirstAreFound();
  release();
  assert.equal((await building).failures, []);
  assert.equal(
    announced.filter((change) => change !== 'added'),
    ['withdrawn'],
  );
  assert.is((await workspace.search({ query: 'helicopters' })).comments, 1);
  const holding = filesHolding(rig.path('data'), 'Letter 2 on');
  assert.equal(
    holding.filter((path) => !path.includes('withdrawn')),
    [],
  );
  assert.equal((await workspace.verify({ rebuild: true })).problems, []);
}

test('a search and an export say so while a build is running', async () => {
  const rig = new Rig();
  rig.withMirror().put(DOCKET, commentId(2), { comment: 'Ambulances' });
  rig.config(`dockets: ['${DOCKET}']`);
  const workspace = await rig.library();
  await workspace.build();
  rig.write('data/.lock.holder', 'pipeline build (process 1)');
  assert.match((await workspace.search({ query: 'ambulances' })).notices!.join(), 'A build has not finished');
  assert.match((await rig.pipeline('search', 'ambulances')).stdout, 'A build has not finished');
  assert.match(
    (await workspace.export('csv', { out: 'all.csv' })).notices!.join(),
    'A build has not finished',
  );
});

test.run();
