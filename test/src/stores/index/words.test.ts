import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { locateWords, wordsOf } from '../../../../rules/language/words.ts';

test('folds case, accents and the forms that PDFs and word processors leave', () => {
  const cases = {
    'CAFÉ cafe\u0301 Straße Łódź İstanbul': 'cafe cafe strasse lodz istanbul',
    'ﬁnal oﬃce ＦＥＥ': 'final office fee',
    'tele\u00adhealth zero\u200bwidth': 'telehealth zero width',
    "don't don’t Brand™ cost² 501(r)": 'don t don t brand cost 2 501 r',
    "Hawaiʻi Hawai'i O‘ahu Lāna’i ʻohana qu'il donʻt": 'hawaii hawaii oahu lanai ohana qu il don t',
    'ΟΔΟΣ οδός Привет 医療 👍\ufe0fyes': 'οδοσ οδοσ привет 医 療 yes',
  };
  for (const [text, words] of Object.entries(cases)) assert.is(wordsOf(text).join(' '), words);
});

test('locates the same words that the index holds, in any text', () => {
  const unit = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 1 }),
    fc.constantFrom('a', 'B', ' ', 'é', '\u0301', '\u00ad', '½', 'ﬁ', '医', '—', '\ud800', 'ŀ', "'", 'ʻ'),
  );
  const property = fc.property(fc.string({ unit, maxLength: 12 }), (text) => {
    const located = locateWords(text);
    assert.equal(
      located.map(({ word }) => word),
      wordsOf(text),
    );
    for (const { word, start, end } of located) assert.ok(wordsOf(text.slice(start, end)).includes(word));
  });
  fc.assert(property, { seed: 4, numRuns: 3000 });
});

test.run();
