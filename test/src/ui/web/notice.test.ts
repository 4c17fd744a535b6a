import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { FARES_QUESTION, FERRY_NOTICE, noticeXml } from '../../../support/notices.ts';
import { commentId, DOCKET, inComment, QuickRig } from '../../../support/rig.ts';
import { clientOf, HOSTILE_NAME, linkIn } from './served.ts';

test('the page says who answered each part, and marks the words that were pasted', async () => {
  const rig = new QuickRig();
  const letters = { 'Isle Council': 'They would double.', [HOSTILE_NAME]: 'Not at all.', 'Silent Lines': '' };
  for (const [at, [organization, answer]] of Object.entries(letters).entries())
    rig.write(
      inComment(at + 1, 'comment.json'),
      JSON.stringify({ organization, text: `${FARES_QUESTION}\n\n${answer}` }),
    );
  rig.write(`data/rules/${DOCKET}/2026-00001.xml`, noticeXml('2026-00001', FERRY_NOTICE));
  await rig.build();
  const workspace = await rig.library();
  const server = await workspace.serve({ port: 0 });
  try {
    const get = clientOf(server.port);
    const address = linkIn(await get(`/docket/${DOCKET}`), 'Who answered each part');
    assert.match((await get(address)).text, `pipeline topics --from-notice ${DOCKET}`);

    await workspace.topicsFromNotice();
    await rig.build();
    await workspace.code(commentId(1), 'passengers-q1', { quote: 'They would double.', as: 'ana' });
    const answers = await get(address);
    assert.match(
      answers.text,
      `Passengers 1 comment confirmed · 1 more suggested Q1. ${FARES_QUESTION} 1 comment confirmed · 1 more suggested`,
    );
    assert.match(answers.text, 'Isle Council confirmed');
    assert.match(answers.text, 'drill at sea? No comment is linked.');
    assert.not.match(answers.body, /Silent Lines|<img/);
    assert.match((await get(linkIn(answers, '1 more suggested'))).text, 'Not at all.');

    assert.match(
      (await get(linkIn(answers, 'Isle Council'))).text,
      `${FARES_QUESTION} The notice’s words ¶2 They would double.`,
    );
    assert.match((await get('/search?q=residents')).text, 'Silent Lines the notice’s own words');
  } finally {
    await server.close();
  }
});

test.run();
