// Drives the coding loop in one browser, on one workspace. Each test goes on from the one before it.

import { AxeBuilder } from '@axe-core/playwright';
import Database from 'better-sqlite3';
import type { Page } from 'playwright-core';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { documentLink } from '../../../../src/ui/web/requests/links.ts';
import { formattedLetter } from '../../../support/documents-word.ts';
import { pdf } from '../../../support/documents.ts';
import { commentId, DOCKET, QuickRig, until } from '../../../support/rig.ts';
import { inBrowser, launchBrowser } from './chromium.ts';
import { HOSTILE_NAME, OWN_STORY } from './served.ts';

const [TYPED, PAGED, FORMATTED, SUGGESTED, LETTER, STORY] = [2, 3, 4, 5, 6, 9].map(commentId) as [
  string,
  string,
  string,
  string,
  string,
  string,
];

const FORM_LETTER =
  'I am writing to oppose the proposed cuts to rural clinics. These clinics are the only care within reach for millions of families, and they already run on thin margins. A cut of this size would close many of them within a year.';

const OUTLINE = `topics:
  - id: fees
    title: Fees
  - id: waiting
    title: Waiting times
    query: queue
  - id: markup
    title: ${JSON.stringify(HOSTILE_NAME)}
`;

const browser = await launchBrowser();
const rig = new QuickRig();
const mirror = rig.withMirror();
mirror.put(DOCKET, TYPED, {
  organization: HOSTILE_NAME,
  comment: 'It is too much. We pay 😀 twice. It is too much. Please stop.<br/><br/>Thank you for reading.',
});
mirror.put(DOCKET, PAGED, {
  files: {
    'attachment_1.pdf': pdf([
      'We run a clinic. The new fee would take most of what we',
      'earn in a year. We would close.',
    ]),
  },
  missing: ['attachment_2.pdf'],
});
mirror.put(DOCKET, FORMATTED, { files: { 'attachment_1.docx': formattedLetter() } });
mirror.put(DOCKET, SUGGESTED, {
  comment: 'The queue is long.<br/><br/>A queue of one.<br/><br/>End the queue.',
});
for (const number of [6, 7, 8]) mirror.put(DOCKET, commentId(number), { comment: FORM_LETTER });
mirror.put(DOCKET, STORY, { comment: `${FORM_LETTER}<br/><br/>${OWN_STORY}` });
rig.write('topics.yaml', OUTLINE);
rig.write(
  `data/rules/${DOCKET}/2026-01234.xml`,
  '<PRORULE><SUBJECT>Fees</SUBJECT><P>We propose a floor.</P></PRORULE>',
);
if (browser) await rig.build(DOCKET, '--no-ocr');

const surprises: unknown[] = [];
const workspace = await rig.library();
const served = await workspace.serve({ port: 0, as: 'Ann', onError: (error) => surprises.push(error) });
const { origin } = new URL(served.url);
const page = (await (await browser?.newContext())?.newPage()) as Page;
page?.on('pageerror', (error) => surprises.push(error));
page?.on('request', (request) => request.url().startsWith(origin) || surprises.push(request.url()));
page?.on(
  'console',
  (message) => message.text().includes('Content Security') && surprises.push(message.text()),
);
test.after.each(() => assert.equal(surprises.splice(0), []));
test.after(() => Promise.all([browser?.close(), served.close()]).then(() => {}));

const said = (words: string) => page.locator('#status', { hasText: words }).waitFor();
const open = (id: string, query = '') => page.goto(`${origin}/comment/${DOCKET}/${id}${query}`);
const shownId = () => new URL(page.url()).pathname.split('/').at(-1);

/** `\n` is Enter and `\t` is Tab. Nothing waits between the keys, as with a quick typist. */
async function press(keys: string) {
  for (const key of keys) await page.keyboard.press({ '\n': 'Enter', '\t': 'Tab' }[key] ?? key);
}

async function goOn(key = 'r') {
  await Promise.all([page.waitForEvent('load'), press(key)]);
  return shownId();
}

const excerptsOf = async (comment: string) =>
  (await workspace.excerpts({ comment, suggested: 'exclude' })).excerpts;
const codingOf = async (comment: string) =>
  (await excerptsOf(comment)).map(({ topic, position, quote }) => `${topic} ${position}: ${quote}`);

/** Drags the mouse from the start of some words to the end of others. */
async function drag(first: string, last: string) {
  const edges = await page.evaluate(`${JSON.stringify([first, last])}.map((words, isEnd) => {
    const span = [...document.querySelectorAll('[data-start]')].find((each) => each.textContent.includes(words));
    span.scrollIntoView({ block: 'center' });
    const [node, range] = [document.createTreeWalker(span, 4).nextNode(), new Range()];
    range.setStart(node, node.data.indexOf(words) + isEnd * words.length);
    return range;
  }).map((range) => range.getBoundingClientRect()).map(({ x, y, height }) => [x, y + height / 2])`);
  const [from, to] = edges as [[number, number], [number, number]];
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to, { steps: 2 });
  await page.mouse.up();
}

inBrowser('a browser cannot edit until it has opened the printed address', async () => {
  await page.goto(origin);
  await page.getByRole('alert').getByText('This browser cannot edit yet').waitFor();
  await Promise.all([page.waitForEvent('load'), page.goto(served.url)]);
  assert.is(page.url(), `${origin}/`);
  assert.equal(await page.context().cookies(), []);
});

inBrowser(
  'the keys alone select the second of two like sentences, and code it with a position and a note',
  async () => {
    await page.goto(`${origin}/review`);
    assert.is(await goOn(), TYPED);
    await press('lllcfe\t');
    await page.keyboard.press('ArrowRight');
    await page.keyboard.press('ArrowRight');
    await press('\tSaid twice\n');
    await said('Coded under “Fees”');
    const [{ start, quote, position, note, by }] = (await excerptsOf(TYPED)) as [
      Awaited<ReturnType<typeof excerptsOf>>[0],
    ];
    assert.equal([quote, position, note, by], ['It is too much.', 'oppose', 'Said twice', 'Ann']);
    assert.is(start, 'It is too much. We pay 😀 twice. '.length);
  },
);

inBrowser('keys that are typed during a save are kept, and a topic can be added on the way', async () => {
  await press('hLwecNew costs\n\n3jcwait\n');
  await said('Coded under “Waiting times”');
  assert.equal(await codingOf(TYPED), [
    'new-costs change: pay 😀 twice. It is too',
    'fees oppose: It is too much.',
    'waiting null: Thank you for reading.',
  ]);
  assert.match(rig.read('topics.yaml'), 'title: New costs');
  assert.equal(await page.locator('.coded.several').allTextContents(), ['It is too']);
});

inBrowser('an excerpt is changed and removed, and each edit is undone in turn', async () => {
  const before = await codingOf(TYPED);
  await press('mfees\nd');
  await said('Removed');
  assert.is((await codingOf(TYPED)).length, 2);
  await press('uu');
  await said('Undone: Changed');
  assert.equal(await codingOf(TYPED), before);
});

inBrowser('tags, the note and the submitter are saved on leaving their field', async () => {
  await press('tkey\n');
  await said('Tagged');
  await press('\tCall them\tAcme\t');
  await page.getByRole('heading', { name: 'Acme' }).waitFor();
  const { tags, note } = (await workspace.readComment(DOCKET, TYPED)) as { tags: string[]; note: string };
  assert.equal([tags, note], [['key'], 'Call them']);
  await press('u');
  await page.getByRole('heading', { name: HOSTILE_NAME }).waitFor();
});

inBrowser('the next unread shows its gap, and a sentence over a page break is one selection', async () => {
  assert.is(await goOn(), PAGED);
  assert.equal((await workspace.readingOf(TYPED))?.readers, ['Ann']);
  assert.match(await page.locator('.notice').innerText(), 'cannot count as fully read');
  await drag('new fee', 'earn');
  await press('cfees\n');
  await said('Coded');
  assert.equal(
    (await excerptsOf(PAGED)).map(({ quote, page, lastPage }) => [quote, page, lastPage]),
    [['new fee would take most of what we earn', 1, 2]],
  );
});

inBrowser('undoing a reading leads back to its comment', async () => {
  assert.is(await goOn(), FORMATTED);
  assert.is(await goOn('u'), PAGED);
  assert.is((await workspace.readingOf(PAGED))?.state, 'unread');
  assert.is(await goOn(), FORMATTED);
});

inBrowser("the mouse selects exactly, across notes' marks, struck words and a table's cells", async () => {
  for (const [first, last] of [
    ['cost', 'each'],
    ['Within', '7 days'],
    ['Tests', 'Pine'],
  ] as const) {
    await drag(first, last);
    await page.getByRole('button', { name: 'Code the selection' }).click();
    await page.getByRole('option', { name: 'Fees' }).click();
    await page.getByRole('button', { name: 'Save' }).click();
    await said('Coded');
  }
  assert.equal(await codingOf(FORMATTED), [
    'fees null: cost $470 each',
    'fees null: Within [struck: 30] 7 days',
    'fees null: Tests\nPine',
  ]);
});

inBrowser('an edit that fails says so, and keeps what was typed', async () => {
  await press('jcwait\t\tA long thought');
  rig.write('topics.yaml', 'topics: [');
  await press('\n');
  await page
    .getByRole('dialog')
    .getByText(/Not saved\. .*topics\.yaml/)
    .waitFor();
  assert.is(await page.getByLabel('Note', { exact: true }).inputValue(), 'A long thought');
  rig.write('topics.yaml', `${OUTLINE}  - id: new-costs\n    title: New costs\n`);
  await press('\n');
  await said('Coded under “Waiting times”');
});

inBrowser('one key decides each suggestion, also while another program is writing', async () => {
  assert.is(await goOn(), SUGGESTED);
  assert.is(await page.locator('.coded.suggested').count(), 3);
  const writer = new Database(rig.path('data/bib.sqlite')).exec('BEGIN IMMEDIATE');
  await press('yx2');
  await said('Saving');
  writer.close();
  await until(async () => (await excerptsOf(SUGGESTED)).length === 2, 'two are confirmed');
  assert.equal(await codingOf(SUGGESTED), [
    'waiting null: The queue is long.',
    'waiting oppose: End the queue.',
  ]);
  await said('Confirmed');
  await press('uu');
  await said('Undone: Rejected');
  assert.is(await page.locator('.coded.suggested').count(), 2);
});

inBrowser('a blind sample shows no suggestion', async () => {
  await open(SUGGESTED, '?order=sample');
  assert.is(await page.locator('.suggested').count(), 0);
  await open(SUGGESTED);
});

inBrowser("a form letter is read once, then a member's addition, and then nothing is left", async () => {
  assert.is(await goOn(), LETTER);
  await press('lcfees\n');
  await said('Coded');
  assert.is(await goOn(), STORY);
  assert.equal(await page.locator('.added').allTextContents(), [OWN_STORY]);
  assert.match(await page.locator('[data-excerpt]').innerText(), `coded on ${LETTER}`);
  assert.is(await goOn(), 'review');
  assert.is((await workspace.review()).unread, 0);
});

inBrowser('a conflict and a lost excerpt are shown as such', async () => {
  await workspace.code(TYPED, 'fees', { quote: 'too much. Please', position: 'support', as: 'Ben' });
  mirror.put(DOCKET, TYPED, {
    comment: 'It is too much. We pay 😀 twice. It is too much. Please stop.',
    modifyDate: '2026-09-01T00:00:00Z',
  });
  await rig.build(DOCKET, '--no-ocr');
  await open(TYPED);
  assert.match(
    await page.locator('.excerpts .lost').innerText(),
    /no longer in the comment.*Thank you for reading/s,
  );
  assert.is((await page.locator('.coded.conflict').allTextContents()).join(''), 'It is too much. Please');
  await page.goto(`${origin}/review`);
  assert.match(await page.locator('main').innerText(), /Ann: Oppose.*Ben: Support/s);
});

inBrowser("a topic's view has its counts and quotes, with the suggestions apart", async () => {
  await page.goto(`${origin}/docket/${DOCKET}`);
  await page.locator('.topic-chart').getByRole('link', { name: 'Waiting times' }).click();
  const quotes = () => page.locator('.quotes blockquote').allTextContents();
  await page.getByRole('heading', { name: 'Waiting times' }).waitFor();
  assert.ok((await quotes()).includes('The queue is long.') && !(await quotes()).includes('End the queue.'));
  await page.getByRole('link', { name: /^Suggested/ }).click();
  await page.locator('.quotes.suggested').waitFor();
  assert.equal(await quotes(), ['A queue of one.', 'End the queue.']);
  await page.goto(`${origin}/topics`);
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('link', { name: 'Word' }).click(),
  ]);
  assert.equal([download.suggestedFilename().split('.').at(-1), await download.failure()], ['docx', null]);
});

inBrowser('axe finds nothing in any view or dialog, light or dark', async () => {
  const found: string[] = [];
  let isDark = false;
  async function check(name: string, part = 'html') {
    // Only the colours differ between the schemes, so each view starts in the scheme that the last one ended in.
    for (const runOnly of [undefined, ['color-contrast', 'link-in-text-block']]) {
      if (runOnly) {
        isDark = !isDark;
        await page.emulateMedia({ colorScheme: isDark ? 'dark' : 'light' });
      }
      const options = JSON.stringify({ runOnly, resultTypes: ['violations'], preload: false });
      const faults = await page.evaluate<string[]>(
        `axe.run('${part}', ${options}).then(({ violations }) => violations.map(({ id, nodes }) => id + ' at ' + nodes[0].html))`,
      );
      found.push(...faults.map((fault) => `${name}, ${isDark ? 'dark' : 'light'}: ${fault}`));
    }
  }
  await open(SUGGESTED);
  // This leaves axe in the tab. Loading it costs more than a check, so the other views are brought into the same tab.
  await new AxeBuilder({ page }).setLegacyMode().withRules('document-title').analyze();
  await check('a comment');
  for (const keys of ['jc', '?']) {
    await press(keys);
    await page.getByRole('dialog').waitFor();
    await check(keys, 'dialog[open]');
    await page.keyboard.press('Escape');
  }
  const { tree, branch } = (await workspace.search({ query: 'floor', collection: 'rules' })).hits[0]!;
  for (const path of [
    documentLink(tree, branch),
    ...`/ /topics /topic/fees /review /search?q=queue /campaign/${LETTER} /nowhere`.split(' '),
    ...['docket', 'gaps', 'organizations', 'campaigns', 'notice'].map((view) => `/${view}/${DOCKET}`),
    ...[TYPED, PAGED, FORMATTED].map((id) => `/comment/${DOCKET}/${id}`),
  ]) {
    const status = await page.evaluate(`fetch('${path}').then(async (answer) => {
      const view = new DOMParser().parseFromString(await answer.text(), 'text/html');
      document.title = view.title;
      for (const button of view.querySelectorAll('[data-copy]')) button.hidden = false;
      document.body.replaceWith(view.body);
      return answer.status;
    })`);
    assert.is(status, path === '/nowhere' ? 404 : 200, path);
    await check(path);
  }
  assert.equal(found, []);
  await page.evaluate("document.body.innerHTML = '<img>'");
  await check('a fault');
  assert.match(found.join(), 'image-alt');
});

inBrowser('on a phone the list of keys still shows them', async () => {
  await page.setViewportSize({ width: 380, height: 700 });
  await open(SUGGESTED);
  await press('?');
  assert.ok(await page.locator('#key-list kbd').first().isVisible());
});

test.run();
