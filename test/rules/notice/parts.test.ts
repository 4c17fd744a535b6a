import { readFileSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { flatten, readNotice } from '../../../rules/notice/parts.ts';
import { passageOf } from '../../../src/sources/documents/entry.ts';
import { readTextEdition } from '../../../src/workspace/formats/notice-text-edition.ts';
import { type NoticeText, readNoticeXml } from '../../../src/workspace/formats/notice-xml.ts';
import { FERRY_NOTICE, noticeXml } from '../../support/notices.ts';
import { realData, withRealData } from '../../support/real-data.ts';

const partsOf = ({ paragraphs }: Pick<NoticeText, 'paragraphs'>) =>
  flatten(readNotice({ id: '2026-00001', passages: paragraphs.map(passageOf) }).parts);
const inXml = (lines: readonly string[]) =>
  partsOf(readNoticeXml(Buffer.from(noticeXml('2026-00001', lines)), null));
/** As in a PDF, nothing says which lines are headings. */
const inPlainText = (lines: readonly string[]) => {
  const text = lines.flatMap((line) => (line.startsWith('@') ? [] : line.replace('# ', ''))).join('\n\n');
  return partsOf({ paragraphs: [{ text, page: null, anchor: undefined, turns: [] }] });
};
const keysOf = (parts: readonly { key: string }[]) => parts.map(({ key }) => key).join(', ');

for (const [format, read] of Object.entries({ XML: inXml, 'plain text': inPlainText })) {
  const has = (lines: readonly string[], keys: string) => () => assert.is(keysOf(read(lines)), keys);
  test(
    `${format}: sections and questions are nested, without the contents or the steps for filing`,
    has(
      FERRY_NOTICE,
      'II, II.A, II.B, II.B.1, II.B.2, III, III.A, III.A Q1, III.A Q2, III.A Q2.a, III.A Q3, III.A Q4, III.B, III.B Q1, III.B Q2, Part 70, § 70.15',
    ),
  );
  test(
    `${format}: questions may be labelled, and numbered through the whole notice`,
    has(
      [
        '# I. Scope',
        'Question 1: Who is covered?',
        'Prose follows.',
        '# II. Costs',
        'Question 2a. What is paid?',
        'Question 2b. By whom?',
        'Q3.1 When?',
      ],
      'I, I Q1, II, II Q2a, II Q2b, II Q3.1',
    ),
  );
  test(
    `${format}: a list of statements is no list of questions`,
    has(
      [
        '# I. Scope',
        'We cover:',
        '(1) Ferries;',
        '(2) Barges.',
        '• Tugs are exempt.',
        'We ask:',
        '(1) Is that right?',
        '(2) Name any others.',
      ],
      'I, I Q1, I Q2',
    ),
  );
  test(
    `${format}: a notice that numbers no heading keeps its headings`,
    has(
      [
        '# Background',
        'Prose.',
        '# Request for Comments',
        '• Is it safe?',
        '++ Why?',
        '# Submitting Comments',
        'Use the portal.',
      ],
      'background, request-comments, request-comments Q1, request-comments Q1.1',
    ),
  );
  test(
    `${format}: questions stay when they are under a heading about filing`,
    has(
      [
        '# V. Public Participation',
        '# A. Submission of Comments',
        'Prose.',
        '# B. Issues on Which We Seek Comment',
        '1. The cost of drills.',
        '2. The date.',
      ],
      'V, V.B, V.B Q1, V.B Q2',
    ),
  );
  test(
    `${format}: other ways to number questions`,
    has(
      [
        '# I. Scope',
        'Issue 1: We seek data.',
        '# II. Costs',
        'We ask these questions: (1) What? (2) When?',
        '# III. Dates',
        'A1. Who?',
        'A2. How?',
        '# IV. Rest',
        '1. Why?',
        '1a. And?',
        '1b. Or?',
        '2. Where?',
      ],
      'I, I Q1, II, II Q1, II Q2, III, III QA1, III QA2, IV, IV Q1, IV Q1.1a, IV Q1.1b, IV Q2',
    ),
  );
  test(`${format}: "I." after "H." is a letter, and "i." before "ii." a numeral`, () => {
    const lettered = Array.from('ABCDEFGHI', (letter) => `# ${letter}. Title`);
    assert.match(keysOf(read(['# I. One', ...lettered, '# II. Two', 'Prose.'])), /I\.H, I\.I, II$/);
    const items = Array.from('abcdefgh', (letter) => `${letter}. Why?`);
    assert.match(
      keysOf(read(['# I. One', '1. What?', ...items, 'i. How?', 'ii. When?'])),
      /Q1\.h, I Q1\.h\.i, I Q1\.h\.ii$/,
    );
  });
}

test('a question has its whole text, also when its number stands alone', () => {
  const parts = inXml(['# I. Scope', '# Question 1', 'Ferries are slow. Should they be faster?']);
  assert.is(parts[1]!.text, 'Ferries are slow. Should they be faster?');
});

test('the notices that share its printed pages are left out', () => {
  const lines = [
    'I. Before',
    '1. Whose?',
    '[FR Doc. 2026–00009 Filed]',
    'SUPPLEMENTARY INFORMATION:',
    'I. Ours',
    'Prose.',
    '[FR Doc. 2026–00001 Filed]',
    'I. After',
    'Prose.',
  ];
  assert.equal(
    inPlainText(lines).map(({ text }) => text),
    ['Ours'],
  );
});

withRealData(test)('a proposed rule in XML has every numbered heading, and its regulatory text', () => {
  const xml = readFileSync(realData('federal-register', 'CMS-1810-P.xml'));
  const parts = partsOf(readNoticeXml(xml, null));
  const headings = xml.toString().match(/<HD SOURCE="HD\d">\w{1,3}\. /g)!;
  assert.is(parts.filter(({ kind, number }) => kind === 'section' && number).length, headings.length);
  assert.is(
    parts.find(({ key }) => key === 'III.B.2')!.text,
    'Certification of Terminal Illness and Admission to Hospice Care',
  );
  assert.is(keysOf(parts.filter(({ parent }) => !parent)), 'I, II, III, IV, V, VI, Part 418');
});

withRealData(test)('a request for information in HTML has each of its bulleted questions', () => {
  const html = readFileSync(realData('federal-register', 'CMS-2022-0163-0001_content.htm'));
  const asked = html
    .toString()
    .split('C. Comment Solicitation')[1]!
    .match(/^ {4}(?:<bullet>|\+\+)/gm)!;
  assert.is(partsOf(readTextEdition(html)!).filter(({ kind }) => kind === 'question').length, asked.length);
});

test.run();
