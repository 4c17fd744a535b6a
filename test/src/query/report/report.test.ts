import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { AxeBuilder } from '@axe-core/playwright';
import { strFromU8, unzipSync, zipSync } from 'fflate';
import { SaxesParser } from 'saxes';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { ExportOptions } from '../../../../src/index.ts';
import { lines, printedPdf } from '../../../support/printed-pages.ts';
import { commentId, inComment } from '../../../support/rig.ts';
import { failureOf } from '../../stores/rig.ts';
import { inBrowser, launchBrowser } from '../../ui/web/chromium.ts';
import { addComment, codedDocket, OUTLINE, SAYS } from './coded-docket.ts';

const HOSTILE_NAME = '=Friends of "the Very Long River and Its Banks" <script>alert(1)</script>';
const AWKWARD = [
  '"We were told," she said, "that the \'so-called fee\' would never be charged twice."',
  'The rule says [as the agency itself put it, in words that nobody here can follow at all] that . . . fees must fall.',
  'Type </w:t> & { INCLUDETEXT "a.txt" } or <img src=x onerror=alert(1)> and nothing\u0007 happens\uffff here.',
  `A very long paragraph goes on${Array.from({ length: 800 }, (_, at) => ` and on${at}`).join('')}.`,
];
const OVER_PAGE = [
  'Many of our patients have no broadband at home, and so they must',
  'rely on the post office for every bill.',
];
const WITHDRAWN = 'These words were taken back by the person who wrote them.';

const { rig, workspace, code } = await codedDocket((made) => {
  made.write('topics.yaml', `${OUTLINE}  - { id: kind, title: 'The "one two three four five" test' }\n`);
  addComment(made, 8, { organization: HOSTILE_NAME, text: AWKWARD.join('\n\n') });
  addComment(made, 9, { organization: 'Pine County' });
  const above = [
    'Our clinics serve four counties. Most of the people who live in',
    'them are over sixty, and drive for an hour to see a doctor here.',
  ];
  made.write(
    inComment(9, 'attachment_1.pdf'),
    printedPdf([lines(72, 690, [...above, OVER_PAGE[0]!]), lines(72, 80, [OVER_PAGE[1]!])]),
  );
  made.write(inComment(9, 'attachment_2.pdf'), '%PDF-1.4 cut short');
  addComment(made, 10, { text: WITHDRAWN });
});
await code(8, 'kind', AWKWARD.join('\n'), 'none');
await code(9, 'kind', OVER_PAGE.join(' '), 'change');
await code(10, 'kind', WITHDRAWN);
await workspace.code(commentId(4), 'fees', { quote: SAYS.form, position: 'oppose', as: 'ben' });
await workspace.code(commentId(2), 'late', { quote: SAYS.grace, position: 'oppose', as: 'ben' });
await workspace.markRead([commentId(1), commentId(3)], { as: 'ana' });
addComment(rig, 10, { withdrawn: true });
await workspace.build({ offline: true });

/** Returns a paragraph on each line, and throws if the XML is not well formed. */
function textOf(xml: Uint8Array): string {
  let text = '';
  const parser = new SaxesParser();
  parser.on('text', (part) => (text += part));
  parser.on('closetag', ({ name }) => (text += name === 'w:p' ? '\n' : ''));
  parser.write(strFromU8(xml)).close();
  return text;
}

async function draft(options?: ExportOptions) {
  const { path } = await workspace.export('docx', { ...options, out: 'report.docx' });
  const parts = unzipSync(readFileSync(path!));
  const texts = Object.fromEntries(Object.entries(parts).map(([name, xml]) => [name, textOf(xml)]));
  return { parts, body: texts['word/document.xml']!, notes: texts['word/footnotes.xml']! };
}

test('every quote of the Word report is exact, whatever marks and length it has', async () => {
  const { notes } = await draft({ cite: 'bluebook' });
  assert.match(
    notes,
    `Pine County, Comment Letter on Docket No. ABC-2026-0001, No. ${commentId(9)}, attach. 1, at 1–2`,
  );
  const { quotes } = await workspace.check('report.docx');
  assert.equal(
    quotes.map(({ id, result }) => `${Number(id?.slice(-4))} ${result}`),
    [1, 3, 1, 2, 2, 1, 9, 8, 8, 8, 8].map((number) => `${number} exact`),
  );
});

test('a quote that someone changes in the draft is caught, and the draft is not replaced', async () => {
  const { parts } = await draft();
  const changed = strFromU8(parts['word/document.xml']!).replace('fees must fall', 'fees must rise');
  rig.write('edited.docx', zipSync({ ...parts, 'word/document.xml': Buffer.from(changed) }));
  const { quotes } = await workspace.check('edited.docx');
  assert.is(quotes.filter(({ result }) => result !== 'exact').length, 1);
  assert.match(
    (await failureOf(workspace.export('docx', { out: 'edited.docx' }))).message,
    'was not replaced',
  );
});

test('the Word report states its method, counts each topic, and quotes a form letter once', async () => {
  const { body } = await draft();
  for (const sentence of [
    'This report draws on 9 comments (7 distinct; at least 48 submissions). Of these, 2 comments are under no topic.',
    'The collection is not proven complete. Of those held, 1 was withdrawn',
    '4 of 9 comments are recorded as read in full, 2 of them by reading another copy',
    'Coders disagree on the position of 1 passage.',
    '1 excerpt is left out because the comment was withdrawn.',
    'There is 1 gap',
    '4 commenters, including 1 organization, raised this topic or its subtopics, in 5 comments (3 distinct; at least 44 submissions). Of these comments, 3 oppose and 2 take more than one position.',
    `Form letter (in 3 comments; at least 42 submissions; quoted from ${commentId(3)}):\n${SAYS.form}\n`,
    'Response: We have lowered the fee.\nIt is now ten dollars.',
    `Harbor Bank\n${commentId(1)}, ${commentId(2)}\nFees (support); Late fees (oppose, change); Telephone visits\n`,
    'Type </w:t> & { INCLUDETEXT "a.txt" }',
  ])
    assert.match(body, sentence);
  for (const secret of ['A private note', 'taken back', 'saves a long drive']) assert.not.match(body, secret);
});

test('filters and targets narrow a report, and its method says so', async () => {
  const { body } = await draft({ targets: [commentId(1), commentId(5)], topic: 'fees', position: 'oppose' });
  assert.match(
    body,
    `This report is limited to: ${commentId(1)}, ${commentId(5)}; --topic fees; --position oppose.`,
  );
  assert.match(body, `Unnamed commenter (at least 40 submissions; ${commentId(5)}):\n${SAYS.form}`);
  assert.equal(
    [SAYS.late, SAYS.cap, SAYS.grace, 'Telephone visits'].map((words) => body.includes(words)),
    [true, false, false, false],
  );
});

test("a report on one person's share does not name them", async () => {
  await workspace.assign(['Zelda']);
  const { body } = await draft({ for: 'Zelda' });
  assert.match(body, 'This report is limited to: one reader’s share.');
  assert.not.match(body, 'Zelda');
});

test("a form letter's opening words are its first sentences, and not its sender's address", async () => {
  const sent = `From: al@example.org\nAl Poe\n12 Elm St\nAda, OH 45810\nDear Director,\nNo fees. ${SAYS.form}\nSincerely,\nAl Poe`;
  const { rig: other, workspace: reported } = await codedDocket((made) =>
    [3, 4, 5].forEach((number) => addComment(made, number, { text: sent })),
  );
  await reported.export('html', { out: 'report.html' });
  const opening = `No fees. ${SAYS.form}`;
  assert.match(other.read('report.html'), `"Opening words">${opening}<`);
  assert.is((await reported.groups()).groups[0]!.excerpt, opening);
});

test('suggestions are marked, counted apart, and come with their accuracy', async () => {
  const { body } = await draft({ suggested: true });
  assert.match(body, '[Suggested by query, not confirmed] Valley Clinic');
  assert.match(
    body,
    '1 organization raised this topic, in 1 comment.\nCounted apart, there are unconfirmed suggestions in 1 comment.',
  );
  assert.match(body, /query: Telephone visits\n1\n0\n0\n100% \(21–100\)/);
});

test('the matrix gives each organization its positions, and keeps a name from being a formula', async () => {
  await rig.json('export', 'csv', '--matrix', '--suggested', '--out', 'matrix.csv');
  const [header, hostile, harbor, , valley] = rig.read('matrix.csv').slice(1).split('\r\n');
  assert.is(header, 'organization,kind,comments,ids,fees,late,phones,unused,topic:kind');
  assert.match(hostile!, /^"'=Friends.*,none$/);
  assert.match(harbor!, ',"support, oppose, change","oppose, change",raised,,');
  assert.match(valley!, /,,,suggested,,$/);
  assert.match(
    (await failureOf(workspace.export('bibtex', { matrix: true, out: 'a.bib' }))).message,
    '--matrix cannot go with bibtex.',
  );
});

inBrowser(
  'the HTML report loads nothing, runs nothing of a commenter, can be searched, and passes axe',
  async () => {
    const { path } = await workspace.export('html', { suggested: true, out: 'report.html' });
    assert.not.match(rig.read('report.html'), /A private note|taken back/);
    const browser = (await launchBrowser())!;
    try {
      const page = await (
        await browser.newContext({ viewport: { width: 375, height: 700 }, colorScheme: 'dark' })
      ).newPage();
      const events: string[] = [];
      page.on('request', (request) => events.push(request.url()));
      page.on('console', (message) => events.push(message.text()));
      await page.goto(pathToFileURL(path!).href);
      assert.equal(events, [pathToFileURL(path!).href]);
      assert.equal([await page.locator('script').count(), await page.locator('img').count()], [1, 0]);
      assert.is(await page.evaluate('document.documentElement.scrollWidth'), 375);
      assert.equal(
        (
          await new AxeBuilder({ page })
            .setLegacyMode()
            .options({ resultTypes: ['violations'] })
            .analyze()
        ).violations.map(({ id }) => id),
        [],
      );
      await page.getByLabel('Search this report').fill('"POST OFFICE" pine');
      await page.getByText('1 match', { exact: true }).waitFor();
      assert.equal(await page.locator('main :is(h2, h3, h4, blockquote):visible').allTextContents(), [
        'Comments by topic',
        'The "one two three four five" test',
        'Ask for a change',
        `${OVER_PAGE.join(' ')} `,
      ]);
    } finally {
      await browser.close();
    }
  },
);

test.run();
