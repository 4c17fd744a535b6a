import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { bodyOf } from '../../../../rules/groups/body.ts';
import { commentTextOf } from '../../../../rules/topics/comment-text.ts';
import { shareOut } from '../../../../src/query/review/share-out.ts';
import { commentId, DOCKET, QuickRig } from '../../../support/rig.ts';
import { failureOf } from '../../stores/rig.ts';
import { ADDED, ids, LETTER, OWN, reviewedDocket } from './reviewed-docket.ts';

const ann = { as: 'ann' };
const unreadIn = async (rig: QuickRig) => (await rig.find('--unread')).map((id) => Number(id.slice(-4)));

test('every comment is accounted for, and a gap keeps one from being fully read', async () => {
  const { rig, workspace } = await reviewedDocket();
  const docketFile = `data/comments/${DOCKET}/docket.json`;
  const file = JSON.parse(rig.read(docketFile));
  const gap = {
    id: commentId(20),
    file: null,
    pages: [],
    status: 'missing',
    reason: 'Lost.',
    topic: 'record',
  };
  rig.write(docketFile, JSON.stringify({ ...file, gaps: [...file.gaps, gap] }));
  rig.write(`data/comments/${DOCKET}/mine/letter.txt`, 'Nothing has built this.');
  const before = await rig.json('review');
  assert.equal([before.toRead, before.unread, before.kinds], [5, 5, { letter: 1, addition: 2, comment: 2 }]);

  const done = await rig.json('review', '--done', ...ids(2, 4, 7), '--as', 'ann');
  assert.equal([done.changed, done.withGap, done.unreadLetters], [ids(2, 4, 7), ids(7), []]);
  const { toRead, read, withGap, unread, comments, people } = await workspace.review();
  assert.equal([toRead, read, withGap, unread], [5, 2, 1, 2]);
  assert.equal(comments, {
    total: 10,
    read: 2,
    covered: 2,
    withGap: 1,
    unread: 2,
    withdrawn: 1,
    notHeld: 1,
    unbuilt: 1,
  });
  assert.equal(people, [{ name: 'ann', assigned: 0, characters: 0, read: 3, unread: 0 }]);
  assert.equal(await unreadIn(rig), [5, 6]);
  assert.is((await workspace.readingOf(commentId(7)))!.gaps[0]!.status, 'missing');
  assert.equal((await workspace.review({ targets: ids(5) })).kinds, { letter: 1, addition: 1, comment: 0 });

  const again = await workspace.markRead([...ids(2, 8, 99)], ann);
  assert.equal([again.changed, again.unchanged, again.refused.map(({ id }) => id)], [[], ids(2), ids(99, 8)]);
  await workspace.markRead(ids(2), { as: 'ben', undo: true });
  assert.equal(await unreadIn(rig), [5, 6]);
  await workspace.markRead(ids(2), { ...ann, undo: true });
  assert.equal([await unreadIn(rig), (await workspace.review()).unread], [[1, 2, 3, 4, 5, 6], 3]);
  const { entries } = await rig.json('review', '--log');
  assert.equal(
    entries.map(({ by, action, id, detail }) => [by, action, Number(id.slice(-4)), detail]),
    [
      ['ann', 'read', 2, null],
      ['ann', 'read', 4, 'addition'],
      ['ann', 'read', 7, null],
      ['ann', 'unread', 2, null],
    ],
  );
  assert.match(entries[0].at, /^\d{4}-.*Z$/);
});

test('a reading is of the words as they stood, whatever the layout or the groups become', async () => {
  const { rig, workspace, put, build } = await reviewedDocket();
  const added = async (number: number) =>
    (await workspace.readingOf(commentId(number)))!.added?.map(({ text }) => text);
  assert.equal([await added(3), await added(4)], [undefined, [ADDED]]);
  assert.equal(await added(5), ['I urge the agency to end the fee waiver for families with low incomes.']);

  const { version } = (await workspace.readingOf(commentId(6)))!;
  assert.equal((await workspace.markRead(ids(4, 6), ann)).unreadLetters, ids(1));
  put(6, OWN.replace('. ', '.<br/><br/>').replace('paperwork', 'paper- work'));
  // The form letter is gone, and nobody has read the part of comment 4 that it had.
  for (const number of [1, 2, 3]) put(number, { withdrawn: true });
  put(5, 'Something else entirely is now said here.');
  await build();
  assert.equal(await unreadIn(rig), [4, 5, 7]);
  assert.is((await workspace.nextUnread())!.id, commentId(4));

  put(6, OWN.replace('fair', 'unfair'));
  await build();
  assert.equal(await unreadIn(rig), [4, 5, 6, 7]);
  assert.is((await failureOf(workspace.markRead(ids(6), { ...ann, version }))).code, 'comment-changed');
  assert.equal(
    (await workspace.readingOf(commentId(6)))!.readings.map(({ isCurrent }) => isCurrent),
    [false],
  );
});

test('a new form letter is not read because an old one was, and the old one stays read', async () => {
  const { rig, workspace, put, build } = await reviewedDocket();
  await workspace.markRead(ids(1, 4), ann);
  for (const number of [10, 11, 12, 13]) put(number, LETTER.replace('keep', 'end'));
  put(14, LETTER);
  await build();
  assert.equal(await unreadIn(rig), [5, 6, 7, 10, 11, 12, 13]);
  assert.is((await workspace.readingOf(commentId(10)))!.kind, 'letter');
});

test('shares are stable as comments come, and the next unread keeps to one', async () => {
  const { rig, workspace, put, build } = await reviewedDocket();
  const shareOf = (name: string): Promise<string[]> => rig.find('--for', name);
  const first = await rig.json('review', '--assign', 'Ann,Ben');
  const [anns, bens] = [await shareOf('ann'), await shareOf('Ben')];
  assert.equal([[...anns, ...bens].toSorted(), first.newlyAssigned], [ids(1, 4, 5, 6, 7), 5]);

  const visited: string[] = [];
  for (let next; (next = await workspace.nextUnread({ for: 'Ben', after: visited.at(-1) }));) {
    assert.is(next.remaining, bens.length - visited.length);
    visited.push(next.id);
    await workspace.markRead([next.id], { as: 'Ben' });
  }
  assert.equal(visited, bens);

  put(9, 'A late comment about biometric appointments.');
  put(10, LETTER);
  await build();
  assert.is((await workspace.review()).unassigned, 1);
  const second = await workspace.assign(['ben', 'Ann']);
  assert.equal([second.newlyAssigned, second.moved, second.people.length], [1, 0, 2]);
  assert.equal(
    (await shareOf('Ann')).filter((id) => id !== commentId(9)),
    anns,
  );

  const third = await workspace.assign(['Cy']);
  assert.equal([await shareOf('Ben'), (await shareOf('Cy')).length], [bens, third.unread]);
  assert.match((await failureOf(shareOf('Benn'))).message, 'Did you mean "Ben"?');
});

test('shares are even, and a newcomer takes an even share of what is unread', () => {
  const texts = Array.from({ length: 300 }, (_, at) => ({
    length: (at * at * 37) % 9000,
    isRead: false,
    person: undefined as string | undefined,
  }));
  const share = (people: string[]) => {
    const moves = shareOut(texts, people);
    for (const [text, person] of moves) text.person = person;
    const loads = people.map((name) =>
      texts.reduce((sum, { person, length }) => sum + (person === name ? length + 200 : 0), 0),
    );
    assert.ok(Math.max(...loads) < 1.02 * Math.min(...loads), String(loads));
    return [...new Set(moves.values())];
  };
  assert.equal(share(['a', 'b']), ['a', 'b']);
  assert.equal(share(['a', 'b']), []);
  assert.equal(share(['a', 'b', 'c']), ['c']);
});

test('only what is surely a greeting, an address or a signature is left out of a body', () => {
  const isTrimmed = (line: string, submitter: string | null = 'Jane Roe') =>
    [`${line}\n${LETTER}`, `${LETTER}\n${line}`].map((text) => {
      const plain = commentTextOf({
        attachments: [],
        passages: [{ attachment: null, page: null, member: null, ocr: false, text }],
      });
      return plain.text.slice(...bodyOf(plain, submitter)) === LETTER;
    });
  for (const line of [
    'Dear sir or madam,',
    'To whom it may concern:',
    'Jane Q. Roe',
    'Sincerely,\nJanie Roe',
    'Al Poe\n12 Elm St\nAda, OH 45810',
  ])
    assert.equal(isTrimmed(line), [true, true], line);
  assert.equal(isTrimmed('Sincerely,\nAl Poe', null), [true, true]);
  assert.equal(isTrimmed('Sincerely,\nFamilies First'), [false, false]);
  for (const line of [
    'Terrible Idea',
    'NO',
    'Subject: Scrap it',
    'Just kidding.',
    'Cap: $5000',
    'Oppose 2026 Rule',
    '👎',
    'Sincerely,\nVote NO',
    'Sincerely,\nI OPPOSE THIS',
    'Sincerely,\nTerrible Idea',
    'Respectfully, Withdraw The Rule',
    'Thanks, fees hurt families',
    'Hello I am a nurse and my clinic would close.',
    'Dear Sir $675 👎',
    'From: a mother who lost her son',
    'Unemployed Since 2008',
  ])
    assert.equal(isTrimmed(line, null), [false, false], line);
});

test('people who disagree on overlapping passages under one topic are listed, also across copies', async () => {
  const { workspace } = await reviewedDocket();
  const code = (number: number, as: string, topic: string, quote: string | undefined, position) =>
    workspace.code(commentId(number), topic, { quote, position, as });
  await code(6, 'ann', 'fees', 'The fees are fair.', 'support');
  await code(6, 'ann', 'fees', 'fees are fair', 'none');
  await code(6, 'ben', 'fees', 'Applicants should bear', 'oppose');
  await code(6, 'ben', 'delays', 'The fees are fair.', 'oppose');
  await code(6, 'cy', 'fees', undefined, undefined);
  await code(1, 'ann', 'fees', 'The new fees would put citizenship out of reach', 'oppose');
  await code(4, 'ben', 'fees', ADDED, 'change');
  assert.is((await workspace.review()).conflicts, 0);

  await code(2, 'ben', 'fees', 'out of reach for my neighbors', 'change');
  await code(6, 'cy', 'delays', undefined, 'support');
  const { conflicts, listedConflicts } = await workspace.review();
  assert.equal(
    [
      conflicts,
      listedConflicts.map(({ id, topic, sides }) => [
        id,
        topic,
        ...sides.map(({ by, position }) => `${by} ${position}`),
      ]),
    ],
    [
      2,
      [
        [commentId(1), 'fees', 'ann oppose', 'ben change'],
        [commentId(6), 'delays', 'ben oppose', 'cy support'],
      ],
    ],
  );
});

test('a workspace of the first release can be reviewed before it is built again, sealed dockets too', async () => {
  const rig = new QuickRig();
  cpSync(join(import.meta.dirname, '../../../formats/workspaces/0.1.0'), rig.root, { recursive: true });
  const workspace = await rig.library();
  const before = await workspace.review();
  assert.equal([before.comments.unbuilt, before.kinds.letter], [0, 1]);
  for (let next; (next = await workspace.nextUnread());) await workspace.markRead([next.id], ann);
  await workspace.build({ offline: true });
  const after = await workspace.review();
  assert.equal([after.toRead, after.unread, after.comments.total], [before.toRead, 0, before.comments.total]);
});

test.run();
