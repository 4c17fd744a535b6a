import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { SearchOptions, Tally } from '../../../../src/index.ts';
import { commentId } from '../../../support/rig.ts';
import { failureOf } from '../../stores/rig.ts';
import { addComment, codedDocket, OUTLINE, SAYS } from './coded-docket.ts';

const { rig, workspace } = await codedDocket();
const figures = ({ records, distinct, submissions }: Tally) => [records, distinct, submissions];
const found = async (options: SearchOptions) =>
  (await workspace.search({ ...options, by: 'comment' })).hits
    .map(({ id }) => Number(id.slice(-4)))
    .toSorted((a, b) => a - b);
const countsBy = async (options: SearchOptions) =>
  Object.fromEntries(
    (await workspace.search(options)).counts!.map(({ value, comments, cells }) => [
      value,
      cells ? Object.fromEntries(cells.map((cell) => [cell.value, cell.comments])) : comments,
    ]),
  );

test('a topic counts each comment once with its subtopics, and a form letter for every copy', async () => {
  const { topics, comments, noTopic, noSuggestion } = await workspace.topics();
  assert.equal(
    topics.map(({ id, confirmed, suggested }) => [id, figures(confirmed), suggested.records]),
    [
      ['fees', [5, 3, 44], 0],
      ['late', [2, 2, 2], 0],
      ['phones', [1, 1, 1], 1],
      ['unused', [0, 0, 0], 0],
    ],
  );
  assert.equal([comments, noTopic, noSuggestion].map(figures), [
    [7, 5, 46],
    [2, 2, 2],
    [1, 1, 1],
  ]);
});

test('a comment with two positions is under each position, and has one stance', async () => {
  const { positions, stances } = (await workspace.topics()).topics[0]!.confirmed;
  assert.equal([positions.support, positions.oppose].map(figures), [
    [1, 1, 1],
    [4, 2, 43],
  ]);
  assert.equal(stances, { support: 0, oppose: 3, change: 1, mixed: 1, none: 0 });
});

test('the command prints confirmed and suggested apart, and last the comments under no topic', async () => {
  assert.fixture(
    (await rig.pipeline('topics', '--org', 'harbor OR valley')).stdout,
    `confirmed   records  distinct  submissions  support  oppose  change  mixed  none
fees              2         2            2        0       0       1      1     0
. late            2         2            2        0       1       1      0     0
phones            1         1            1        0       0       0      0     1
unused            0         0            0        0       0       0      0     0
(no topic)        1         1            1

suggested  records  distinct  submissions  support  oppose  change  mixed  none
fees             0         0            0        0       0       0      0     0
. late           0         0            0        0       0       0      0     0
phones           1         1            1        0       0       0      0     1
unused           0         0            0        0       0       0      0     0
(neither)        0         0            0

1 of 3 comments is under no topic. A topic includes its subtopics. Submissions are a lower bound.
`,
  );
});

test('--topic and --position must be met by one excerpt, and suggestions count only when asked for', async () => {
  assert.equal(await found({ topic: 'fees' }), [1, 2, 3, 4, 5]);
  assert.equal(await found({ topic: 'late', position: 'oppose' }), [1]);
  assert.equal(await found({ topic: 'late', position: 'support' }), []);
  assert.equal(await found({ where: ['topic=late', 'position=support'] }), []);
  assert.equal(await found({ position: 'unset' }), [1]);
  assert.equal(await found({ topic: 'phones' }), [1]);
  assert.equal(await found({ topic: 'phones', suggested: true }), [1, 6]);
  assert.match((await failureOf(workspace.search({ topic: 'fess' }))).message, 'There is no topic "fess".');
});

test('a cross-table pairs topic and position within an excerpt, as `topics` does', async () => {
  assert.equal(await countsBy({ countBy: 'topic,position' }), {
    fees: { oppose: 4, change: 1, support: 1 },
    late: { oppose: 1, change: 1 },
    phones: { unset: 1 },
    null: { null: 2 },
  });
  assert.equal((await countsBy({ countBy: 'position,topic' })).support, { fees: 1 });
  for (const narrowed of [{ topic: 'late' }, { where: ['topic=late'] }])
    assert.equal(await countsBy({ countBy: 'position', ...narrowed }), { change: 1, oppose: 1 });
  const { counts } = await workspace.search({ countBy: 'topic' });
  assert.equal(counts![0], { value: 'fees', comments: 5, submissions: 44 });
});

test('a topic lists who raised it, under one name for all spellings, and a page of quotes', async () => {
  const { commenters, total, excerpts, subtopics } = await workspace.topic('fees', { limit: 2, offset: 2 });
  assert.equal(
    commenters.map(({ name, comments, positions }) => [name, comments.length, positions.join()]),
    [['Harbor Bank', 2, 'support,oppose,change'], ...[3, 4, 5].map(() => [null, 1, 'oppose'])],
  );
  assert.equal(
    [total, excerpts.map(({ quote }) => quote), subtopics.length],
    [4, [SAYS.grace, SAYS.form], 1],
  );
  const member = await workspace.topic('fees', { targets: [commentId(5)] });
  assert.equal(figures(member.confirmed), [1, 1, 40]);
  assert.equal(
    member.excerpts.map(({ id, quote }) => [id, quote]),
    [[commentId(5), SAYS.form]],
  );
});

test('lost, withdrawn and orphaned excerpts are reported, and are in no count', async () => {
  addComment(rig, 2, { organization: 'The Harbor Bank', text: 'We have nothing more to say.' });
  await workspace.code(commentId(6), 'fees');
  addComment(rig, 6, { withdrawn: true });
  rig.write('topics.yaml', OUTLINE.replace('id: phones', 'id: calls'));
  await rig.build();
  const { topics, gone, lost, withdrawn, comments } = await workspace.topics();
  assert.equal({ gone, lost, withdrawn }, { gone: [{ id: 'phones', excerpts: 1 }], lost: 1, withdrawn: 1 });
  assert.equal([comments.records, topics.map(({ confirmed }) => confirmed.records)], [6, [4, 1, 0, 0]]);
  await workspace.export('html', { out: 'report.html' });
  assert.match(rig.read('report.html'), /1 excerpt is lost.*the outline no longer has the topic: phones/s);
  assert.not.match(rig.read('report.html'), SAYS.grace);
});

test.run();
