import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { Linker } from '../../../rules/notice/link.ts';
import { readNotice } from '../../../rules/notice/parts.ts';
import { NoticeWords, ownPartOf } from '../../../rules/notice/words.ts';
import { commentTextOf } from '../../../rules/topics/comment-text.ts';
import { passageOf } from '../../../src/sources/documents/entry.ts';
import { readNoticeXml } from '../../../src/workspace/formats/notice-xml.ts';
import { FARES_QUESTION, FERRY_NOTICE, LIFEBOAT_WORDS, noticeXml } from '../../support/notices.ts';

const { paragraphs } = readNoticeXml(Buffer.from(noticeXml('2026-00001', FERRY_NOTICE)), null);
const notice = (id: string) =>
  readNotice({ id, volume: 91, startPage: 500, passages: paragraphs.map(passageOf) });
const linker = new Linker([notice('2026-00001')]);

function linksOf(lines: readonly string[], by = linker): string[] {
  const comment = commentTextOf({
    attachments: [],
    passages: [passageOf({ page: null, text: lines.join('\n\n') })],
  });
  return by.linksIn(comment).map(({ part, start, end }) => `${part.key}: ${comment.text.slice(start, end)}`);
}

const CITATIONS: Readonly<Record<string, string>> = {
  'On Question 3, we keep logs.': 'III.A Q3',
  'In response to Q4, most ports do.': 'III.A Q4',
  'Our answer to questions 3-4 is no.': 'III.A Q3, III.A Q4',
  'We object to questions 3 and 4 alike.': 'III.A Q3, III.A Q4',
  'As to question 2(a), it would.': 'III.A Q2.a',
  'On Passengers Question 1, fares would rise.': 'III.B Q1',
  'We oppose II.B.2 as drafted.': 'II.B.2',
  'We support section II(A) of the proposed rule.': 'II.A',
  'We support Section II of the notice.': 'II',
  'We answer III.B.2 with a no.': 'III.B Q2',
  'Please delete § 70.15(a).': '§ 70.15',
  'Please delete 46 CFR 70.15.': '§ 70.15',
  'That is wrong, 91 FR 502.': 'II.A',
  'That is wrong, 91 Fed. Reg. 500, 502.': 'II.A',
  'Two sections share the page, 91 Fed. Reg. at 503.': 'II',
  [`You say “${LIFEBOAT_WORDS}”, which is too many.`]: 'II.A',
  'On Question 1, two lists have that number.': '',
  'On Question 9, no list has that number.': '',
  'We write about the rule, 91 FR 500.': '',
  'Another volume has 90 FR 502.': '',
  'Revenue fell in Q3 2025, and on Q4 earnings.': '',
  'Survey question 3 had few answers.': '',
  'We filled in question 4 of Form 990.': '',
  'We explain this in section II.A below.': '',
  'Section II governs our contract.': '',
  'See § 70.150 instead.': '',
};

for (const [sentence, keys] of Object.entries(CITATIONS))
  test(`"${sentence}" is linked to ${keys || 'nothing'}`, () =>
    assert.equal(linksOf([sentence]), keys ? keys.split(', ').map((key) => `${key}: ${sentence}`) : []));

test('a heading links what stands under it, until the next one or the closing', () => {
  const letter = [
    'Dear agency:',
    'Operator Questions',
    'Questions for Operators',
    'Question 1',
    'Four.',
    'All are new.',
    'Q2. Too much.',
    'Sincerely,',
    'A writer.',
  ];
  assert.equal(linksOf(letter), ['III.A Q1: Four.', 'III.A Q1: All are new.', 'III.A Q2: Q2. Too much.']);
});

test("a repeated question outranks the letter's number for it, and is no part of the answer", () => {
  const letter = [
    `3. ${FARES_QUESTION} They would double.`,
    '4. Have you ever taken part in a [fire] drill at sea?',
    'No response.',
    'Conclusion',
    'Our view on question 3 stands.',
  ];
  assert.equal(linksOf(letter), ['III.B Q1: They would double.']);
});

test("a letter's own numbering is not taken for the notice's", () => {
  assert.equal(
    linksOf(['II. Our Company', '3. We run six ferries.', 'II.A Our History', 'Part II.B tells more.']),
    [],
  );
  assert.equal(linksOf(['Question 3. What is your favorite color?', 'Blue.']), []);
  assert.equal(linksOf(['II.B Crew Training', 'It is costly.']), ['II.B: It is costly.']);
  assert.equal(linksOf(['A. Lifeboats on Coastal Ferries', 'Too many.', 'B. Our Other Worries', 'Fog.']), [
    'II.A: Too many.',
  ]);
});

test('a number that two notices have is not guessed', () =>
  assert.equal(
    linksOf(['We oppose II.B.2 as drafted.'], new Linker([notice('2026-00001'), notice('2026-00002')])),
    [],
  ));

test("pasted words are found through layout, and a changed word is the writer's own", () => {
  const words = new NoticeWords().add(`${FARES_QUESTION} Under this proposal, ${LIFEBOAT_WORDS}.`);
  const own = (text: string) => {
    const range = ownPartOf(text, words.pastedIn(text));
    return range && text.slice(...range);
  };
  assert.is(own(`Q1(a). “${FARES_QUESTION.toUpperCase().replaceAll(' ', '  ')}”`), undefined);
  assert.is(own(`${FARES_QUESTION} A lot.`), 'A lot.');
  for (const text of [
    `No: ${LIFEBOAT_WORDS}.`,
    `${LIFEBOAT_WORDS.replace('would', 'would not')}.`,
    `${LIFEBOAT_WORDS}, sadly.`,
    'We need enough lifeboats for every passenger and crew.',
  ])
    assert.is(own(text), text);
});

test.run();
