// Compares search with the query rules applied in the plainest way, to comments held in memory.

import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { wordsOf } from '../../../../rules/language/words.ts';
import { idOf, StoreRig } from '../../stores/rig.ts';
import type { RigWith } from './rig.ts';

const SPELLINGS = ['fee', 'Fees', 'FÉE', 'rule', 'rural', 'And', 'near', '501(r)', 'r', 'жук', 'not'];

const prose = (maxLength: number) =>
  fc.array(fc.constantFrom(...SPELLINGS), { maxLength }).map((words) => words.join(' '));

const comments = fc
  .array(
    fc.record({
      title: prose(2),
      organization: prose(1),
      text: prose(4),
      withdrawn: fc.constantFrom(false, false, false, true),
      files: fc.array(fc.record({ title: prose(1), pages: fc.array(prose(4), { maxLength: 3 }) }), {
        maxLength: 2,
      }),
    }),
    { minLength: 1, maxLength: 12 },
  )
  .map((all) => all.map((comment, number) => ({ ...comment, id: idOf(number) })));

const term = fc.oneof(
  fc.constantFrom(...SPELLINGS, 'absent', 'NEAR('),
  fc.constantFrom('fe*', 'ru*', 'жу*', '501(r*', '"fee ru"*'),
  fc.tuple(fc.constantFrom(...SPELLINGS), fc.constantFrom(...SPELLINGS)).map((two) => `"${two.join(' ')}"`),
);
const query = fc.record({
  required: fc.array(fc.array(term, { minLength: 1, maxLength: 2 }), { maxLength: 3 }),
  excluded: fc.array(term, { maxLength: 2 }),
});

const holds = (text: string, typed: string) =>
  ` ${wordsOf(text).join(' ')} `.includes(` ${wordsOf(typed).join(' ')}${typed.endsWith('*') ? '' : ' '}`);

type Sample<Arbitrary> = Arbitrary extends fc.Arbitrary<infer Value> ? Value : never;

function expectedHits(all: Sample<typeof comments>, { required, excluded }: Sample<typeof query>) {
  return all.flatMap(({ id, title, organization, text, withdrawn, files }) => {
    const pages = [
      { place: `${id} null null`, text },
      ...files.flatMap((file, at) =>
        file.pages.map((page, number) => ({ place: `${id} ${at + 1} ${number + 1}`, text: page })),
      ),
    ];
    const fields = [
      title,
      organization,
      ...files.map((file) => file.title),
      ...pages.map((page) => page.text),
    ];
    const has = (typed: string) => fields.some((field) => holds(field, typed));
    if (withdrawn || excluded.some(has) || !required.every((group) => group.some(has))) return [];
    const hits = pages.filter((page) => required.flat().some((typed) => holds(page.text, typed)));
    return hits.length > 0 ? hits.map(({ place }) => place) : [id];
  });
}

export function oracleSuite(rigWith: RigWith, runs: number) {
  test('finds exactly the comments and pages that the rules say', async () => {
    const queries = fc.array(query, { minLength: 20, maxLength: 20 });
    const property = fc.asyncProperty(comments, comments, queries, async (earlier, all, asked) => {
      const rig = await rigWith(...earlier);
      await rig.put(...all);
      await rig.remove(...earlier.slice(all.length));
      const clean = await StoreRig.with(...all.toReversed());
      for (const one of asked) {
        const typed = [
          ...one.excluded.map((word) => `-${word}`),
          ...one.required.map((group) => group.join(' OR ')),
        ].join(' ');
        const expected = expectedHits(all, one);
        const result = await rig.search(typed, { limit: 0 });
        const places = result.hits.map(({ id, matched, attachmentNumber, page }) =>
          matched === 'text' ? `${id} ${attachmentNumber} ${page}` : id,
        );
        assert.equal(places.toSorted(), expected.toSorted(), typed);
        assert.is(result.total, expected.length);
        assert.is(result.comments, new Set(expected.map((place) => place.split(' ')[0])).size);
        assert.ok(
          result.hits.every(({ matched, highlights }) => (matched === null) === (highlights.length === 0)),
        );
        assert.equal(await rig.search(typed, { limit: 2 }), { ...result, hits: result.hits.slice(0, 2) });
        assert.equal((await rig.search(typed, { offset: 1, limit: 3 })).hits, result.hits.slice(1, 4));
        assert.equal(
          await clean.search(typed, { limit: 0 }),
          result,
          'the order depends on neither the history nor the store',
        );
      }
      for (const used of [rig, clean]) used.close();
    });
    await fc.assert(property, { seed: 5, numRuns: runs });
  });

  test('no input is a syntax error, and any text finds itself', async () => {
    const piece = fc.oneof(
      fc.string({ unit: 'binary', maxLength: 2 }),
      fc.constantFrom(
        ...'" “ * - ( ) : ^ + { } \' \\ % OR AND NOT NEAR( text: a 1 § ¶ \0 \ud800'.split(' '),
        ' ',
        ' ',
      ),
    );
    const rig = await rigWith();
    const property = fc.asyncProperty(fc.string({ unit: piece, maxLength: 8 }), async (text) => {
      await rig.put({ id: idOf(1), text: `before ${text} after` });
      const { total } = await rig.search(text);
      assert.ok(total === 1 || (total === 0 && /NOT|[-"“”\0\ud800]/.test(text)));
      const phrase = text.replaceAll(/["“”]/g, ' ');
      assert.is((await rig.search(`"before ${phrase} after"`)).total, 1);
    });
    await fc.assert(property, { seed: 6, numRuns: 25 * runs });
  });
}
