import { copyFileSync, renameSync } from 'node:fs';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commentId, DOCKET } from '../../../support/rig.ts';
import { CodingRig, LETTER, paragraphs } from './rig.ts';

const CAP = 'cap late fees at eight dollars';
const member = (...own: string[]) => paragraphs(...LETTER, ...own);

test('a passage counts for each member that holds it, and outlives the member on which it was coded', async () => {
  const rig = await CodingRig.of([
    member('I am a nurse, and my zebra agrees. Deferred interest hurt me.'),
    member('I am a nurse in Ohio.'),
    member().replace('eight', 'eighty'),
    member().replace('dollars,', 'dol- lars,'),
    `Please ${CAP}, says this unrelated note.`,
    ...Array.from({ length: 40 }, (_, at) => member(`Signer ${at}`)),
  ]);
  const signers = Array.from({ length: 40 }, (_, at) => at + 6);
  const { workspace } = rig;
  const { excerpts } = await workspace.code(commentId(1), 'fees', { quote: CAP, position: 'support' });
  await workspace.code(commentId(1), 'care', { quote: 'I am a nurse' });
  await workspace.code(commentId(1), 'care', { quote: 'Deferred interest', start: 1000 });
  assert.is(excerpts[0]!.comments, 43);
  assert.equal(await rig.counted('fees'), [1, 2, 4, ...signers]);
  assert.equal(await rig.counted('care'), [1, 1]);
  const [held] = await rig.excerpts({ comment: commentId(4) });
  assert.equal([held!.quote, held!.codedOn], ['cap late fees at eight dol- lars', commentId(1)]);

  rig.post(46, member('A late arrival.'));
  rig.post(2, member().replace('cap', 'never cap').replace('late', 'any'));
  await rig.rebuild();
  assert.equal(await rig.counted('fees'), [1, 4, ...signers, 46]);

  rig.post(1, { withdrawn: true });
  await workspace.build({ only: ['pull'] });
  const hidden = await rig.excerpts({ members: true });
  await rig.rebuild();
  assert.equal(await rig.excerpts({ members: true }), hidden);
  assert.equal(await rig.counted('fees'), [4, ...signers, 46]);
  assert.equal(
    (await rig.excerpts({ comment: commentId(1) })).map(({ topic, state, quote }) => [topic, state, quote]),
    ['fees', 'care', 'care'].map((topic) => [topic, 'withdrawn', '']),
  );
  assert.equal(rig.filesWith('zebra'), []);
});

test('an excerpt follows its words when a build changes only the index', async () => {
  const rig = await CodingRig.of([`Please ${CAP}.`]);
  await rig.workspace.code(commentId(1), 'fees', { quote: CAP });
  rig.post(1, `We have thought again. Please ${CAP}.`);
  await rig.workspace.build({ only: ['pull'] });
  await rig.workspace.build({ only: ['index'] });
  assert.equal(
    (await rig.excerpts()).map(({ quote, start }) => [quote, start]),
    [[CAP, 30]],
  );
});

test('the last member of a form letter keeps the coding of those that were withdrawn, once', async () => {
  const rig = await CodingRig.of([member('Zebra.'), member('Zebras.'), member('Ann.')]);
  for (const number of [1, 2]) {
    await rig.workspace.code(commentId(number), 'fees', { quote: 'protect people from these products' });
    rig.post(number, { withdrawn: true });
  }
  await rig.workspace.build({ only: ['pull'] });
  assert.is((await rig.excerpts({ comment: commentId(3) })).length, 1);
  await rig.rebuild();
  assert.equal([await rig.counted('fees'), rig.filesWith('Zebra')], [[3], []]);
});

test('an excerpt is saved during a build, and placed on the text that the build brings', async () => {
  const rig = await CodingRig.of(['Fees are high.']);
  rig.post(1, 'Rates rose. Fees are high.');
  await Promise.all([rig.rebuild(), rig.workspace.code(commentId(1), 'fees', { quote: 'Fees are high' })]);
  assert.equal(
    (await rig.excerpts()).map(({ start }) => start),
    ['Rates rose. '.length],
  );
});

test('excerpts outlast clean, a restored backup, a missing folder and a renamed one', async () => {
  const rig = await CodingRig.of(['Rates rose. Fees are high.']);
  const { workspace } = rig;
  const folder = (name: string) => rig.path('data/comments', DOCKET, name);
  rig.write(`data/comments/${DOCKET}/mine/letter.txt`, 'Clinics need help.');
  await rig.rebuild();
  await workspace.code(commentId(1), 'fees', { quote: 'Fees are high' });
  await workspace.code('mine', 'care', { quote: 'need help' });
  const listed = async () =>
    (await rig.excerpts()).map(({ id, quote, start, lostQuote }) => [id, quote, start, lostQuote]);
  const before = await listed();
  await workspace.clean();
  await rig.rebuild();
  assert.equal(await listed(), before);

  copyFileSync(rig.path('data/bib.sqlite'), rig.path('backup'));
  rig.post(1, 'Fees are high.');
  await rig.rebuild();
  copyFileSync(rig.path('backup'), rig.path('data/bib.sqlite'));
  const moved = [commentId(1), 'Fees are high', 0, null];
  assert.equal(await listed(), [before[0], moved]);

  renameSync(folder('mine'), rig.path('aside'));
  await rig.rebuild();
  assert.equal(await listed(), [['mine', '', null, 'need help'], moved]);
  renameSync(rig.path('aside'), folder('ours'));
  await rig.rebuild();
  assert.equal(await listed(), [['ours', 'need help', 'Clinics '.length, null], moved]);
  assert.ok((await workspace.verify()).ok);
});

test('the excerpts of a withdrawn comment never pass to a later one that takes its id', async () => {
  const rig = await CodingRig.of([{ comment: 'My zebra says that fees are high.', objectId: 'first' }]);
  await rig.workspace.code(commentId(1), 'fees', { quote: 'fees are high' });
  rig.post(1, { withdrawn: true, objectId: 'first' });
  rig.post(1, {
    comment: 'Others say that fees are high.',
    objectId: 'second',
    postedDate: '2026-09-01T04:00:00Z',
    modifyDate: '2026-09-01T12:00:00Z',
  });
  await rig.rebuild();
  assert.equal(await rig.excerpts({ comment: commentId(1) }), []);
  assert.equal(
    (await rig.excerpts()).map(({ state }) => state),
    ['withdrawn'],
  );
  assert.equal(rig.filesWith('zebra'), []);
});

const REPEATED = 'We object to this.';

interface Line {
  readonly name: number;
  readonly text: string;
}

const edits = fc.array(
  fc.record({
    kind: fc.constantFrom('insert', 'repeat', 'delete', 'delete', 'reword', 'relayout', 'withdraw'),
    at: fc.nat(20),
  }),
  { minLength: 5, maxLength: 5 },
);

test('through edits, rereads and withdrawals, each excerpt is on its own words or is listed as lost', async () => {
  const runs = Number(process.env.PROPERTY_RUNS ?? 12);
  let named = 0;
  // The words of a line are found in no other, except for the repeated sentence, which always has a line of its own between.
  const lineOf = (comment: number): Line => ({
    name: ++named,
    text: `Only writer${comment}x says thing${named} here.`,
  });
  const histories = fc.sample(fc.noBias(edits), { seed: 17, numRuns: runs }).map((steps, at) => ({
    steps,
    number: at + 1,
    lines: [0, 1, 2]
      .flatMap(() => [lineOf(at + 1), { name: ++named, text: REPEATED }])
      .concat(lineOf(at + 1)),
    separator: '\n\n',
    isWithdrawn: false,
  }));
  const posted = ({ lines, separator, isWithdrawn }: (typeof histories)[number], round: number) =>
    isWithdrawn
      ? { withdrawn: true }
      : {
          comment: null,
          files: { [`attachment_${round + 1}.txt`]: lines.map(({ text }) => text).join(separator) },
        };
  const startOf = (lines: Line[], at: number) =>
    lines.slice(0, at).reduce((sum, { text }) => sum + text.length + 1, 0);
  const rig = await CodingRig.of(histories.map((history) => posted(history, 0)));
  const coded = new Map<string, Line>();
  for (const { number, lines } of histories) {
    for (const at of [2, 3]) {
      const { excerpts } = await rig.workspace.code(commentId(number), 'fees', {
        quote: lines[at]!.text,
        start: startOf(lines, at),
      });
      coded.set(excerpts[0]!.key, lines[at]!);
    }
  }

  const seen = new Set<string>();
  for (let round = 1; round <= 5; round++) {
    for (const history of histories.filter(({ isWithdrawn }) => !isWithdrawn)) {
      const { lines, number } = history;
      const { kind, at } = history.steps[round - 1]!;
      const place = at % lines.length;
      if (kind === 'insert') lines.splice(place, 0, lineOf(number));
      if (kind === 'repeat')
        lines.splice(place, 0, lineOf(number), { name: ++named, text: REPEATED }, lineOf(number));
      if (kind === 'delete' && lines[place]!.text === REPEATED) lines.splice(place, 1);
      if (kind === 'reword') lines[place] = lineOf(number);
      if (kind === 'relayout') history.separator = history.separator === ' ' ? '\n\n' : ' ';
      history.isWithdrawn = kind === 'withdraw';
      rig.post(number, posted(history, round));
    }
    if (round === 3) await rig.workspace.clean();
    await rig.rebuild();
    const listed = (await rig.excerpts()).filter(({ key }) => coded.has(key));
    assert.is(listed.length, coded.size);
    for (const { key, id, state, quote, start } of listed) {
      const { lines, isWithdrawn } = histories[Number(id.slice(-4)) - 1]!;
      const line = coded.get(key)!;
      const at = lines.indexOf(line);
      seen.add(state);
      assert.is(state === 'withdrawn', isWithdrawn);
      if (state === 'placed') assert.equal([quote, start], [line.text, at < 0 ? 'gone' : startOf(lines, at)]);
      if (state === 'lost') assert.ok(at < 0 || line.text === REPEATED, `${line.text} is still there`);
    }
    for (const { number } of histories.filter(({ isWithdrawn }) => isWithdrawn))
      assert.equal(rig.filesWith(`writer${number}x`), []);
  }
  assert.is(seen.size, 3);
});

test.run();
