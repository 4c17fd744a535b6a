// The outline as an input of the graph, and the store of suggestions.

import { execFileSync } from 'node:child_process';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { SUGGESTERS } from '../../../rules/suggest/suggester-list.ts';
import { withSuggestions } from '../../../src/stores/suggestions/read-suggestions.ts';
import { addPendingWithdrawal } from '../../../src/workspace/formats/pending-withdrawals.ts';
import { Layout } from '../../../src/workspace/paths/layout.ts';
import { pdf } from '../../support/documents.ts';
import { commentId, DOCKET, inComment, QuickRig, stepsIn } from '../../support/rig.ts';

const OTHER = 'ABC-2026-0002';
const FEES = 'The late fee is too high.';
const CARE = 'Rural care is scarce.';

const outlineWith = (query: string, more = '') =>
  `topics:\n  - id: fees\n    title: Fees\n    query: '${query}'\n${more}`;

async function setUp(outline?: string) {
  const rig = new QuickRig();
  const write = (number: number, record) =>
    rig.write(inComment(number, 'comment.json'), JSON.stringify(record));
  write(1, { text: `${FEES}\n\n${CARE}` });
  write(2, { text: CARE });
  if (outline) rig.write('topics.yaml', outline);
  const [workspace, layout] = [await rig.library(), new Layout(rig.root)];
  const steps = async () => stepsIn(await workspace.build({ offline: true }));
  await steps();
  return {
    rig,
    write,
    workspace,
    layout,
    steps,
    reasons: async () => (await workspace.plan()).steps.map(({ rule, reason }) => `${rule}: ${reason}`),
    suggested: (scope = {}) =>
      withSuggestions(layout, (reader) =>
        [...reader.suggestions(scope)].map(
          ({ comment, topic, anchor }) => `${comment.at(-1)} ${topic} ${anchor.exact}`,
        ),
      ),
  };
}

test('suggestions come with the outline, follow its queries, and go with it', async () => {
  const { rig, workspace, write, steps, reasons, suggested } = await setUp();
  assert.not(rig.exists('data/suggestions.sqlite'));
  assert.not((await workspace.graph()).rules.some(({ name }) => name === 'suggest'));

  rig.write('topics.yaml', outlineWith(''));
  assert.equal([await reasons(), await steps()], [[], {}], 'there is nothing to suggest from');

  rig.write('topics.yaml', outlineWith('"late fee"'));
  assert.is((await workspace.status()).dockets[0].stale, 2);
  assert.equal([await steps(), suggested(), await steps()], [{ suggest: 2 }, [`1 fees ${FEES}`], {}]);
  assert.ok(
    (await workspace.graph(`comment:${commentId(1)}`)).nodes.some(({ label }) => label === 'topics.yaml'),
  );

  rig.write(
    'topics.yaml',
    `# Ours.\n${outlineWith('"late fee"', '    response: Agreed.\n  - { id: b, title: B }\n')}`,
  );
  assert.equal([await reasons(), await steps()], [[], {}]);

  rig.write('topics.yaml', outlineWith('rural'));
  assert.equal(await reasons(), ['suggest: topics.yaml changed', 'suggest: topics.yaml changed']);
  assert.equal([await steps(), suggested()], [{ suggest: 2 }, [`1 fees ${CARE}`, `2 fees ${CARE}`]]);

  write(3, { text: CARE });
  assert.is((await steps()).suggest, 1);
  assert.equal((await workspace.verify({ rebuild: true })).problems, []);

  rig.write('topics.yaml', outlineWith('rural', `    dockets: [${OTHER}]\n`));
  assert.equal([await steps(), suggested()], [{}, []]);

  rig.write('topics.yaml', outlineWith('rural'));
  await steps();
  rig.remove('topics.yaml');
  assert.equal([await steps(), suggested(), rig.exists('data/suggestions.sqlite')], [{}, [], false]);
});

test('a sealed docket follows the outline, and is otherwise not entered', async () => {
  const { rig, workspace, write, steps, reasons, suggested } = await setUp();
  await workspace.seal(DOCKET);
  rig.write('topics.yaml', outlineWith('late'));
  assert.equal([await steps(), suggested()], [{ suggest: 2 }, [`1 fees ${FEES}`]]);
  rig.write('topics.yaml', outlineWith('scarce'));
  assert.is((await reasons())[0], 'suggest: topics.yaml changed');
  assert.equal([await steps(), suggested().length], [{ suggest: 2 }, 2]);
  assert.equal((await workspace.verify({ rebuild: true })).problems, []);
  const [{ state, heldBack, stale }] = (await workspace.status()).dockets;
  assert.equal([state, heldBack, stale], ['sealed', [], 0]);

  // A build that entered the docket would report this file.
  write(2, { text: 'Changed.' });
  rig.write('topics.yaml', outlineWith('scarce', '    response: Agreed.\n'));
  assert.equal((await workspace.build({ offline: true })).failures, []);
});

test('a broken outline is reported, and the last good one stands in', async () => {
  const { rig, workspace, write, suggested } = await setUp(outlineWith('late'));
  rig.write('topics.yaml', outlineWith('late', '    querry: fee\n'));
  rig.remove('data/cache');
  write(3, { text: FEES });
  const failures = [
    {
      file: 'topics.yaml',
      message: 'topics.yaml, line 5: There is no key "querry" here.\nDid you mean "query"?',
    },
  ];
  assert.equal(
    [(await workspace.plan()).failures, (await workspace.status()).failures],
    [failures, failures],
  );
  const built = await workspace.build({ offline: true });
  assert.equal([built.complete, built.failures], [false, failures]);
  assert.equal(suggested(), [`1 fees ${FEES}`, `3 fees ${FEES}`]);
  assert.equal(await rig.find('late'), [commentId(1), commentId(3)]);
});

test('a build says why an outline may suggest nothing', async () => {
  const { rig, workspace } = await setUp();
  async function notices() {
    const found = [];
    await workspace.build({
      offline: true,
      onEvent: (event) => event.kind === 'notice' && found.push(event.message),
    });
    return found;
  }
  rig.write('topics.yml', outlineWith('late'));
  assert.equal(await notices(), [
    'topics.yml is not read. To use it as the outline, rename it to topics.yaml.',
  ]);
  rig.write('topics.yaml', outlineWith('late', '    dockets: [ABC-2026-001]\n'));
  assert.equal(await notices(), [
    `topics.yaml names the docket ABC-2026-001, which this workspace does not have. Did you mean "${DOCKET}"?`,
  ]);
  assert.equal(await notices(), []);
});

test('an idle build does not load yaml', async () => {
  const { rig } = await setUp(outlineWith('late'));
  const opened = rig.recordOpenedFiles();
  assert.equal(stepsIn(await rig.build()), {});
  assert.ok(opened().some((path) => path.endsWith('topics.yaml')));
  assert.equal(
    opened().filter((path) => /node_modules.yaml/.test(path)),
    [],
  );
});

test('diff counts the dockets whose part of the outline has changed', async () => {
  const scoped = (query: string) => `  - { id: b, title: B, query: ${query}, dockets: [${OTHER}] }\n`;
  const { rig, workspace, steps } = await setUp(outlineWith('late', scoped('rural')));
  rig.write(`data/comments/${OTHER}/${OTHER}-0001/comment.json`, JSON.stringify({ text: CARE }));
  await steps();
  await workspace.seal(OTHER);
  const git = (...args: string[]) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.org', ...args], {
      cwd: rig.root,
      stdio: 'pipe',
    });
  git('init');
  git('add', 'topics.yaml', 'pipeline.lock');
  git('commit', '-m', 'Add an outline');
  const changesWith = async (outline: string) => {
    rig.write('topics.yaml', outline);
    return (await workspace.diff()).rules;
  };
  const changed = (nodes: number) => [{ name: 'suggest', change: 'changed', nodes, heldBySeal: 0 }];
  assert.equal(await changesWith(outlineWith('late', `    response: No.\n${scoped('rural')}`)), []);
  assert.equal(await changesWith(outlineWith('fee', scoped('rural'))), changed(3));
  assert.equal(await changesWith(outlineWith('late', scoped('care'))), changed(1));
  assert.equal(await steps(), { suggest: 1 });
});

test('readers narrow by topic, docket and comment, and hide a withdrawal at once', async () => {
  const { layout, write, suggested } = await setUp(
    outlineWith('late OR care', '  - { id: care, title: C, query: care }\n'),
  );
  const counts = (scope = {}) => withSuggestions(layout, (reader) => reader.counts(scope));
  assert.equal(counts(), [
    { topic: 'care', comments: 2, suggestions: 2 },
    { topic: 'fees', comments: 2, suggestions: 3 },
  ]);
  assert.equal([counts({ dockets: [OTHER] }), suggested({ by: 'model' })], [[], []]);
  assert.equal(suggested({ topic: 'care', dockets: [DOCKET] }), [`1 care ${CARE}`, `2 care ${CARE}`]);
  const [{ place, anchor }] = withSuggestions(layout, (reader) => reader.ofComment(DOCKET, commentId(1)));
  assert.equal(place, { file: null, page: null, lastPage: null, start: 0, end: FEES.length });
  assert.equal(anchor, { exact: FEES, prefix: '', suffix: `\n${CARE}` });

  write(1, { withdrawn: true });
  addPendingWithdrawal(layout, { tree: DOCKET, branch: commentId(1) });
  assert.equal(suggested(), [`2 care ${CARE}`, `2 fees ${CARE}`]);
  assert.is(counts()[1].suggestions, 1);
});

test('a suggester that needs the notice and the learned file follows both, under a seal too', async () => {
  const listed = SUGGESTERS.splice(0, SUGGESTERS.length, {
    name: 'learned',
    version: 1,
    needs: ['notices', 'learned'],
    cuesIn: () => true,
    prepare(_cues, { notices, learned }) {
      if (learned.length === 0) throw new Error('The file is empty.');
      const topic = `${Buffer.from(learned).toString()}/${notices.flatMap(({ passages }) => passages.map(({ text }) => text.trim())).join()}`;
      return () => [{ topic, start: 0, end: 3 }];
    },
  });
  try {
    const { rig, workspace, layout, steps, reasons, suggested } = await setUp(outlineWith(''));
    await workspace.seal(DOCKET);
    const learn = (text: string) => rig.write(layout.learned.slice(rig.root.length), text);
    learn('one');
    assert.equal([await steps(), suggested()[0]], [{ suggest: 2 }, '1 one/ The']);
    rig.write(`data/rules/${DOCKET}/2026-00001.pdf`, pdf(['We ask about late fees.']));
    assert.is((await reasons())[0], "suggest: the docket's notice changed");
    await steps();
    assert.equal([suggested()[0], await steps()], ['1 one/We ask about late fees. The', {}]);
    assert.equal((await workspace.verify({ rebuild: true })).problems, []);

    learn('');
    assert.match((await reasons())[0], /^suggest: data\/learned\.\w+ changed$/);
    assert.is((await workspace.build({ offline: true })).failures[0].message, 'The file is empty.');
    assert.is(suggested().length, 2, 'a suggester that cannot start wipes nothing');
  } finally {
    SUGGESTERS.splice(0, 1, ...listed);
  }
});

test.run();
