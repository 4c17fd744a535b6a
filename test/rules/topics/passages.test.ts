import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { Block } from '../../../rules/document/model.ts';
import { writeBlocks } from '../../../rules/document/write.ts';
import { passagesOf } from '../../../rules/passages.ts';
import { anchorAt, lastingAnchorAt, locate } from '../../../rules/topics/anchor.ts';
import { commentTextOf, type PlainComment, quoteAt } from '../../../rules/topics/comment-text.ts';
import { findQuote, wholeWordsAt } from '../../../rules/topics/find-quote.ts';
import { wordsDigest } from '../../../rules/topics/words.ts';

function commentOf(text: string, ...pages: Block[][]): PlainComment {
  const read = pages.map((blocks, at) => ({ ...writeBlocks(blocks), number: at + 1 }));
  const typed = { attachment: null, page: null, member: null, ocr: false, text };
  return commentTextOf({ attachments: [{ file: 'letter.pdf' }], passages: [typed, ...passagesOf(read, 0)] });
}

const quotesIn = (comment: PlainComment, quote: string): string[] =>
  findQuote(comment, quote).map(({ start, end }) => quoteAt(comment, start, end));

const LETTER = commentOf(
  'See attached.',
  [
    { kind: 'heading', level: 1, text: 'Fees' },
    { kind: 'paragraph', text: [{ text: 'The fee' }, { text: '1', mark: true }, { text: ' needs regu-' }] },
    { kind: 'note', label: '1', text: 'It is $30.' },
    { kind: 'furniture', text: 'Page 1' },
  ],
  [
    { kind: 'paragraph', text: 'lation now.', continues: 'word' },
    { kind: 'paragraph', text: [{ text: 'Banks ' }, { text: 'may', struck: true }, { text: ' must pay.' }] },
  ],
);

test('a comment reads as its typed text, then the body across its pages, then the notes', () => {
  assert.equal(
    LETTER.paragraphs.map(({ kind, text, file, page, lastPage }) => [kind, text, file, page, lastPage]),
    [
      ['paragraph', 'See attached.', null, null, null],
      ['heading', 'Fees', 'letter.pdf', 1, null],
      ['paragraph', 'The fee needs regulation now.', 'letter.pdf', 1, 2],
      ['paragraph', 'Banks may must pay.', 'letter.pdf', 2, null],
      ['note', 'It is $30.', 'letter.pdf', 1, null],
    ],
  );
  for (const { text, start, end } of LETTER.paragraphs) assert.is(LETTER.text.slice(start, end), text);
});

test('a quote may run over pages and paragraphs, but not into another file or a note', () => {
  assert.equal(quotesIn(LETTER, 'fee[^1] needs regu-\nlation now. Banks'), [
    'fee needs regulation now.\nBanks',
  ]);
  assert.equal(quotesIn(LETTER, 'attached. Fees'), []);
  assert.equal(quotesIn(LETTER, 'pay. It is'), []);
});

test('struck wording is always marked, however it was quoted', () => {
  for (const quote of ['Banks must pay', 'Banks may must pay', 'Banks [struck: may] must pay'])
    assert.equal(quotesIn(LETTER, quote), ['Banks [struck: may] must pay']);
});

test('layout is forgiven, and a changed word is not', () => {
  const comment = commentOf('They said “the ﬁnal  inter- \r\nest can’t rise” now here. 我们反对这项规定。');
  assert.equal(quotesIn(comment, `"The final interest can't rise"`), ['“the ﬁnal inter- est can’t rise”']);
  assert.equal(quotesIn(comment, '反对'), ['反对']);
  for (const quote of ['interest can rise', 'nowhere', 'sai', '...', ''])
    assert.equal(quotesIn(comment, quote), []);
  assert.equal(wholeWordsAt(comment, 1, 7), [0, 9]);
});

test('the digest of the words changes with a word, and not with layout', () => {
  assert.is(wordsDigest(commentOf('We op- pose\n\nit.')), wordsDigest('We oppose it.'));
  assert.is.not(wordsDigest('We oppose it.'), wordsDigest('We support it.'));
});

const [A, B, C, S] = ['Rates are high.', 'Fees are worse.', 'Nobody reads terms.', 'We oppose it.'];

/** Codes the instance of S at `coded`, and returns the sentence that the anchor finds after the change. */
function follow(before: string[], coded: number, after: string[]): number | undefined {
  const startOf = (sentences: string[], at: number): number =>
    [...sentences.slice(0, at), ''].join(' ').length;
  const start = startOf(before, coded);
  const anchor = lastingAnchorAt(commentOf(before.join(' ')), start, start + S.length);
  const place = locate(commentOf(after.join(' ')), anchor);
  return place && after.findIndex((_, at) => startOf(after, at) === place.start);
}

test('an anchor follows its words, and never passes to a repeat of them', () => {
  assert.is(follow([A, S, B], 1, [C, C, S]), 2);
  assert.is(follow([A, S, B], 1, [S, C, A, S, B]), 3);
  assert.is(follow([A, S, B], 1, [A, B]), undefined);
  assert.is(follow([A, S, B, S, C], 3, [C, A, S, B, S, C]), 4);
  assert.is(follow([A, S, B, S, C], 3, [A, S, B, C]), undefined);
  assert.is(follow([A, S, B, S, C], 1, [A, B, S, C]), undefined);
  const twice = [A, B, S, C, A, A, B, S, C, A];
  assert.is(follow(twice, 7, twice), 7);
  assert.is(follow(twice, 7, twice.slice(0, 5)), undefined);
});

test('every paragraph is found again by its anchor', () => {
  for (const { start, end } of LETTER.paragraphs)
    assert.is(locate(LETTER, anchorAt(LETTER, start, end))?.start, start);
});

test.run();
