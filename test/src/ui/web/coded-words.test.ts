import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { Block } from '../../../../rules/document/model.ts';
import { writeBlocks } from '../../../../rules/document/write.ts';
import { passagesOf } from '../../../../rules/passages.ts';
import { commentTextOf } from '../../../../rules/topics/comment-text.ts';
import { highlighterFor } from '../../../../src/actions/highlight.ts';
import { html } from '../../../../src/ui/web/markup/html.ts';
import { blocksView } from '../../../../src/ui/web/views/block.ts';
import { wordCoder } from '../../../../src/ui/web/views/coded-words.ts';
import { screensOf } from '../../../../src/ui/web/views/screens.ts';

const textIn = (markup: string) =>
  markup.replaceAll(/<[^>]*>/g, '').replaceAll(/&#(\d+);/g, (_, code) => String.fromCharCode(code));

const lettersOf = (text: string) => text.replaceAll(/[^\p{L}\p{N}]/gu, '');

/** Each run must stand at its offset, every letter must be in one run, and an excerpt must mark exactly its own. */
function check(pages: readonly Block[][], [from, to]: readonly [number, number]) {
  const passages = passagesOf(
    pages.map((blocks, at) => ({ number: at + 1, ...writeBlocks(blocks) })),
    0,
  );
  const plain = commentTextOf({ passages, attachments: [{ file: 'letter.pdf' }] });
  const coder = wordCoder(plain, [{ start: from, end: to, kind: 'confirmed', flag: null }], true);
  const options = {
    highlight: highlighterFor('fee', passages),
    linkTo: () => '',
    cited: undefined,
    landing: undefined,
    cite: () => null,
    coder,
  };
  const { markup } = html`${screensOf(passages, []).map((blocks) => blocksView(blocks, options))}`;
  const runs = [...markup.matchAll(/<span( class="[^"]*")? data-start="(\d+)"[^>]*>(.*?)<\/span>/gs)]
    .map(([, classes, start, words]) => ({
      isCoded: Boolean(classes),
      start: Number(start),
      text: textIn(words!),
    }))
    .sort((a, b) => a.start - b.start);
  for (const { start, text } of runs)
    assert.is(text.replaceAll('\n', ' '), plain.text.slice(start, start + text.length));
  const lettersIn = (some: typeof runs) => lettersOf(some.map(({ text }) => text).join(''));
  assert.is(lettersIn(runs), lettersOf(plain.text));
  assert.is(lettersIn(runs.filter(({ isCoded }) => isCoded)), lettersOf(plain.text.slice(from, to)));
}

const WORDS = [
  'fee',
  'is',
  'high.',
  'hy-',
  '<b>',
  '&amp;',
  '~~',
  '###',
  '[^1]',
  '😀',
  'a\u202eb',
  'c\u0007d',
  'e\r\nf',
  'g\nh',
  'שלום',
];
const words = fc
  .array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 6 })
  .map((some) => some.join(' '));
const runs = fc.array(
  fc.oneof(fc.record({ text: words, struck: fc.boolean() }), fc.constant({ text: '2', mark: true })),
  { minLength: 1, maxLength: 3 },
);
const block = fc.oneof(
  fc.record({
    kind: fc.constant('paragraph'),
    text: runs,
    continues: fc.constantFrom(undefined, 'paragraph', 'word'),
  }),
  fc.record({ kind: fc.constant('heading'), level: fc.constant(1), text: runs }),
  fc.record({ kind: fc.constant('item'), marker: fc.constant('1.'), text: runs }),
  fc.record({ kind: fc.constant('note'), label: fc.constantFrom('1', '2'), text: runs }),
  fc.record({ kind: fc.constant('furniture'), text: words }),
  fc.record({
    kind: fc.constant('table'),
    rows: fc.array(
      fc.record({ cells: fc.array(fc.oneof(words, fc.constant('')), { minLength: 2, maxLength: 3 }) }),
      { minLength: 1, maxLength: 2 },
    ),
  }),
) as fc.Arbitrary<Block>;

test('the words on the screen stand at their offsets in the plain text, whatever the letter holds', () => {
  fc.assert(
    fc.property(
      fc.array(fc.array(block, { maxLength: 4 }), { maxLength: 3 }),
      fc.nat(60),
      fc.nat(60),
      (pages, start, length) => check(pages, [start, start + length + 1]),
    ),
    { seed: 17, numRuns: Number(process.env.PROPERTY_RUNS ?? 200) },
  );
});

test('so do those of a paragraph that is shown in pieces, with struck words over a cut', () => {
  const long = 'The fee is high. '.repeat(1100);
  check(
    [[{ kind: 'paragraph', text: [{ text: long }, { text: long, struck: true }, { text: long }] }]],
    [19_000, 21_000],
  );
});

test.run();
