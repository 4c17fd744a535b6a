import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { watch as watchFolder } from '../../../../src/actions/watch/watch.ts';
import { printedPage, scannedPdf } from '../../../support/documents-scans.ts';
import { commentId, DOCKET, inComment, NO_SOURCES, stepsIn } from '../../../support/rig.ts';
import { rigWithLetters, stopAll, Watching, watching } from './watching.ts';

test.after.each(stopAll);

const RULE_CONFIG = `import { label } from './label.ts';
export default { rules: [
  { name: 'label', version: 1, each: 'comment', inputs: ['record'], params: { label }, output: 'label.txt', run: () => label },
  { name: 'count', version: 1, each: 'docket', inputs: ['record'], output: 'count.txt',
    run: async (comments) => { let count = 0; for await (const _ of comments) count++; return String(count); } },
] };`;

test('a changed config runs only the changed rule, and a broken one leaves the last good one in use', async () => {
  const rig = rigWithLetters(2);
  rig.write('label.ts', "export const label = 'first';");
  const watch = await watching(rig, '--offline');

  rig.write('pipeline.config.ts', RULE_CONFIG);
  assert.equal(stepsIn(await watch.nextRound()), { label: 2, count: 1 });

  rig.write('label.ts', 'export const label = ;');
  await watch.says(
    'label.ts, line 1: Unexpected ";".\nUntil that is corrected, the last good config is used.\n',
  );
  rig.write(inComment(3, 'letter.txt'), 'Herons');
  await watch.nextRound();
  assert.is(rig.read(inComment(3, 'out/label.txt')), 'first');
  assert.equal(stepsIn(await watch.nextRound()), { count: 1 });
  assert.is(rig.read(`data/comments/${DOCKET}/out/count.txt`), '3');

  rig.write('label.ts', "export const label = 'second';");
  assert.equal(stepsIn(await watch.nextRound()), { label: 3 });
  assert.is(watch.output.stderr.match(/last good config/g)!.length, 1);
});

test('an edit of the outline brings the suggestions up to date', async () => {
  const rig = rigWithLetters(2);
  const watch = await watching(rig, '--offline');
  rig.write('topics.yaml', 'topics:\n  - { id: a, title: A, query: letter }\n');
  assert.equal(stepsIn(await watch.nextRound()), { suggest: 2 });
  rig.write('topics.yaml', 'topics:\n  - { id: a, title: A, querry: heron }\n');
  await watch.says('topics.yaml, line 2: There is no key');
});

test('--match prints a new comment once, as soon as it fits, and never an old one', async () => {
  const rig = rigWithLetters(1);
  await rig.build();
  const watch = new Watching(rig, ['--offline', '--match', 'heron* -egrets']);
  await watch.says('Watching for changes. Ctrl-C stops.');

  rig.write(inComment(1, 'more.txt'), 'Herons, in an old comment');
  rig.write(inComment(2, 'letter.txt'), 'See attached');
  rig.write(inComment(3, 'letter.txt'), 'Herons and egrets');
  await watch.until(
    () =>
      [1, 2, 3].every((number) => rig.exists(inComment(number, number > 1 ? 'combined.md' : 'more.txt.md'))),
    'all are built',
  );
  rig.write(inComment(2, 'late.txt'), 'The herons \u001b[2Jhave left');
  await watch.says('have left');
  rig.write(inComment(2, 'later.txt'), 'More herons');
  rig.write(inComment(4, 'letter.txt'), 'A heron');
  await watch.says('A heron');

  const { stdout } = await watch.stop();
  assert.equal(stdout.match(/^Match: .*/gm), [`Match: ${commentId(2)}`, `Match: ${commentId(4)}`]);
  assert.match(stdout, /^\d\d:\d\d:\d\d ABC-2026-0001: 1 changed\. Steps, in [\d.]+ s: 1 extract, /m);
  assert.not.match(stdout, '\u001b');
});

test('new text does not wait behind OCR, which then goes on', async () => {
  const rig = rigWithLetters(1);
  const pages = await Promise.all(
    [1, 2].map(async (number) => ({
      scan: await printedPage(`The herons nest by the water ${number}`),
    })),
  );
  rig.write(inComment(2, 'scan.pdf'), scannedPdf(pages));
  const watch = await watching(rig, '--offline', '-j', '1', '--match', 'herons');
  assert.equal([watch.first.gaps, watch.first.matches], [1, []]);

  await watch.until(() => rig.exists('data/.lock.holder'), 'OCR has begun');
  rig.write(inComment(3, 'letter.txt'), 'Egrets');
  await watch.until(() => watch.rounds.at(-1)!.gaps === 0, 'OCR has ended');
  const withText = watch.rounds.find(({ dockets }, index) => index > 0 && dockets[0]?.comments.added === 1)!;
  assert.is(withText.gaps, 1);
  assert.equal(
    watch.rounds.flatMap(({ matches }) => matches!.map(({ id, ocr }) => [id, ocr])),
    [[commentId(2), true]],
  );
});

test('what is wrong at the start ends the watch', async () => {
  const rig = rigWithLetters(1);
  assert.equal(await rig.pipeline('watch', '--offline', '--json', '--match', ' '), {
    code: 2,
    stdout:
      '{"error":{"code":"usage","message":"--match cannot be empty.\\nGive a query, such as: --match telehealth"}}\n',
    stderr: '--match cannot be empty.\nGive a query, such as: --match telehealth\n',
  });
  assert.is((await rig.pipeline('watch', '--offline', 'XYZ-2026-0009')).code, 1);
  rig.config('docket: []');
  assert.is((await rig.pipeline('watch', '--offline')).code, 2);
});

test('a watch whose reader has left ends', async () => {
  const rig = rigWithLetters(1);
  const watch = await watching(rig, '--offline');
  watch.child.stdout!.destroy();
  rig.write(inComment(2, 'letter.txt'), 'Herons');
  await watch.until(() => watch.child.exitCode === 0, 'it ends');
});

test('the library watches until its signal is aborted, and then holds nothing open', async () => {
  const rig = rigWithLetters(1);
  const controller = new AbortController();
  const added: number[] = [];
  await watchFolder(rig.root, {
    offline: true,
    environment: NO_SOURCES,
    signal: AbortSignal.any([controller.signal, AbortSignal.timeout(60_000)]),
    onEvent(event) {
      if (event.kind !== 'round') return;
      if (added.push(event.result.dockets[0]!.comments.added) === 2) controller.abort();
      else rig.write(inComment(2, 'letter.txt'), 'Herons');
    },
  });
  assert.equal(added, [1, 1]);
  await new Promise((resolve) => setTimeout(resolve));
  assert.not(process.getActiveResourcesInfo().includes('FSEventWrap'));
});

test.run();
