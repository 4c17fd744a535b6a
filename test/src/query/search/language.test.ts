import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readingOf } from '../../../../rules/language/query.ts';
import { fits, parseNameQuery } from '../../../../src/query/search/language/name-query.ts';
import { parseQuery } from '../../../../src/query/search/language/parse.ts';

test('a query is read as lawyers mean it', () => {
  for (const [typed, reading] of [
    ['a OR b c', '(a OR b) AND c'],
    ['a NOT b OR c', 'a AND NOT (b OR c)'],
    ['a AND NOT b', 'a AND NOT b'],
    ['(a b)OR(c d)', '(a AND b) OR (c AND d)'],
    ['a -(b OR "c d")', 'a AND NOT (b OR "c d")'],
    ['NOT(“a) b” c)', 'NOT ("a) b" AND c)'],
    ['a OR b /5 c /s d /p e f', '((((a OR b) w/5 c) /s d) /p e) AND f'],
    ['a /p b NEAR/2 c', 'a /p (b w/2 c)'],
    ['(prohibit!) "prior auth"! W/3 x', 'prohibit* AND ("prior auth"* w/3 x)'],
    ['(501(r) OR (a)(1))', '"501(r)" OR "(a)(1)"'],
    ['a ( § ) b', 'a AND b'],
    ['-a OR b', 'NOT a AND "OR" AND b'],
    ['AND a NOT', '"AND" AND a AND "NOT"'],
    ['()', '()'],
  ] as const) {
    assert.is(readingOf(parseQuery(typed)), reading);
  }
});

test('the plain syntax, which names always have, takes the new operators for text', () => {
  assert.is(
    readingOf(parseQuery('(a b) NOT c! w/5 d OR e', { syntax: 'plain' })),
    '"(a" AND "b)" AND "NOT" AND c AND "w/5" AND (d OR e)',
  );
  assert.ok(fits(parseNameQuery('NOT Dead Yet!'), 'Not Dead Yet'));
});

test('what looks like an operator and is not one gets a notice', () => {
  assert.equal(parseQuery('"a b" or c').notices, [
    '“or” was searched for as a word. To find either term, write OR in capitals.',
  ]);
  const mistakes = [
    'a not b',
    'a BUT NOT b',
    'a +3 b',
    'a | b',
    'w/5 a',
    '-a OR b',
    'wom*n',
    'a –b',
    '"a b',
    '(a b',
    '(a b) /s c',
    '"a b"~5',
  ];
  for (const typed of mistakes) assert.is(parseQuery(typed).notices.length, 1, typed);
  for (const typed of ['"a or b"', 'a "or" b', '§ 501(r)', 'and/or 24/7 w/o', 'a* "b c"*'])
    assert.equal(parseQuery(typed).notices, [], typed);
});

test('nothing is a syntax error, and a reading reads as itself', () => {
  const piece = fc.constantFrom(
    ...'( ) ( ) -( - " * ! a b $5 § OR AND NOT w/2 /s'.split(' '),
    ' ',
    ' ',
    ' ',
    ' ',
  );
  const property = fc.property(fc.string({ unit: piece, maxLength: 16 }), (typed) => {
    const reading = readingOf(parseQuery(`a ${typed}`, { forms: true }));
    assert.is(readingOf(parseQuery(reading)), reading);
  });
  fc.assert(property, { seed: 16, numRuns: 1500, includeErrorInReport: true });
});

test('a query past a limit is refused', () => {
  for (const [typed, message] of [
    [`${'( '.repeat(5000)}a${' )'.repeat(5000)}`, '50 levels of parentheses and NOT'],
    [`${'NOT '.repeat(2000)}a`, '50 levels of parentheses and NOT'],
    [`${'a /s '.repeat(2000)}a`, '50 proximity operators'],
    ['a '.repeat(6000), '5,000 words'],
    ['a '.repeat(30_000), '50,000 characters'],
  ] as const) {
    assert.throws(() => parseQuery(typed), new RegExp(`The query has more than ${message}`));
  }
});

test.run();
