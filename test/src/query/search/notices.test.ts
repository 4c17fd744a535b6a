// Types queries in the ways of other search tools. None may be misread in silence.

import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { readingOf } from '../../../../rules/language/query.ts';
import { parseQuery } from '../../../../src/query/search/language/parse.ts';

test('a habit from another tool gets a notice with the remedy', () => {
  for (const [typed, remedy] of [
    ['not dental', 'write NOT in capitals'],
    ['dental %vision', 'write NOT before it'],
    ['dental and/or vision', 'write OR'],
    ["'late fee'", 'double quotation marks'],
    ['‘late fee’', 'double quotation marks'],
    ['"late fee"OR"penalty"', 'a space before the quotation mark'],
    ['ban w/ 5 fee', 'write w/5'],
    ['ban / 5 fee', 'no space in it'],
    ['ban near fee', 'write w/5'],
    ['ban/s fee', 'a space before it'],
    ['"prohibit! late fees"', 'wildcard'],
    ['prohibit!, ban', 'wildcard'],
    ['ATLEAST5(dental)', 'no such command'],
    ['title:dental', 'no such command or field'],
  ] as const) {
    assert.match(parseQuery(typed).notices[0] ?? '', remedy, typed);
  }
});

test('ordinary text gets no notice', () => {
  for (const typed of [
    'care w/o insurance',
    'fee n/a here',
    "patient's fee",
    'https://example.org/a',
    '9:30 a.m.',
  ])
    assert.equal(parseQuery(typed).notices, [], typed);
});

test('a parenthesis may touch a proximity operator', () => {
  assert.is(readingOf(parseQuery('(a OR b)w/5(c OR d)')), '(a OR b) w/5 (c OR d)');
  assert.is(readingOf(parseQuery('(a)/s(c)')), 'a /s c');
});

test.run();
