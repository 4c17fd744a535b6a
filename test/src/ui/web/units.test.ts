import { test } from 'uvu';
import * as assert from 'uvu/assert';
import * as steps from '../../../../src/ui/web/browser/coding/units.ts';

const LINES = [
  'Dr. Lee cites 42 U.S.C. § 1395. She objects.\nStrongly so.',
  '1. Costs rose. 费用上涨。',
  'A note.',
];
const TEXT = LINES.join('\n');
const PARAGRAPHS = LINES.map((text, at) => ({
  text,
  start: TEXT.indexOf(text),
  flow: at < 2 ? 'body' : 'note',
}));

const wordsOf = (stretch?: steps.Stretch) => stretch && TEXT.slice(stretch.start, stretch.end);

function after(words: string, step: steps.Step, unit: steps.Unit) {
  const start = TEXT.indexOf(words);
  return wordsOf(step(steps.unitsOf(PARAGRAPHS, unit), { start, end: start + words.length }));
}

test('a sentence does not end at a title, a citation or the number of an item', () => {
  assert.equal(steps.unitsOf(PARAGRAPHS, 'sentence').map(wordsOf), [
    'Dr. Lee cites 42 U.S.C. § 1395.',
    'She objects.',
    'Strongly so.',
    '1. Costs rose.',
    '费用上涨。',
    'A note.',
  ]);
});

test('moving goes into a paragraph before it goes past it, and stops at the ends', () => {
  assert.is(after('', steps.next, 'paragraph'), LINES[0]);
  assert.is(after(LINES[1]!, steps.next, 'sentence'), '1. Costs rose.');
  assert.is(after('She objects.', steps.next, 'paragraph'), LINES[1]);
  assert.is(after('1395. She objects.', steps.next, 'sentence'), 'Strongly so.');
  assert.is(after('She objects.', steps.previous, 'paragraph'), LINES[0]);
  assert.is(after('A note.', steps.next, 'sentence'), undefined);
});

test('resizing keeps a word at least, and never joins the body to a note', () => {
  assert.is(after('Strongly so.', steps.addAfter, 'sentence'), 'Strongly so.\n1. Costs rose.');
  assert.is(after('费用上涨。', steps.dropFirst, 'word'), '用上涨。');
  assert.is(after('She objects.', steps.dropLast, 'word'), 'She');
  assert.is(after('She', steps.dropLast, 'word'), undefined);
  assert.is(after('费用上涨。', steps.addAfter, 'paragraph'), undefined);
  assert.is(after('A note.', steps.addBefore, 'word'), undefined);
});

test.run();
