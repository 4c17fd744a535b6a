// Learning from the coder, the blind sample and accuracy, through the library.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { termsOf } from '../../../rules/learn/terms.ts';
import { accuracyLines } from '../../../src/ui/cli/wording/accuracy.ts';
import { readLearned } from '../../../src/workspace/formats/learned-file.ts';
import { Layout } from '../../../src/workspace/paths/layout.ts';
import { paragraphOn, type Subject } from '../../support/coded-texts.ts';
import { commentId, DOCKET, inComment, QuickRig, stepsIn } from '../../support/rig.ts';

const FILE = 'data/learned.json';
const [RELATED, UNRELATED] = ['ABC-2026-0002', 'XYZ-2026-0001'];
const OUTLINE = `topics:
  - { id: birds, title: Birds, query: eagles }
  - { id: water, title: Water }
  - { id: noise, title: Noise }
`;
const as = 'Ann';
const range = (from: number, to: number): number[] =>
  Array.from({ length: to - from + 1 }, (_, at) => from + at);
const subjectOf = (number: number): Subject => (number % 2 ? 'birds' : 'water');
const TAUGHT = range(1, 12);

/** Comments 1 to 20 are on birds and water by turns. The first has a rare word in two paragraphs. */
async function setUp(more: (rig: QuickRig) => void = () => {}) {
  const rig = new QuickRig();
  const write = (number: number, record) =>
    rig.write(inComment(number, 'comment.json'), JSON.stringify(record));
  for (const number of range(2, 20)) write(number, { text: paragraphOn(subjectOf(number), number) });
  write(1, { text: [1, 101].map((number) => `${paragraphOn('birds', number)} Zyzzyva.`).join('\n\n') });
  rig.write('topics.yaml', OUTLINE);
  more(rig);
  const workspace = await rig.library();
  const notices: string[] = [];
  const build = () =>
    workspace.build({
      offline: true,
      onEvent: (event) => event.kind === 'notice' && notices.push(event.message),
    });
  await build();
  async function code(numbers: readonly number[]) {
    for (const number of numbers) {
      const quotes = number === 1 ? [1, 101].map((n) => `${paragraphOn('birds', n)} Zyzzyva.`) : [undefined];
      for (const quote of quotes) await workspace.code(commentId(number), subjectOf(number), { as, quote });
    }
  }
  async function suggested(docket = DOCKET) {
    const { excerpts } = await workspace.excerpts({ targets: [docket], by: 'learned', suggested: 'only' });
    return excerpts.map(({ id, topic }) => `${Number(id.slice(-4))} ${topic}`);
  }
  const knowsRareWord = () =>
    readLearned(new Layout(rig.root))!.vocabulary.frequencyOf(termsOf(['zyzzyva']).hashes[0]!) > 0;
  return { rig, write, workspace, notices, build, code, suggested, knowsRareWord };
}

const failureOf = (work: Promise<unknown>) =>
  work.then(
    () => assert.unreachable('It should have failed.'),
    (error) => error,
  );

test('what is learned is suggested by the next build, in dockets on the subject, and coding alone makes nothing stale', async () => {
  const { rig, workspace, build, code, suggested } = await setUp(({ write }) => {
    for (const number of range(1, 4)) {
      const add = (docket: string, text: string) =>
        write(`data/comments/${docket}/${docket}-000${number}/comment.json`, JSON.stringify({ text }));
      add(RELATED, number === 4 ? 'Think of the eagles.' : paragraphOn('water', 30 + number));
      add(UNRELATED, `${paragraphOn('billing', number)} Think of the wells.`);
    }
  });
  await code(TAUGHT.slice(0, 4));
  assert.match(
    (await failureOf(workspace.learn())).message,
    'at least 10 different passages, with 3 under one topic and 3 not. There are 5, and the leading topic, birds, has 3 under it and 2 not.',
  );
  await code(TAUGHT.slice(4));
  const learned = await rig.json('topics', '--learn');
  assert.equal(learned.dockets, [DOCKET, RELATED]);
  assert.equal(
    learned.topics.map((topic) => [topic.examples, topic.learned]),
    [
      [7, true],
      [6, true],
      [0, false],
    ],
  );
  assert.equal(stepsIn(await build()), { suggest: 28 });
  assert.equal(
    await suggested(),
    range(13, 20).map((number) => `${number} ${subjectOf(number)}`),
  );
  assert.equal(await suggested(RELATED), ['1 water', '2 water', '3 water', '4 birds']);
  assert.equal(await suggested(UNRELATED), []);

  assert.not((await workspace.learn()).changed);
  await code([13]);
  assert.equal(stepsIn(await build()), {});
  const bytes = rig.read(FILE);
  await workspace.clean();
  await build();
  assert.is(rig.read(FILE), bytes);
});

test('the same coding gives the same bytes, whoever made it and in whatever order', async () => {
  const files: string[] = [];
  for (const order of [TAUGHT, TAUGHT.toReversed()]) {
    const { rig, workspace, code } = await setUp();
    await code(order);
    if (order !== TAUGHT) await workspace.code(commentId(2), 'water', { as: 'Ben' });
    await workspace.learn();
    files.push(rig.read(FILE));
  }
  assert.is(files[0], files[1]);
});

test('the build that sees a withdrawal learns again without the comment, or deletes the file', async () => {
  const { rig, write, workspace, notices, build, code, suggested, knowsRareWord } = await setUp();
  await code(TAUGHT);
  await workspace.learn();
  const bytes = rig.read(FILE);
  write(20, { withdrawn: true });
  await build();
  assert.ok(rig.read(FILE) === bytes && knowsRareWord());

  write(1, { withdrawn: true });
  await build();
  assert.not(knowsRareWord());
  assert.match(notices.join('\n'), `learned in part from ${commentId(1)}, which has been withdrawn`);
  assert.equal([stepsIn(await build()), (await workspace.learn()).changed], [{}, false]);

  for (const number of [2, 4]) rig.remove(inComment(number));
  write(3, { text: 'Another comment has this id now.', posted: '2026-05-01T12:00:00Z' });
  await build();
  assert.match(notices.join('\n'), /It was deleted, and could not be learned again. Too little coding/);
  assert.equal([rig.exists(FILE), await suggested()], [false, []]);
});

test('a newer file is refused untouched, and a damaged one stops no other suggester', async () => {
  const { rig, workspace, build, code } = await setUp();
  await code(TAUGHT);
  rig.write(FILE, '{"version":2}');
  for (const work of [() => workspace.learn(), () => workspace.accuracy(), build])
    assert.is((await failureOf(work())).code, 'newer-format');
  assert.is(rig.read(FILE), '{"version":2}');

  rig.write(FILE, '{"version":1,"chec');
  rig.write('topics.yaml', OUTLINE.replace('title: Water', 'title: Water, query: wells'));
  for (const { failures } of [await build(), await build()])
    assert.equal(
      failures.map(({ message }) => message),
      [
        'data/learned.json is damaged, so nothing is suggested from it. Your coding is safe. To make the file again: pipeline topics --learn',
      ],
    );
  assert.ok((await workspace.excerpts({ by: 'query', topic: 'water' })).total > 0);
  await workspace.learn();
  assert.ok((await build()).complete);
});

test('accuracy leaves out what was taught and its copies, and keeps read comments apart from coded ones', async () => {
  const { workspace, code } = await setUp(({ write }) =>
    write(inComment(21, 'comment.json'), JSON.stringify({ text: paragraphOn('birds', 3) })),
  );
  await code(TAUGHT);
  await workspace.learn();
  await code([13, 14, 21]);
  await workspace.code(commentId(15), 'water', { as });
  await workspace.markRead([13, 15, 16].map(commentId), { as });
  await workspace.code(commentId(14), 'noise', { as: 'Assistant', suggest: true });
  const accuracy = await workspace.accuracy();
  const figures = accuracy.measurements.flatMap(({ basis, kinds }) =>
    kinds
      .filter(({ by }) => by !== 'query')
      .map(({ by, compared, right, wrong, missed }) => [basis, by, compared, right, wrong, missed]),
  );
  assert.equal(figures.slice(0, 3), [
    ['read', 'learned', 3, 1, 2, 1],
    ['coded', 'learned', 1, 1, 0, 0],
    ['coded', 'Assistant', 1, 0, 1, 1],
  ]);
  const query = accuracy.measurements[1]!.kinds[0]!;
  assert.equal([query.by, query.compared, query.topics.map(({ topic }) => topic)], ['query', 13, ['birds']]);
  assert.match(
    accuracyLines(accuracy).join('\n'),
    /learned, on 3 comments +\(all\) +1 +2 +1 +33% \(6–79\) +50% \(\d+–\d+\)/,
  );
});

test('a blind sample shows no suggestion until it is read, and is never learned from', async () => {
  const { rig, workspace, build, code, suggested } = await setUp();
  await code(TAUGHT);
  await workspace.learn();
  await build();
  const { comments } = await rig.json('review', '--sample', '3', '--as', as);
  const drawn: number[] = comments.map(({ id }) => Number(id.slice(-4)));
  const shown = async () => (await suggested()).map((line) => Number.parseInt(line));
  assert.equal(
    await shown(),
    range(13, 20).filter((number) => !drawn.includes(number)),
  );
  const { notices } = await rig.json('export', 'csv', '--by', 'excerpt', '--out', rig.path('sheet.csv'));
  assert.match(notices[0], 'The blind sample has 3 unread texts');
  for (const number of range(13, 20)) {
    const found = await workspace.search({
      comments: [commentId(number)],
      topic: subjectOf(number),
      suggested: true,
    });
    assert.equal([found.total, found.notices], [drawn.includes(number) ? 0 : 1, notices]);
  }
  const { topics } = await workspace.topics();
  assert.equal(
    topics.map((topic) => topic.suggested.records),
    [4, 4, 0],
  );
  assert.equal(
    range(13, 20).filter((number) => !rig.read('sheet.csv').includes(commentId(number))),
    drawn,
  );
  assert.is((await workspace.drawSample(3, { as })).added, 0);
  assert.equal(await workspace.nextUnread({ order: 'sample' }), {
    docket: DOCKET,
    id: comments[0].id,
    remaining: 3,
  });

  await code([drawn[0]!]);
  await workspace.markRead(drawn.slice(0, 2).map(commentId), { as });
  assert.equal([(await shown()).includes(drawn[1]!), (await shown()).includes(drawn[2]!)], [true, false]);
  const late = await workspace.excerpts({ comment: commentId(drawn[1]!), by: 'learned' });
  await workspace.confirm(late.excerpts[0]!.key, { as });
  const { changed, heldOut } = await workspace.learn();
  assert.equal([changed, heldOut], [false, 2]);
  const { measurements, sample } = await workspace.accuracy();
  const { right, wrong } = measurements[0]!.kinds.find(({ by }) => by === 'learned')!;
  assert.equal([measurements[0]!.basis, right, wrong, sample], ['sample', 1, 1, { drawn: 3, toRead: 1 }]);

  assert.is((await workspace.drawSample(0, { as })).released, 3);
  assert.ok((await workspace.learn()).changed);
});

test('a form letter is one example, though it was coded on one copy and read on another', async () => {
  const paragraphs = [201, 202, 203].map((number) => paragraphOn('noise', number));
  const { workspace, code } = await setUp(({ write }) => {
    for (const number of range(21, 25))
      write(inComment(number, 'comment.json'), JSON.stringify({ text: paragraphs.join('\n\n') }));
  });
  await code(TAUGHT);
  const quote = paragraphs[0]!.split(' ').slice(0, 8).join(' ');
  for (const number of [24, 25]) await workspace.code(commentId(number), 'noise', { as, quote });
  await workspace.markRead([commentId(21)], { as });
  const { topics, counterexamples } = await workspace.learn();
  assert.equal(
    [topics[2], counterexamples],
    [{ topic: 'noise', examples: 1, counterexamples: 13, learned: false }, 2],
  );
});

test('the teaching order starts with the comment that the learner is least sure of', async () => {
  const text =
    'Eagles and hawks and grouse nesting on the ridge, and the aquifer and wells and creek in the valley.';
  const { workspace, code } = await setUp(({ write }) =>
    write(inComment(21, 'comment.json'), JSON.stringify({ text })),
  );
  await code(TAUGHT);
  assert.is((await workspace.nextUnread({ order: 'teach' }))!.remaining, 21);
  await workspace.learn();
  assert.is((await workspace.nextUnread({ order: 'teach' }))!.id, commentId(21));
});

test.run();
