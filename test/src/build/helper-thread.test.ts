import { test } from 'uvu';
import * as assert from 'uvu/assert';
import type { AnyRuleDefinition } from '../../../rules/define.ts';
import { groupsRule } from '../../../rules/groups.ts';
import { blankRecord } from '../../../rules/record.ts';
import { suggestRule } from '../../../rules/suggest.ts';
import { HelperThread } from '../../../src/build/processes/helper-thread.ts';
import { commentId, DOCKET } from '../../support/rig.ts';

const STEPS = Array.from({ length: 6 }, (_, at) => ({
  record: { ...blankRecord(DOCKET, commentId(at)), text: `We oppose the fee of ${at} dollars for clinics.` },
  attachment: [],
  ocr: [],
}));

const run = (rule: AnyRuleDefinition, inputs: unknown) => rule.run(inputs as never, undefined as never);
const expected = STEPS.map((inputs) => run(groupsRule, inputs));

/** Returns each step's value, or its error's name, and how many steps this thread ran. */
async function runAll(thread: HelperThread, steps: readonly unknown[] = STEPS) {
  const original = groupsRule.run.bind(groupsRule);
  let ranHere = 0;
  groupsRule.run = (inputs, context) => (ranHere++, original(inputs, context));
  const rule = thread.adopt(groupsRule);
  const results = await Promise.allSettled(steps.map((inputs) => run(rule, inputs)));
  groupsRule.run = original;
  await thread.close();
  return [results.map((result) => ('value' in result ? result.value : result.reason.name)), ranHere];
}

test('only the steps after the first few go to the thread, and their values are the same', async () => {
  assert.equal(await runAll(new HelperThread({ stepsBeforeThread: 2 })), [expected, 2]);
});

test('a step that throws on the thread fails alone', async () => {
  const [values] = await runAll(new HelperThread({ stepsBeforeThread: 0 }), [{}, ...STEPS]);
  assert.equal(values, ['TypeError', ...expected]);
});

test('if the thread cannot start, every step still runs', async () => {
  const thread = new HelperThread({ stepsBeforeThread: 0, script: './absent.js' });
  assert.equal(await runAll(thread), [expected, STEPS.length]);
});

test("each comment gets the suggestions of its own docket's outline, which is sent once", async () => {
  let reads = 0;
  const docket = (topic: string) => ({
    topicCues: { query: [[topic, 'clinics']] },
    noticeText: { read: async () => (reads++, []) },
    learnedFile: new Uint8Array(),
  });
  const steps = [docket('fees'), docket('rural')].flatMap((shared) =>
    STEPS.map((own) => ({ ...own, ...shared })),
  );
  const thread = new HelperThread({ stepsBeforeThread: 0 });
  const rule = thread.adopt({
    ...suggestRule(),
    run: () => assert.unreachable('The step ran on the main thread.'),
  });
  const values = await Promise.all(steps.map((inputs) => run(rule, inputs))).finally(() => thread.close());
  assert.is(reads, 2);
  assert.equal(values, await Promise.all(steps.map((inputs) => run(suggestRule(), inputs))));
  assert.equal(JSON.stringify(values).match(/(?<="topic":")\w+/g), [
    ...Array(6).fill('fees'),
    ...Array(6).fill('rural'),
  ]);
});

test.run();
