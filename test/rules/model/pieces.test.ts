import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { cut, type Sentence, sentencesToSend, textOf } from '../../../rules/model/pieces.ts';
import { commentTextOf } from '../../../rules/topics/comment-text.ts';

/** Each text is a paragraph of one sentence, and is a heading if it starts with a Roman numeral. */
const letterOf = (texts: readonly string[]): Sentence[] =>
  texts.map((text, at) => ({
    start: at,
    end: at + 1,
    text,
    key: text,
    file: null,
    paragraph: at,
    isHeading: /^I+\./.test(text),
  }));

const commentOf = (...texts: string[]) =>
  commentTextOf({
    attachments: [{ file: 'letter.txt' }],
    passages: texts.map((text, at) => ({
      attachment: at ? 0 : null,
      page: null,
      member: null,
      ocr: false,
      text,
    })),
  });

test('cuts fall at headings, and each piece of a long section opens with its heading', () => {
  const [a, b, c, d] = ['a', 'b', 'c', 'd'].map((letter) => letter.repeat(40)) as [
    string,
    string,
    string,
    string,
  ];
  const pieces = cut(letterOf(['I. Fees', a, 'II. Care', b, c, d, 'III. End', 'Thanks.']), 100);
  assert.equal(
    pieces.map((piece) => piece.map(({ text }) => text)),
    [
      ['I. Fees', a],
      ['II. Care', b, c],
      ['II. Care', d, 'III. End', 'Thanks.'],
    ],
  );
});

test('no character is lost, and no piece is too large, whatever the text', () => {
  const part = fc.constantFrom(
    'word ',
    'It ends. ',
    '\n\n',
    'x'.repeat(700),
    '語'.repeat(300),
    'long '.repeat(150),
  );
  fc.assert(
    fc.property(fc.array(part, { maxLength: 25 }), fc.integer({ min: 500, max: 2000 }), (parts, size) => {
      const texts = cut(sentencesToSend(commentOf(parts.join(''))), size).map(textOf);
      assert.is(texts.join('').replaceAll(/\s/g, ''), parts.join('').replaceAll(/\s/g, ''));
      assert.ok(texts.every(({ length }) => length > 0 && length <= size));
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a letter that was both typed in and attached is sent once', () => {
  const sentence = 'We ask the agency to keep its offices open on weekends, when people can come.';
  assert.is(
    textOf(sentencesToSend(commentOf(sentence, `${sentence} We agree.`))),
    `${sentence}\n\nWe agree.`,
  );
});

test.run();
