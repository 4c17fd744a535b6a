import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { filesUnder } from '../../support/raw-bytes.ts';
import { commentId, DOCKET, inComment, Rig, stepsIn, until } from '../../support/rig.ts';

function rigWithComments(count = 3) {
  const rig = new Rig();
  for (let number = 2; number < 2 + count; number++) {
    rig.write(inComment(number, 'comment.json'), JSON.stringify({ text: `Comment number ${number}` }));
  }
  return rig;
}

const rule = (fields: string) =>
  `defineRule({ name: 'words', version: 1, each: 'comment', inputs: ['record', 'combine'], ${fields} })`;

test('a rule runs once, and again when its text, params or version change; its files go with it', async () => {
  const rig = rigWithComments();
  await rig.build();
  const stepsWith = async (fields: string) => {
    rig.config(`rules: [${rule(fields)}]`);
    return stepsIn(await rig.build());
  };
  const counting =
    "output: 'words.txt', run: ({ record, combine }) => `${record.id} ${combine.text.split(/\\s+/).length}\\n`";
  assert.equal(await stepsWith(counting), { words: 3 });
  assert.is(rig.read(inComment(2, 'out/words.txt')), `${commentId(2)} 7\n`);
  assert.equal(await stepsWith(`/* only a comment */ ${counting}`), {});
  assert.equal(await stepsWith(`params: { a: 1 }, ${counting}`), { words: 3 });
  assert.equal(await stepsWith("params: { a: 1 }, output: 'words.txt', run: () => ({ count: 1 })"), {
    words: 3,
  });
  assert.is(rig.read(inComment(2, 'out/words.txt')), '{\n  "count": 1\n}\n');
  rig.config('');
  assert.equal(stepsIn(await rig.build()), {});
  assert.not(rig.exists(inComment(2, 'out')));
});

test('rules run on attachments and dockets too, and never on a withdrawn comment', async () => {
  const rig = rigWithComments(2);
  rig.write(inComment(2, 'letter.txt'), 'Twelve bytes');
  rig.write(inComment(3, 'comment.json'), '{ "withdrawn": true, "text": "secret" }');
  rig.config(`rules: [
    defineRule({ name: 'size', version: 1, each: 'attachment', inputs: ['attachment', 'file', 'extract'], output: 'size.txt',
      run: async ({ attachment, file, extract }) => [attachment.name, (await file.read()).length, extract.status].join() }),
    defineRule({ name: 'sizes', version: 1, each: 'docket', inputs: ['docket', 'record', 'size'], output: 'sizes.csv',
      async run(comments) {
        let csv = comments.docket.id;
        for await (const { record, size } of comments) csv += ' ' + record.id + ' ' + size;
        return csv;
      } })]`);
  await rig.build();
  assert.is(rig.read(inComment(2, 'out/letter.txt.size.txt')), 'letter.txt,12,ok');
  assert.is(rig.read(`data/comments/${DOCKET}/out/sizes.csv`), `${DOCKET} ${commentId(2)} letter.txt,12,ok`);
  assert.equal([stepsIn(await rig.build()), (await rig.json('status')).dockets[0].comments], [{}, 2]);
  assert.equal(await rig.find('secret'), []);
});

test('a rule that throws on one comment fails that step only, and is tried again', async () => {
  const rig = rigWithComments();
  rig.config(
    `rules: [${rule("output: 'ok.txt', run({ record }) { console.log('noise'); process.stdout.write('noise\\n'); if (record.id.endsWith('3')) throw new Error('No \\u001b[31mgood'); return 'ok'; }")}]`,
  );
  const { code, stdout, stderr } = await rig.pipeline('build', '--offline', '--json');
  const { complete, rules, error } = JSON.parse(stdout);
  assert.equal(
    [code, complete, error.code, rules.words, rules.index.ran],
    [3, false, 'incomplete', { ran: 2, cached: 0, failed: 1 }, 3],
  );
  assert.is(
    stderr.replaceAll('noise\n', ''),
    `comment:${commentId(3)}: the rule "words" failed: No [31mgood\nThe build is incomplete. Finished work is kept, and the same command resumes.\n`,
  );
  assert.equal(JSON.parse((await rig.pipeline('build', '--offline', '--json')).stdout).rules.words, {
    ran: 0,
    cached: 0,
    failed: 1,
  });
});

test('a file that is edited while a rule reads it is not recorded under its old digest', async () => {
  const rig = rigWithComments(1);
  rig.write(inComment(2, 'letter.txt'), 'first draft');
  rig.write(
    'pipeline.config.ts',
    `import { readFileSync, writeFileSync } from 'node:fs';
    export default { rules: [{ name: 'copy', version: 1, each: 'attachment', inputs: ['file', 'extract'], output: 'copy.txt',
      run: ({ file }) => file.use(async (path) => {
        if (process.env.EDIT) writeFileSync(path, 'final draft');
        return readFileSync(path, 'utf8');
      }) }] };`,
  );
  rig.env.EDIT = 'yes';
  assert.match((await rig.pipeline('build', '--offline')).stderr, 'the file changed while it was being read');
  delete rig.env.EDIT;
  rig.write(inComment(2, 'letter.txt'), 'first draft');
  await rig.build();
  assert.is(rig.read(inComment(2, 'out/letter.txt.copy.txt')), 'first draft');
});

/** Hangs on the last comment for as long as HANG is set. */
function hangingRig() {
  const rig = rigWithComments(4);
  rig.config(
    `rules: [${rule(`output: 'done.txt', async run({ record }) {
    if (process.env.HANG && record.id.endsWith('5')) await new Promise((resolve) => setTimeout(resolve, 600_000));
    return 'done'; }`)}]`,
  );
  rig.env.HANG = 'yes';
  const build = rig.start('build', '--offline', '--json', '-j', '2');
  delete rig.env.HANG;
  const finished = () =>
    filesUnder(rig.path('data/comments')).filter((path) => path.endsWith('done.txt')).length;
  return { rig, build, isHanging: until(() => finished() === 3, 'three comments are built') };
}

test('Ctrl-C stops a build that is stuck in a rule, and keeps what had finished', async () => {
  const { rig, build, isHanging } = hangingRig();
  await isHanging;
  build.child.kill('SIGINT');
  const { code, stdout } = await build.ended;
  assert.equal([code, JSON.parse(stdout).error.code], [130, 'interrupted']);
  assert.is((await rig.build()).rules.words.ran, 1);
});

test('a second writer says who it waits for and goes on when that one is killed; readers do not wait', async () => {
  const { rig, build, isHanging } = hangingRig();
  await isHanging;
  await until(async () => (await rig.find('number')).length === 3, 'finished comments are committed');
  const second = rig.start('build', '--offline');
  await until(() => second.output.stderr, 'the second build speaks');
  assert.is(second.output.stderr, `Waiting for pipeline build (process ${build.child.pid}) to finish.\n`);
  build.child.kill('SIGKILL');
  assert.is((await second.ended).code, 0);
  assert.is((await rig.find('number')).length, 4);
});

test('a rule that can never finish, or that throws outside its step, makes the build incomplete', async () => {
  const MISTAKES = {
    'run: () => new Promise(() => {})': 'A rule is waiting on a promise that can never settle.',
    "async run() { Promise.reject(new Error('boom')); await new Promise((resolve) => setTimeout(resolve, 5000)); }":
      'did not await: boom',
  };
  for (const [fields, message] of Object.entries(MISTAKES)) {
    const rig = rigWithComments(1);
    rig.config(`rules: [${rule(fields)}]`);
    const { code, stdout } = await rig.pipeline('build', '--offline', '--json');
    assert.equal([code, JSON.parse(stdout).complete], [3, false]);
    assert.match(JSON.parse(stdout).error.message, message);
  }
});

test.run();
