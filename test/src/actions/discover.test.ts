import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { STOP_WORDS } from '../../../src/query/discover/plain-words.ts';
import { sampleOf } from '../../../src/query/discover/sample.ts';
import { Layout } from '../../../src/workspace/paths/layout.ts';
import { noticeXml } from '../../support/notices.ts';
import { commentId, DOCKET, inComment, QuickRig } from '../../support/rig.ts';

const FILLERS = [...STOP_WORDS].filter((word) => word.endsWith('ing'));
let seed = 1;

/** Returns words that no subject may have, in an order that makes each sentence its writer's own. */
const filler = (): string =>
  times(8, () => FILLERS[(seed = (seed * 48_271) % 2_147_483_647) % FILLERS.length]).join(' ');

const about = (phrase: string): string => `We ${filler()} about ${phrase}, and ${filler()}.`;
const times = <Item>(count: number, make: (at: number) => Item): Item[] =>
  Array.from({ length: count }, (_, at) => make(at));

const PASTED = times(3, () => about('spare anchors')).join(' ');
const LETTER = [about('the night crossings'), ...times(12, () => about('it'))].join(' ');
const MODEL = times(4, () => about('this')).join(' ');
const NAMES = ['Odile Marchetti', 'the Ines Okafor', 'JANE ROE', 'Dr. Baker', 'tobias wren'];
const CONTACTS = 'harbor.desk@example.org, (555) 201-7788, 12 Maple Lane';

const COMMENTS: readonly { text: string; organization?: string; firstName?: string; lastName?: string }[] = [
  ...times(6, (at) => ({
    text: `${about(at < 4 ? 'wheelchair ramps' : 'the wheelchair ramp')}\n\n${about('it')}`,
  })),
  ...times(5, () => ({ text: `${about('it')}\n\n${about('bicycle racks')}` })),
  ...times(30, (at) => ({ text: `${LETTER}\n\nSincerely,\nRider ${at}` })),
  { text: `${LETTER} ${about('bicycle racks')}` },
  ...times(2, () => ({ text: about('the night crossings') })),
  ...times(7, () => ({
    text: `Harbor Office\nDocket ${DOCKET}\nDear Harbor Master,\n\n${PASTED}\n\n${[...NAMES, CONTACTS].map((name) => about(name.startsWith('the') ? `${name} tale` : name)).join(' ')}`,
  })),
  { text: times(200, () => about('diesel fumes')).join('\n\n'), firstName: 'Tobias', lastName: 'Wren' },
  ...['North Ferries Inc.', 'South Ferry Association', 'North Ferries, Inc'].map((organization) => ({
    organization,
    text: [PASTED, ...times(9, () => about('it')), MODEL, ...times(9, () => about('it'))].join('\n\n'),
  })),
  ...['East Lines LLC', 'West Lines LLC'].map((organization) => ({ organization, text: LETTER })),
];

async function built() {
  const rig = new QuickRig();
  for (const [at, comment] of COMMENTS.entries())
    rig.write(inComment(at + 1, 'comment.json'), JSON.stringify(comment));
  rig.write(`data/rules/${DOCKET}/2026-00001.xml`, noticeXml('2026-00001', ['# I. Anchors', PASTED]));
  await rig.build();
  return { rig, workspace: await rig.library() };
}

const textOf = (id: string): string =>
  COMMENTS.find((_, at) => commentId(at + 1) === id)!.text.replaceAll(/\s+/g, ' ');

test('subjects are what several people raise, and a campaign counts once', async () => {
  const { rig } = await built();
  const result = await rig.json('topics', '--discover', '--dry-run');
  assert.equal(await rig.json('topics', '--discover', '--dry-run'), result);
  assert.not(rig.exists('topics.yaml'));
  const [{ subjects, sampled, shared }] = result.dockets;
  assert.not(sampled);
  const found: [string, ...unknown[]][] = [];
  for (const { title, query, count, quotes } of subjects) {
    found.push([title, query, count, quotes.length]);
    for (const { id, quote, citation } of quotes)
      assert.ok(textOf(id).includes(quote) && citation.includes(id));
  }
  assert.equal(
    found.sort(([a], [b]) => a.localeCompare(b)),
    [
      ['Bicycle racks', '"bicycle racks"', 6, 3],
      ['Night crossings', '"night crossings"', 3, 3],
      ['Wheelchair ramps', '"wheelchair ramps" OR "wheelchair ramp"', 6, 3],
    ],
  );

  // The notice's words and the campaign's letter are left out, and two spellings are one organization.
  assert.equal([shared.letters, shared.total, shared.passages[0].passages], [5, 1, 1]);
  const [{ quote, organizations }] = shared.passages;
  assert.ok(quote.includes(MODEL.slice(0, -1)));
  assert.equal(
    organizations.map(({ submitter }: { submitter: string }) => submitter.slice(0, 5)),
    ['North', 'South'],
  );
  for (const { id } of organizations) assert.ok(textOf(id).includes(quote));
});

test('each run adds what is under no topic, whether by a query or by coding', async () => {
  const { rig, workspace } = await built();
  rig.write('topics.yaml', '# Mine.\ntopics:\n  - id: hours\n    title: Hours\n');
  await workspace.code(commentId(43), 'hours', { as: 'Ann' });
  const titlesAdded = async (limit?: number): Promise<string[]> =>
    (await workspace.discoverTopics({ limit })).dockets[0]!.subjects.map(({ title }) => title);
  const [first, second] = [await titlesAdded(1), await titlesAdded()];
  assert.equal(
    [first.length, [...first, ...second].sort(), await titlesAdded()],
    [1, ['Bicycle racks', 'Wheelchair ramps'], []],
  );
  assert.ok(rig.read('topics.yaml').startsWith('# Mine.\n'));
  const { byId, warnings } = await workspace.outline();
  assert.equal([byId.get('bicycle-racks')!.dockets, warnings], [[DOCKET], []]);
  await rig.build();
  assert.is((await workspace.excerpts({ topic: 'wheelchair-ramps' })).total, 6);
});

test('a sample is not crowded out by a campaign, and has its letter before its members', async () => {
  const { rig, workspace } = await built();
  const layout = new Layout(rig.root);
  const all = sampleOf(layout, { id: DOCKET }, 1000);
  const { comments, total } = sampleOf(layout, { id: DOCKET }, 9);
  assert.equal([comments, total], [all.comments.slice(0, 9), all.comments.length]);
  const members = comments.filter(({ groupRowId }) => groupRowId !== null);
  assert.equal([members.length, members[0]!.copies], [5, 2]);

  const targets = [7, 8, 9, 1].map(commentId);
  const [{ subjects, texts }] = (await workspace.discoverTopics({ targets, dryRun: true })).dockets;
  assert.equal([texts, subjects.map(({ title, count }) => [title, count])], [4, [['Bicycle racks', 3]]]);
  const { code, stderr } = await rig.pipeline('topics', '--discover', '--limit', '0');
  assert.is(code, 2);
  assert.match(stderr, '--limit cannot be 0.');
});

test.run();
