// A workspace that stays open keeps what it has counted. It must always answer as a newly opened one does.

import { join } from 'node:path';
import Database from 'better-sqlite3';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { Workspace } from '../../../../src/index.ts';
import { commentId } from '../../../support/rig.ts';
import { CodingRig, LETTER, paragraphs } from './rig.ts';

const OWN = 'Our clinic pays a late charge of forty dollars on every bill that we send by post.';
const outlineWith = (query: string) => `  - { id: cards, title: Cards, query: ${query} }\n`;

const rig = await CodingRig.of(
  [
    ...[1, 2, 3].map(() => paragraphs(...LETTER)),
    { comment: OWN, organization: 'Harbor Bank' },
    { comment: 'The charge is a fair price for a late bill.', organization: 'Valley Clinic' },
  ],
  outlineWith('interest'),
);
const [open, other] = [await rig.library(), rig.workspace];

const answersOf = async (workspace: Workspace) => ({
  topics: await workspace.topics(),
  fees: await workspace.topic('fees'),
  excerpts: await workspace.excerpts({ members: true }),
  review: await workspace.review(),
  next: await workspace.nextUnread(),
});

function inSql(sql: string): void {
  const db = new Database(join(rig.root, 'data/bib.sqlite'));
  db.exec(sql).close();
}

async function rebuildAfter(change: () => void): Promise<void> {
  change();
  await rig.rebuild();
}

const code = (number: number, topic: string, quote: string, position?, as = 'ann') =>
  other.code(commentId(number), topic, { quote, position, as });

const CHANGES: Record<string, () => unknown> = {
  'an excerpt': () => code(4, 'fees', OWN, 'oppose'),
  'a conflict': () => code(4, 'fees', OWN, 'support', 'ben'),
  'an excerpt on a form letter': () => code(1, 'fees', LETTER[2]!),
  'a suggestion confirmed for every copy': () => code(2, 'cards', LETTER[1]!),
  'a position changed in SQL': () => inSql("UPDATE excerpts SET position = 'oppose' WHERE signed_by = 'ben'"),
  'a topic changed in SQL': () => inSql("UPDATE excerpts SET topic = 'care' WHERE signed_by = 'ben'"),
  'a row replaced in SQL': () =>
    inSql(`CREATE TEMP TABLE moved AS SELECT * FROM excerpts WHERE signed_by = 'ben';
      UPDATE moved SET topic = 'fees'; REPLACE INTO excerpts SELECT * FROM moved`),
  'a row deleted in SQL': () => inSql("DELETE FROM excerpts WHERE topic = 'cards'"),
  'a corrected submitter': () => other.annotate(commentId(4), { submitter: 'Harbor Trust Inc.', as: 'ann' }),
  'a kind of organization': () => other.setOrgKind('Harbor Trust Inc.', 'individual', { as: 'ann' }),
  shares: () => other.assign(['ann', 'ben'], { as: 'ann' }),
  readings: () => other.markRead([commentId(1), commentId(4)], { as: 'ann' }),
  'a reading taken back': () => other.markRead([commentId(1)], { as: 'ann', undo: true }),
  'a new copy of the letter': () => rebuildAfter(() => rig.post(6, paragraphs(...LETTER))),
  'another query': () =>
    rebuildAfter(() => rig.write('topics.yaml', rig.read('topics.yaml').replace('interest', 'charge'))),
  'a topic taken out of the outline': () =>
    rig.write('topics.yaml', rig.read('topics.yaml').replace(outlineWith('charge'), '')),
};

test('an open workspace answers as a new one does, after every kind of change by another', async () => {
  await open.warmUp();
  let before = await answersOf(open);
  for (const [name, change] of Object.entries(CHANGES)) {
    await change();
    const after = await answersOf(open);
    assert.not.equal(after, before, `${name} changed no answer`);
    assert.equal(after, await answersOf(await rig.library()), name);
    before = after;
  }
});

test('a short list of commenters is the start of the whole list', async () => {
  const { commenters, totalCommenters } = await open.topic('fees');
  assert.ok(totalCommenters > 2 && totalCommenters === commenters.length);
  const short = await open.topic('fees', { commenterLimit: 2 });
  assert.equal([short.commenters, short.totalCommenters], [commenters.slice(0, 2), totalCommenters]);
});

test.run();
