import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { withSuggestions } from '../../../src/stores/suggestions/read-suggestions.ts';
import { Layout } from '../../../src/workspace/paths/layout.ts';
import { FARES_QUESTION, FERRY_NOTICE, noticeXml } from '../../support/notices.ts';
import { realData, withRealData } from '../../support/real-data.ts';
import { commentId, DOCKET, inComment, QuickRig } from '../../support/rig.ts';

const COMMENTS = [FARES_QUESTION, `${FARES_QUESTION}\n\nOur fares would double.`, 'The fares are fine.'];

const suggestionsIn = ({ root }: QuickRig) =>
  withSuggestions(new Layout(root), (reader) => [...reader.suggestions()]);

async function built(...notices: string[]) {
  const rig = new QuickRig();
  for (const [at, text] of COMMENTS.entries())
    rig.write(inComment(at + 1, 'comment.json'), JSON.stringify({ text }));
  for (const number of notices)
    rig.write(`data/rules/${DOCKET}/${number}.xml`, noticeXml(number, FERRY_NOTICE));
  await rig.build();
  return { rig, workspace: await rig.library() };
}

test('the outline gets each part once, limited to its docket, and a dry run writes nothing', async () => {
  const { rig, workspace } = await built('2026-00001');
  const foretold = await rig.json('topics', '--from-notice', '--dry-run');
  assert.not(rig.exists('topics.yaml'));
  assert.equal((await rig.json('topics', '--from-notice', DOCKET)).notices, foretold.notices);
  const { byId, topics } = await workspace.outline();
  assert.equal(
    topics.map(({ id, dockets }) => [id, dockets]),
    ['ii-changes', 'iii-questions', 'cfr-70'].map((id) => [id, [DOCKET]]),
  );
  const { title, description, parent } = byId.get('passengers-q1')!;
  assert.equal(
    [title, description, parent],
    [`Q1. ${FARES_QUESTION}`, FARES_QUESTION, 'iii-b-questions-passengers'],
  );
  assert.is(byId.get('operators-q2-a')!.parent, 'operators-q2');

  const whole = rig.read('topics.yaml');
  const edited = `# Mine.\n${whole.replace('id: passengers-q1', 'id: fares').replace(/ +- id: passengers-q2\n(?: {12}.*\n)+/, '')}`;
  rig.write('topics.yaml', edited);
  const [again] = (await workspace.topicsFromNotice()).notices;
  assert.equal([again!.added, again!.leftOut, rig.read('topics.yaml')], [[], 1, edited]);
  await workspace.topicsFromNotice({ restore: true });
  assert.is(rig.read('topics.yaml'), `# Mine.\n${whole.replace('id: passengers-q1', 'id: fares')}`);
});

test('each of several notices gets a topic of its own', async () => {
  const { workspace } = await built('2026-00001', '2026-00002');
  await workspace.topicsFromNotice();
  const { topics, list } = await workspace.outline();
  assert.equal(
    topics.map(({ title }) => title),
    ['Ferry Safety (2026-00001)', 'Ferry Safety (2026-00002)'],
  );
  assert.is(list.length, 36);
});

test('links are measured against the coding, and name nobody in the blind sample', async () => {
  const { rig, workspace } = await built('2026-00001');
  const text = 'On Passengers Question 1, we say that fares will fall.';
  rig.write(inComment(4, 'comment.json'), JSON.stringify({ text, organization: 'North Ferries Inc.' }));
  await workspace.topicsFromNotice();
  await workspace.build({ offline: true });
  const as = 'Ann';
  for (const number of [2, 3]) await workspace.code(commentId(number), 'passengers-q1', { as });
  await workspace.markRead([1, 2, 3].map(commentId), { as });
  const [{ basis, kinds }] = (await workspace.accuracy()).measurements;
  assert.equal(
    [basis, ...kinds.map(({ by, compared, right, wrong, missed }) => [by, compared, right, wrong, missed])],
    ['read', ['notice', 3, 1, 0, 1]],
  );

  async function shown() {
    const part = (await workspace.noticeAnswers(DOCKET)).find(({ id }) => id === 'passengers-q1')!;
    await workspace.export('csv', { matrix: true, suggested: true, out: rig.path('matrix.csv') });
    const isNamed = part.answerers.some(({ id }) => id === commentId(4));
    return [isNamed, rig.read('matrix.csv').includes('suggested'), part.suggested];
  }
  assert.equal(await shown(), [true, true, 1]);
  await workspace.drawSample(1, { as });
  assert.equal(await shown(), [false, false, 1]);
});

test('a docket with no notice says how to add one', async () => {
  const { rig } = await built();
  const { code, stderr } = await rig.pipeline('topics', '--from-notice');
  assert.is(code, 1);
  assert.match(stderr, `No notice of ${DOCKET} has been read.`);
  assert.match(stderr, `pipeline add <file> --notice ${DOCKET}`);
});

test("with no outline, a hit in the notice's words is marked, and the writer's own match is shown first", async () => {
  const { workspace } = await built('2026-00001');
  const { hits } = await workspace.search({ query: 'fares' });
  const marks = Object.fromEntries(hits.map(({ id, fromNotice }) => [id, fromNotice]));
  assert.equal(marks, { [commentId(1)]: true, [commentId(2)]: undefined, [commentId(3)]: undefined });
  const { text, highlights } = hits.find(({ id }) => id === commentId(2))!;
  assert.equal(
    highlights.map(([start]) => text.slice(start)),
    ['fares would double.'],
  );
  const inNotice = await workspace.search({ query: 'fares', collection: 'all' });
  assert.not(inNotice.hits.find(({ collection }) => collection === 'rules')!.fromNotice);
});

test("an answer is suggested under its question, and the notice's own words by nobody", async () => {
  const { rig, workspace } = await built('2026-00001');
  const suggested = async () => {
    await rig.build();
    return suggestionsIn(rig).map(({ by, topic, anchor }) => `${by} ${topic}: ${anchor.exact}`);
  };
  await workspace.addTopic({ title: 'Fares', query: 'fares' });
  assert.equal(await suggested(), [
    'query fares: Our fares would double.',
    'query fares: The fares are fine.',
  ]);
  await workspace.topicsFromNotice();
  assert.ok((await suggested()).includes('notice passengers-q1: Our fares would double.'));
  rig.write('topics.yaml', rig.read('topics.yaml').replace(/ +- id: passengers-q1\n(?: {12}.*\n)+/, ''));
  assert.ok((await suggested()).includes('notice iii-b-questions-passengers: Our fares would double.'));
});

withRealData(test)(
  'a request for information in PDF gives each of its questions, and the letters that answer them',
  async () => {
    const [rig, docket] = [new QuickRig(), 'CFPB-2023-0038'];
    await rig.build(`csv:${realData('bulk-csv', `${docket}.csv`)}`, '--no-ocr');
    await rig.json('add', realData('bulk-csv', `${docket}-files`));
    await rig.build('--no-ocr');
    const workspace = await rig.library();
    const { hits } = await workspace.search({ query: '501(r)', limit: 0 });
    assert.equal(hits.flatMap(({ id, fromNotice }) => (fromNotice ? id.slice(-4) : [])).sort(), [
      '0005',
      '0079',
      '0081',
      '0097',
    ]);

    await workspace.topicsFromNotice();
    const { list, byId } = await workspace.outline();
    const numbered = (name: string) =>
      list.filter(({ id }) => new RegExp(`^(${name})-q\\d+$`).test(id)).length;
    assert.equal(
      [
        'market-level',
        'individual',
        'cfpb-specific',
        'hhs-specific|anti-kickback-statute',
        'treasury-specific',
      ].map(numbered),
      [14, 8, 8, 11, 8],
    );
    assert.is(list.filter(({ description }) => description).length, 74);
    // This question runs over a page break.
    assert.match(
      byId.get('cfpb-specific-q3')!.description!,
      /^How do creditors .* type of medical procedure, .* underwriting\?$/,
    );

    await rig.build('--no-ocr');
    const links = suggestionsIn(rig).filter(({ topic }) => byId.get(topic)!.description);
    assert.ok(new Set(links.map(({ comment }) => comment)).size >= 12);
    const topicsOf = (words: string) =>
      links.filter(({ anchor }) => anchor.exact.includes(words)).map(({ topic }) => topic);
    // This letter calls the notice's sixth question its third.
    assert.equal(topicsOf('Medical debt disproportionately impacts women'), ['market-level-q6']);
    assert.equal(topicsOf('Several companies sell “propensity to pay” scores'), ['cfpb-specific-q7']);
    assert.equal(topicsOf('No response provided'), []);
  },
);

test.run();
