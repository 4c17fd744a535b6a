import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { StepContext } from '../../graph/rule.ts';
import { indexRule } from '../../rules/index.ts';
import { idOf, inputsOf, type Invented } from '../src/stores/rig.ts';

async function run(comment: Invented) {
  const { record, attachment, extract } = inputsOf(comment);
  return indexRule.run({ record, attachment, ocr: extract }, {} as StepContext);
}

test('gives a passage for the inline text and for each page that has any', async () => {
  const files = [{ status: 'missing' as const }, { status: 'ocr_needed' as const, pages: [' \n', 'Typed'] }];
  const { comment, passages } = await run({ id: idOf(1), text: 'Inline', files });
  assert.equal(
    comment!.attachments.map(({ status }) => status),
    ['missing', 'ocr_needed'],
  );
  assert.equal(passages, [
    { attachment: null, page: null, member: null, ocr: false, text: 'Inline' },
    { attachment: 1, page: 2, member: null, ocr: false, text: 'Typed' },
  ]);
});

test('holds nothing of a withdrawn comment', async () => {
  assert.equal(await run({ id: idOf(1), title: 'Comment from A. Name', withdrawn: true }), {
    comment: null,
    passages: [],
  });
});

test.run();
