import { cpSync } from 'node:fs';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { differences } from '../../../src/verify/compare.ts';
import { Layout } from '../../../src/workspace/layout.ts';
import { filesHolding, filesUnder } from '../../support/raw-bytes.ts';
import { commentId, DOCKET, Rig } from '../../support/rig.ts';

const ROUNDS = Number(process.env.PROPERTY_RUNS ?? 6);

test('a build that is killed at any write is finished by the next, which equals a clean one', async () => {
  const rig = new Rig();
  const mirror = rig.withMirror();
  const env = rig.env;
  const clean = new Rig();
  let kills = 0;

  for (let round = 1; round <= ROUNDS; round++) {
    // Each round edits two comments, adds one, and withdraws the one that the last round added.
    for (const number of [2, 3, 10 + round]) {
      mirror.put(DOCKET, commentId(number), {
        comment: `Round ${round}`,
        files: { 'attachment_1.txt': `letter${number}x${round}y` },
      });
    }
    if (round > 1) mirror.put(DOCKET, commentId(9 + round), { withdrawn: true });
    rig.env = {
      ...env,
      KILL_AT_WRITE: String(1 + ((round * 7) % 46)),
      NODE_OPTIONS: `--import ${import.meta.resolve('../../support/kill-at-write.js')}`,
    };
    kills += Number((await rig.pipeline('build', DOCKET, '--offline')).code === null);
    rig.env = env;
    assert.ok((await rig.build(DOCKET)).complete);
    const withdrawn = filesHolding(rig.path('data'), `letter${9 + round}x`).filter(
      (path) => !path.startsWith('withdrawn'),
    );
    assert.equal([withdrawn, filesUnder(rig.root).filter((path) => path.endsWith('.tmp'))], [[], []]);
    assert.equal((await rig.json('verify')).problems, []);
  }

  cpSync(rig.path('data/comments'), clean.path('data/comments'), {
    recursive: true,
    filter: (path) => !path.endsWith('.md'),
  });
  await clean.build();
  assert.equal([...differences(new Layout(rig.root), new Layout(clean.root), DOCKET)], []);
  assert.equal(await rig.find(`letter2x${ROUNDS}y`), [commentId(2)]);
  assert.ok(kills > ROUNDS / 2, `only ${kills} builds were killed`);
});

test.run();
