// Reading names: which spellings are one, and which organization a letter is from.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { shortNamesOf, spellingOf } from '../../../rules/names/spelling.ts';
import { authorOf } from '../../../src/query/submitters/letters/author.ts';

const keyOf = (name: string) => spellingOf(name).key;

test('punctuation, articles and acronyms do not part names, and other words do', () => {
  assert.is(keyOf('The U.S. Children’s Health & Law Center'), keyOf('US Childrens Health and Law Center'));
  assert.is(keyOf('Lake Growers Union (LGU)'), keyOf('LGU - The Lake Growers Union'));
  assert.is.not(keyOf('Lake Charities (Boston)'), keyOf('Lake Charities'));
  assert.is.not(keyOf('University of Lakeside'), keyOf('Lakeside University'));
});

test('an acronym that fits two bodies stands for neither', () => {
  const dental = spellingOf('Alpine Dental Association (ADA)');
  assert.is(shortNamesOf([dental]).get('ada'), dental.key);
  assert.is(shortNamesOf([dental, spellingOf('Alpine Diabetes Association')]).get('ada'), undefined);
});

const PROSE =
  'The proposal would cost a great deal, and would help few of those that it is meant for. '.repeat(3);
const ADDRESS = ['May 4, 2026', 'Ms. Dee Ray, Director', 'National Widget Institute', 'Dear Ms. Ray:'];
const signed = (...lines: string[]) => [...ADDRESS, PROSE, 'Sincerely,', 'Ann Lee', ...lines];

const LETTERS: [what: string, paragraphs: string[], author: string | undefined][] = [
  [
    'on behalf of',
    [...ADDRESS, 'On behalf of the 900 members of the Lake Growers Union, I object.'],
    'Lake Growers Union',
  ],
  ['a speaker', [...ADDRESS, 'Zephyr respectfully submits these comments.'], 'Zephyr'],
  ['a caption', ['Before the National Widget Institute', 'COMMENTS OF ZEPHYR', PROSE], 'ZEPHYR'],
  ['an officer', signed('President', 'Lake Growers Association'), 'Lake Growers Association'],
  [
    'a letterhead and a signature',
    ['Lakeside University', ...signed('Lakeside University')],
    'Lakeside University',
  ],
  [
    "the sender's address",
    [
      'May 4, 2026',
      'Ann Lee',
      'Lake Fund',
      'Dear Sir:',
      'We write on behalf of the Lake Fund.',
      'Sincerely,',
      'Ann Lee',
    ],
    'Lake Fund',
  ],
  ['a name and a pronoun', ['On behalf of Lake Career Center I am writing.'], 'Lake Career Center'],
  [
    'commas in a name',
    ['On behalf of the Fund for Lakes, Rivers, and Seas (FLRS), I object.'],
    'Fund for Lakes, Rivers, and Seas',
  ],
  ['a town', ['Lakeside is a town. We object.', ...signed('Director', 'Lakeside, Ohio 43440')], undefined],
  ['an employer', signed('Professor', 'Lakeside University'), undefined],
  ['a disclaimer', signed('President', 'Lake Growers Association', '(for identification only)'), undefined],
  [
    'only an addressee',
    [...ADDRESS, 'The National Widget Institute welcomes comments, so here is mine.'],
    undefined,
  ],
  ['an addressee in the footer', signed('Director', 'National Widget Institute'), undefined],
  ['a person who speaks formally', ['Ann Lee respectfully submits these comments.'], undefined],
  ["an email's sender", ['From: Ann', 'To: Comments', PROSE], undefined],
];

for (const [what, paragraphs, author] of LETTERS) {
  test(`a letter with ${what} is from ${author ?? 'no organization'}`, () => {
    const passage = { attachment: 0, page: 1, member: null, ocr: false, text: paragraphs.join('\n\n') };
    assert.is(authorOf([passage], 'ABC-2026-0001', 'Ann Lee')?.name, author);
  });
}

test.run();
