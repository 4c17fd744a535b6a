import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { realData, withRealData } from '../../support/real-data.ts';
import { Rig, stepsIn } from '../../support/rig.ts';

async function built(docket: string) {
  const rig = new Rig();
  rig.env.PIPELINE_MIRROR = realData('mirror');
  await rig.build(`docket:${docket}`, '--no-ocr');
  const [{ comments, withdrawn, attachments, closes }] = (await rig.json('status')).dockets;
  return { rig, counts: [comments, withdrawn, attachments.total, attachments.missing], attachments, closes };
}

withRealData(test)('USCIS-2006-0044 is all held, read and citable', async () => {
  const { rig, counts, attachments, closes } = await built('USCIS-2006-0044');
  assert.equal(
    [counts, closes, attachments.failed, attachments.unsupported],
    [[863, 2, 404, 3], '2007-04-02', 0, 0],
  );
  assert.equal(stepsIn(await rig.build('--no-ocr')), {});

  const { hits } = await rig.json('search', 'fee', '--org', 'university');
  const { submitter, id, file, page, citation } = hits.find(
    (hit: { page: number | null }) => hit.page !== null,
  );
  assert.match(submitter, /university/i);
  for (const part of [submitter, id, file, `p. ${page}`]) assert.match(citation, part);
});

withRealData(test)('CMS-2022-0163 builds, although none of its attachments is in the mirror', async () => {
  assert.equal((await built('CMS-2022-0163')).counts, [647, 1, 249, 249]);
});

test.run();
