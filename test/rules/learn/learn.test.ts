import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { wordsOf } from '../../../rules/language/words.ts';
import { answerOf, type CodedComment, type Decision, Examples } from '../../../rules/learn/examples.ts';
import { doubtOf, findingsIn } from '../../../rules/learn/judge.ts';
import { countExamples, learn, type Learned } from '../../../rules/learn/learn.ts';
import { formatLearned, parseLearned } from '../../../rules/learn/stored.ts';
import type { SuggestedText } from '../../../rules/suggest/suggester.ts';
import { commentTextOf } from '../../../rules/topics/comment-text.ts';
import { estimateOf } from '../../../src/query/learning/measure.ts';
import { paragraphOn, STANCES, type Subject } from '../../support/coded-texts.ts';

const TOPICS = ['birds', 'noise', 'water'] as const;
const upTo = (count: number): number[] => [...Array(count).keys()];

function textOf(...paragraphs: string[]): SuggestedText {
  const passages = [
    { attachment: null, page: null, member: null, ocr: false, text: paragraphs.join('\n\n') },
  ];
  const comment = commentTextOf({ passages, attachments: [] });
  return { comment, words: comment.paragraphs.map(({ text }) => wordsOf(text)) };
}

function coded(
  paragraphs: string[],
  decisions: Partial<Decision>[],
  more: Partial<CodedComment> = {},
): CodedComment {
  const { comment } = textOf(...paragraphs);
  const whole = { topic: '', start: 0, end: comment.text.length, position: null, isRejection: false };
  return {
    text: comment,
    decisions: decisions.map((one) => ({ ...whole, ...one })),
    isRead: false,
    group: undefined,
    ...more,
  };
}

function examplesOf(comments: readonly CodedComment[]): Examples {
  const examples = new Examples();
  for (const comment of comments) examples.add(comment);
  return examples;
}

const CODING = TOPICS.flatMap((topic) => upTo(8).map((n) => coded([paragraphOn(topic, n)], [{ topic }])));
const LEARNED = learn(examplesOf(CODING), TOPICS);

const topicsIn = (learned: Learned, text: SuggestedText, isOnSubject = true): string[] =>
  findingsIn(learned, text, isOnSubject).map(({ topic }) => topic);

test('a letter gets a passage for each subject, with neighbors joined and the greeting left out', () => {
  const subjects: Subject[] = ['thanks', 'water', 'water', 'billing', 'birds', 'thanks'];
  const paragraphs = subjects.map((subject, at) => paragraphOn(subject, 100 + at));
  const text = textOf(...paragraphs);
  assert.equal(
    findingsIn(LEARNED, text, true).map(({ topic, start, end }) => [
      topic,
      text.comment.text.slice(start, end),
    ]),
    [
      ['water', `${paragraphs[1]}\n${paragraphs[2]}`],
      ['birds', paragraphs[4]],
    ],
  );
});

test('text with no known word gets nothing, even when one of two topics must be likely', () => {
  const learned = learn(examplesOf(CODING.slice(0, 16)), ['birds', 'noise']);
  for (const text of ['See attached.', '', '?!']) assert.equal(topicsIn(learned, textOf(text)), []);
});

test('outside the dockets on the subject, a comment must be on it', () => {
  const unrelated = textOf(`${paragraphOn('billing', 1)} The noise is loud at night.`);
  assert.equal(topicsIn(LEARNED, unrelated), ['noise']);
  assert.equal(topicsIn(LEARNED, unrelated, false), []);
  assert.equal(topicsIn(LEARNED, textOf(paragraphOn('noise', 50), paragraphOn('noise', 51)), false), [
    'noise',
  ]);
});

test('one topic is learned against comments that were read and left uncoded', () => {
  const read = upTo(8).map((n) => coded([paragraphOn('thanks', n)], [], { isRead: true }));
  const examples = examplesOf([...CODING.slice(0, 8), ...read, coded([paragraphOn('water', 1)], [])]);
  assert.equal(countExamples(examples.all(), 'birds'), { topic: 'birds', examples: 8, counterexamples: 8 });
  const learned = learn(examples, ['birds']);
  assert.equal(topicsIn(learned, textOf(paragraphOn('birds', 50))), ['birds']);
  assert.equal(topicsIn(learned, textOf(paragraphOn('thanks', 50))), []);
});

test('a rejection speaks of its own topic, and a reading says nothing more of a topic that it coded', () => {
  const letter = [paragraphOn('birds', 1), paragraphOn('birds', 2)];
  const all = examplesOf([
    coded([paragraphOn('water', 1)], [{ topic: 'birds', isRejection: true }]),
    coded(letter, [{ topic: 'birds', end: letter[0]!.length }], { isRead: true }),
  ]).all();
  assert.equal(
    all.map((example) => [answerOf(example, 'birds'), answerOf(example, 'water')]),
    [
      [false, undefined],
      [true, false],
      [undefined, false],
    ],
  );
});

test('a form letter counts once, with or without small changes', () => {
  const letter = paragraphOn('birds', 1);
  const copies = upTo(20).map((n) => coded([`${letter} Signer${n}`], [{ topic: 'birds' }], { group: 'a' }));
  assert.is(examplesOf(copies).all().length, 1);
  assert.is(examplesOf(upTo(20).map(() => coded([letter], [{ topic: 'birds' }]))).all().length, 1);
});

test('a position is given only where the words tell it', () => {
  const coding = TOPICS.flatMap((topic) =>
    upTo(10).map((n) => {
      const position = n % 2 ? 'support' : 'oppose';
      return coded([`${STANCES[position]} ${paragraphOn(topic, n)}`], [{ topic, position }]);
    }),
  );
  const learned = learn(examplesOf(coding), TOPICS);
  const positionOf = (stance: string): unknown =>
    findingsIn(learned, textOf(`${stance} ${paragraphOn('water', 50)}`), true)[0]!.position;
  assert.equal([STANCES.support, STANCES.oppose, ''].map(positionOf), ['support', 'oppose', null]);
});

test('coders who take short comments whole get whole comments', () => {
  const twoOn = (topic: Subject, n: number): string[] => [
    paragraphOn(topic, n),
    paragraphOn('thanks', n + 20),
  ];
  const coding = TOPICS.flatMap((topic) => upTo(6).map((n) => coded(twoOn(topic, n), [{ topic }])));
  const text = textOf(...twoOn('water', 50));
  assert.equal(
    findingsIn(learn(examplesOf(coding), TOPICS), text, true).map(({ topic, start, end }) => [
      topic,
      start,
      end,
    ]),
    [['water', 0, text.comment.text.length]],
  );
});

test('a comment between two topics would teach more than a plain one, or an empty one', () => {
  const doubt = (text: string): number => doubtOf(LEARNED, textOf(text));
  const mixed = doubt(`${paragraphOn('birds', 50).slice(0, 70)} ${paragraphOn('water', 50).slice(0, 90)}`);
  assert.ok(mixed > doubt(paragraphOn('birds', 50)) && mixed > doubt('See attached.'));
});

test('the stored form reads back whole, and any change to it is noticed', () => {
  const stored = formatLearned({ ...LEARNED, taught: { A: { 'A-1': null } }, dockets: ['A'] });
  const parse = (text: string): ReturnType<typeof parseLearned> => parseLearned(Buffer.from(text));
  const parsed = parse(`\ufeff${stored.replace('\n', '\r\n')}`);
  const text = textOf(paragraphOn('water', 50));
  assert.equal(
    parsed.kind === 'learned' && findingsIn(parsed.learned, text, true),
    findingsIn(LEARNED, text, true),
  );
  for (const damaged of ['', 'null', stored.slice(0, 500), stored.replace('birds', 'bards')])
    assert.is(parse(damaged).kind, 'damaged');
  assert.equal(parse('{"version":2}'), { kind: 'newer', version: 2 });
});

test('intervals are those of Wilson', () => {
  assert.equal(estimateOf(81, 263), { value: 0.308, low: 0.255, high: 0.366 });
  assert.equal(estimateOf(0, 20), { value: 0, low: 0, high: 0.161 });
  assert.is(estimateOf(0, 0), null);
});

test.run();
