// Suggestions by query, held against search itself.

import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { Block } from '../../../rules/document/model.ts';
import { writeBlocks } from '../../../rules/document/write.ts';
import { suggestedTextOf } from '../../../rules/suggest/comment-suggester.ts';
import { matchingParagraphs } from '../../../rules/suggest/matching-paragraphs.ts';
import { commentTextOf } from '../../../rules/topics/comment-text.ts';
import { idOf, indexChange, type Invented, StoreRig } from '../../src/stores/rig.ts';

const RUNS = Number(process.env.PROPERTY_RUNS ?? 4);

const textOf = (comment: Invented) => suggestedTextOf(commentTextOf(indexChange(comment).rows.value));
const lettered = (...pages: Block[][]) => ({
  files: [{ pages: pages.map((blocks, at) => ({ number: at + 1, ...writeBlocks(blocks) })) }],
});
const paragraph = (text: string, more = {}): Block => ({ kind: 'paragraph', text: [{ text }], ...more });

function suggested(comment: Omit<Invented, 'id'>, query: string) {
  const text = textOf({ id: idOf(1), ...comment });
  return matchingParagraphs([['topic', query]])(text).map(({ start, end }) =>
    text.comment.text.slice(start, end),
  );
}

test('AND and NOT look no further than the paragraph', () => {
  const [both, late, fee] = ['A late fee.', 'It came late.', 'No fee.'];
  const comment = { title: 'Care', text: [both, late, fee].join('\n\n') };
  assert.equal(suggested(comment, 'late fee'), [both]);
  assert.equal(suggested(comment, 'late NOT fee'), [late]);
  assert.equal(suggested(comment, 'came OR no'), [late, fee]);
  assert.equal(suggested(comment, 'came OR NOT absent'), [late], 'a paragraph needs a term that is sought');
  assert.equal(suggested(comment, 'care'), [], 'a title is no paragraph');
});

test('a term that runs into the next paragraph suggests both as one passage', () => {
  const text = 'First.\n\nDeferred\n\nInterest is deferred\n\ninterest.\n\nLast.';
  assert.equal(suggested({ text }, '"deferred interest"'), ['Deferred\nInterest is deferred\ninterest.']);
  assert.equal(suggested({ text }, 'first w/1 deferred'), ['First.\nDeferred']);
  assert.equal(suggested({ text }, 'first /p deferred'), []);
});

test('a paragraph is whole over a page break, and a note is a paragraph of its own', () => {
  const letter = lettered(
    [
      { kind: 'furniture', text: 'Quillmere' },
      paragraph('We oppose prior'),
      { kind: 'note', label: '2', text: 'A survey.' },
    ],
    [paragraph('authorization.', { continues: 'paragraph' })],
  );
  for (const query of ['"prior authorization"', 'oppose authorization'])
    assert.equal(suggested(letter, query), ['We oppose prior authorization.']);
  assert.equal(suggested(letter, 'survey'), ['A survey.']);
  assert.equal(suggested(letter, 'quillmere OR "authorization a"'), []);
});

const SPELLINGS = [
  'fee',
  'Fees.',
  'FÉE',
  'rule',
  'Rural',
  'and',
  '501(r)',
  'r',
  'жук',
  '$500',
  '$2,500',
  '500,000',
  '§',
  'Hawaiʻi',
];
const word = fc.constantFrom(...SPELLINGS);
const prose = fc.array(word, { minLength: 1, maxLength: 7 }).map((words) => words.join(' '));
const wording = fc.oneof(
  word.filter((typed) => typed !== '§'),
  fc.constantFrom('absent', 'fe*', 'ru!', 'жу*', '"501(r"*', '"fee ru"*', 'hawaii', '500'),
  fc.array(word, { minLength: 2, maxLength: 3 }).map((words) => `"fee ${words.join(' ')}"`),
  fc.tuple(fc.constantFrom('rule', 'r', 'fees'), word).map((two) => `"${two.join(' ')}"`),
);
const side = fc.array(wording, { minLength: 1, maxLength: 2 }).map((all) => `(${all.join(' OR ')})`);
const nearness = fc.constantFrom('w/0', 'w/1', 'w/3', '/s', '/p');
const term = fc.oneof(
  wording,
  fc.tuple(side, nearness, side).map((parts) => `(${parts.join(' ')})`),
  fc.tuple(wording, nearness, wording, nearness, wording).map((parts) => `(${parts.join(' ')})`),
);
const either = fc.array(term, { minLength: 1, maxLength: 2 }).map((terms) => terms.join(' OR '));
const anyQuery = fc.oneof(
  fc.constant('§'),
  either,
  fc.tuple(either, fc.constantFrom(' ', ' AND ', ' NOT ', ' -'), term).map((parts) => parts.join('')),
  fc.tuple(either, term, term).map(([one, two, three]) => `${one} NOT (${two} NOT ${three})`),
  fc.tuple(term, term, term).map(([one, two, three]) => `${one} OR (${two} ${three})`),
);

/** Tests all the queries at once, as a build does. */
async function assertSameAsSearch(drafts: readonly Omit<Invented, 'id'>[], queries: readonly string[]) {
  const comments = drafts.map((draft, number) => ({ ...draft, id: idOf(number) }));
  const suggest = matchingParagraphs(queries.map((query) => [query, query]));
  const topics = comments.map((comment) => suggest(textOf(comment)).map(({ topic }) => topic));
  const rig = await StoreRig.with(...comments);
  let matches = 0;
  for (const query of queries) {
    const ids = comments.filter((_, at) => topics[at]!.includes(query)).map(({ id }) => id);
    const found = await rig.found(query);
    const differing = comments.filter(({ id }) => ids.includes(id) !== found.includes(id));
    assert.is(
      differing.length,
      0,
      `${query} on ${JSON.stringify(differing[0])}, which search finds: ${found.includes(differing[0]?.id)}`,
    );
    matches += ids.length;
  }
  rig.close();
  assert.ok(matches > 0, 'the sample matched nothing');
}

const exactly = <Value>(count: number, each: fc.Arbitrary<Value>) =>
  fc.array(each, { minLength: count, maxLength: count });

test('a paragraph is suggested exactly when search would find it as a comment', async () => {
  const comment = prose.map((text) => ({ text }));
  await fc.assert(fc.asyncProperty(exactly(30, comment), exactly(25, anyQuery), assertSameAsSearch), {
    seed: 1,
    numRuns: RUNS,
    endOnFailure: true,
    includeErrorInReport: true,
  });
});

test('without AND or NOT, the letters with a suggestion are those that search finds', async () => {
  const amended = fc.tuple(prose, word, prose).map(([before, struck, after]): Block => ({
    kind: 'paragraph',
    text: [{ text: `${before} ` }, { text: struck, struck: true }, { text: ` ${after}` }],
  }));
  const note = prose.map((text): Block[] => [{ kind: 'note', label: '1', text }]);
  const letter = fc
    .tuple(
      prose,
      prose,
      fc.oneof(amended, prose.map(paragraph)),
      prose,
      fc.oneof(note, fc.constant([])),
      prose,
    )
    .map(([typed, more, first, beforeBreak, notes, afterBreak]) => ({
      text: `${typed}\n\n${more}`,
      ...lettered(
        [first, paragraph(beforeBreak), ...notes],
        [paragraph(afterBreak, { continues: 'paragraph' })],
      ),
    }));
  await fc.assert(fc.asyncProperty(exactly(15, letter), exactly(25, either), assertSameAsSearch), {
    seed: 2,
    numRuns: RUNS,
    endOnFailure: true,
    includeErrorInReport: true,
  });
});

test.run();
