import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { generatePredecessor } from '../../../support/predecessor.ts';
import { commentId, DOCKET } from '../../../support/rig.ts';
import { codedDocket } from '../../query/report/coded-docket.ts';

test('an import leaves the excerpts, readings and log of a workspace as they were', async () => {
  const { workspace } = await codedDocket();
  await workspace.markRead([commentId(1)], { as: 'ana' });
  const options = { targets: [DOCKET] };
  const work = async () => [
    await workspace.excerpts({ ...options, members: true }),
    await workspace.review(options),
    await workspace.reviewLog(options),
  ];
  const before = await work();
  await workspace.import(generatePredecessor());
  assert.ok((await workspace.dockets()).length > 1);
  assert.equal(await work(), before);
});

test.run();
