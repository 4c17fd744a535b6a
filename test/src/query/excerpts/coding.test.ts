import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { commentId, DOCKET, Rig } from '../../../support/rig.ts';
import { CodingRig, LETTER, paragraphs } from './rig.ts';

const [ONE, TWO] = [commentId(1), commentId(2)];
const failureOf = (action: Promise<unknown>) =>
  action.then(
    () => 'no error',
    (error: Error) => error.message,
  );

const rig = await CodingRig.of(
  [
    {
      organization: 'Acme',
      comment: 'See attached.',
      files: { 'attachment_1.txt': 'Dear Sir,\n\nFees are too high. We object.' },
    },
    paragraphs('Waivers help. So do caps.', 'Nothing else.', 'Waivers help.'),
    ...['Ann', 'Bob'].map((name) => paragraphs(...LETTER, name)),
    'The court said that “[e]ven small fee[s] harm patients.”',
  ],
  '  - { id: waivers, title: Waivers, query: waivers OR hospitals }\n',
);
const { workspace } = rig;

test('an excerpt has its words and its pin citation, also on a sealed docket, and coding it twice is harmless', async () => {
  await workspace.seal(DOCKET);
  const args = ['code', ONE, 'Fees', '--quote', 'fees are  too high.', '--position', 'oppose', '--as', 'Ann'];
  assert.is((await rig.json(...args, '--dry-run')).outcome, 'added');
  assert.equal(await rig.excerpts({ topic: 'fees' }), []);
  const { outcome, excerpts } = await rig.json(...args);
  assert.equal([outcome, (await rig.json(...args)).outcome], ['added', 'unchanged']);
  assert.equal(await rig.excerpts({ topic: 'fees' }), excerpts);
  const { quote, file, submitter, by, citation } = excerpts[0];
  assert.equal([quote, file, submitter, by], ['Fees are too high.', 'attachment_1.txt', 'Acme', 'Ann']);
  assert.is(citation, (await workspace.checkQuote(quote)).citation);
  await workspace.unseal(DOCKET);
});

test("a quote with the writer's own brackets passes check", async () => {
  const { excerpts } = await workspace.code(commentId(5), 'care', { dryRun: true });
  assert.is((await workspace.checkQuote(excerpts[0]!.quote)).result, 'exact');
});

test('a wrong quote, topic, id or position says what is wrong', async () => {
  assert.is(
    await failureOf(workspace.code(ONE, 'fees', { quote: 'Fees are too low. We object' })),
    `The quote is not in ${ONE}, word for word.\nThe nearest passage is: "Fees are too high. We object"`,
  );
  assert.match(
    await failureOf(workspace.code(ONE, 'fees', { quote: 'attached. Dear Sir' })),
    'runs from one file',
  );
  assert.match(await failureOf(workspace.code(ONE, 'fees', { quote: ' ' })), 'has no words');
  assert.is(await failureOf(workspace.code(ONE, 'feez')), 'There is no topic "feez".\nDid you mean "fees"?');
  assert.match(await failureOf(workspace.code(commentId(99), 'fees')), 'holds no comment');
  assert.match(await failureOf(workspace.code(ONE, 'fees', { position: 'pro' as 'none' })), 'Choose one of');
  assert.match(await failureOf(workspace.confirm('s.bad')), 'no excerpt or suggestion');
});

test("two people's excerpts stand side by side, and each edit can be undone", async () => {
  const state = () => rig.excerpts({ comment: ONE });
  const [before] = await state();
  const added = await workspace.code(ONE, 'fees', {
    quote: 'Fees are too high.',
    position: 'none',
    as: 'Bob',
  });
  assert.equal(
    (await state()).map(({ by, position }) => [by, position]),
    [
      ['Ann', 'oppose'],
      ['Bob', 'none'],
    ],
  );
  assert.match(
    await failureOf(workspace.editExcerpt(before!.key, { position: 'none', as: 'Bob' })),
    'made by Ann',
  );
  await workspace.undoCoding(added.undo);
  for (const edit of [
    () => workspace.editExcerpt(before!.key, { topic: 'care', position: null, note: 'Key.', as: 'Ann' }),
    () => workspace.code(ONE, 'fees', { quote: 'too high', remove: true, as: 'Ann' }),
  ]) {
    const { undo } = await edit();
    assert.not.equal(await state(), [before]);
    await workspace.undoCoding(JSON.parse(JSON.stringify(undo)));
    assert.equal(await state(), [before]);
  }
  assert.not.match(JSON.stringify(rig.bib('SELECT * FROM work_log')), 'high');
});

test('a repeated quote is taken where `start` says, and a selection is widened to whole words', async () => {
  const placeOf = async (options: object) => {
    const { excerpts, repeats } = await workspace.code(TWO, 'care', { ...options, dryRun: true });
    return [excerpts[0]!.quote, excerpts[0]!.start, repeats];
  };
  assert.equal(await placeOf({ quote: 'Waivers help' }), ['Waivers help', 0, 2]);
  assert.equal(await placeOf({ quote: 'Waivers help', start: 38 }), ['Waivers help', 40, 1]);
  assert.equal(await placeOf({ start: 2, end: 10 }), ['Waivers help', 0, 1]);
  assert.equal(await placeOf({}), ['Waivers help. So do caps.\nNothing else.\nWaivers help.', 0, 1]);
});

test('a decision hides the suggestions that it overlaps, in every member of a form letter', async () => {
  const open = () => rig.excerpts({ topic: 'waivers', suggested: 'only' });
  await workspace.code(TWO, 'waivers', { quote: 'Nothing else', suggest: true, as: 'Assistant' });
  const [first, assistant, last, letter, ...rest] = await open();
  assert.equal(
    [first!.by, assistant!.by, last!.quote, rest.length],
    ['query', 'Assistant', 'Waivers help.', 1],
  );
  await workspace.confirm(first!.key, { position: 'support', as: 'Ann' });
  await workspace.reject(assistant!.key, { as: 'Ann' });
  const { undo } = await workspace.reject(letter!.key, { as: 'Ann' });
  await rig.rebuild();
  assert.equal(await open(), [last]);
  assert.equal(await rig.excerpts({ comment: commentId(4) }), []);
  assert.equal(await rig.counted('waivers'), [2]);
  await workspace.undoCoding(undo);
  assert.is((await open()).length, 3);
});

test('the excerpts of a renamed topic are listed until they are moved', async () => {
  rig.write('topics.yaml', rig.read('topics.yaml').replace('id: fees', 'id: charges'));
  assert.equal(await rig.counted('fees'), [1]);
  assert.equal(await rig.json('topics', '--move', 'fees', 'charges'), {
    from: 'fees',
    to: 'charges',
    moved: 1,
  });
  assert.equal(
    (await rig.excerpts({ topic: 'charges' })).map(({ by }) => by),
    ['Ann'],
  );
  assert.match(await failureOf(workspace.moveExcerpts('fees', 'care')), 'No excerpt is under');
});

for (const release of ['0.1.0', '0.2.0']) {
  test(`the bibliography of ${release} is read as it is, and its first excerpt migrates it`, async () => {
    const old = new Rig();
    cpSync(join(import.meta.dirname, '../../../formats/workspaces', release), old.root, { recursive: true });
    old.write('topics.yaml', 'topics: [{ id: fees, title: Fees }]');
    old.bib("CREATE TABLE excerpts AS SELECT 'mine' AS quote");
    const library = await old.library();
    const [bytes, { tagged }] = [readFileSync(old.path('data/bib.sqlite')), await library.show(TWO)];
    assert.is((await library.excerpts()).total, 0);
    assert.is((await library.code(TWO, 'fees', { dryRun: true })).outcome, 'added');
    assert.ok(readFileSync(old.path('data/bib.sqlite')).equals(bytes));

    const { excerpts } = await library.code(TWO, 'fees');
    assert.equal((await library.excerpts()).excerpts, excerpts);
    assert.equal((await library.show(TWO)).tagged, tagged);
    assert.equal(old.bib('SELECT * FROM own_excerpts'), [{ quote: 'mine' }]);
  });
}

test.run();
