// Makes the small invented workspace that stands for a release: node --import tsx test/formats/make-workspace.ts <name>
// Run it when a stored format changes. A workspace that is committed is never made again.

import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { png, printedSlip } from '../support/documents-scans.ts';
import { docx, pdf } from '../support/documents.ts';
import { COUNTING_VOWELS } from '../support/embedders.ts';
import { commentId, DOCKET, inComment, Rig } from '../support/rig.ts';

const SEALED = 'ABC-2020-0002';
const LETTER =
  'Please keep paying for visits by telephone, since many of our patients have no other way to reach a doctor.';
const EXHIBIT = {
  fees: ['high', 'unfair', 'new', 'steep', 'hidden'].map(
    (word) => `The ${word} fee costs our patients money.`,
  ),
  delay: ['year', 'month', 'season', 'week', 'while'].map((word) => `Delay the start date by a ${word}.`),
};

const [name] = process.argv.slice(2);
if (!name) throw new Error('Give the name of the new workspace, such as the release that writes it.');

const rig = new Rig();
const mirror = rig.withMirror();
rig.config(`
  embed: ${COUNTING_VOWELS},
  corpus: { folders: ['papers'] },
  rules: [defineRule({ name: 'length', version: 1, each: 'comment', inputs: ['combine'], output: 'length.txt', costly: true, run: ({ combine }) => String(combine.text.length) })],
`);
rig.write(
  'topics.yaml',
  `version: 1
topics:
  - { id: fees, title: Fees, response: The fee stays. }
  - { id: delay, title: Delay }
  - { id: telephone, title: Visits by telephone }
  - { id: letters, title: Letters, query: exhibit OR cover }
`,
);
rig.write('papers/study.txt', 'A study of ambulances.');
rig.write(
  `data/rules/${DOCKET}/2026-01234.xml`,
  '<PRORULE><PRTPAGE P="100"/><P>We propose a waiver.</P></PRORULE>',
);
mirror.put(DOCKET, commentId(2), {
  organization: 'Invented Clinic',
  files: {
    'attachment_1.pdf': pdf(['A cover letter.', 'The waiver matters.']),
    'attachment_2.docx': docx(['An exhibit.', ...EXHIBIT.fees, ...EXHIBIT.delay]),
  },
  missing: ['attachment_3.pdf'],
});
for (const number of [3, 4]) mirror.put(DOCKET, commentId(number), { comment: LETTER });
mirror.put(DOCKET, commentId(5), { files: { 'attachment_1.txt': 'Sent by mistake.' } });
mirror.put(SEALED, `${SEALED}-0002`, {
  comment: 'An old remark.',
  files: { 'attachment_1.png': png(await printedSlip('Keep the rural clinics open')) },
});
await rig.build(DOCKET, SEALED);

const workspace = await rig.library();
const as = 'analyst';
for (const [topic, quotes] of Object.entries(EXHIBIT))
  for (const quote of quotes) await workspace.code(commentId(2), topic, { quote, position: 'change', as });
await workspace.code(commentId(3), 'telephone', {
  quote: 'visits by telephone',
  position: 'support',
  note: 'In both copies',
  as,
});
await workspace.code(commentId(5), 'letters', { quote: 'by mistake', as });
await workspace.code(`${SEALED}-0002`, 'delay', { quote: 'old remark', suggest: true, as: 'assistant' });
const { excerpts } = await workspace.excerpts({ by: 'query' });
await workspace.reject(excerpts.find(({ quote }) => quote === 'An exhibit.')!.key, { as });
await workspace.assign([as, 'colleague'], { as });
await workspace.markRead([commentId(3)], { as });

mirror.put(DOCKET, commentId(5), { withdrawn: true, reasonWithdrawn: 'Duplicate' });
rig.write(inComment(2, 'mine.txt'), 'A file that the user dropped in.');
rig.write('coded.csv', `id,tags,note,submitter\n${commentId(2)},stance:support,Read twice,The Clinic\n`);
await rig.json('tag', '--from', 'coded.csv', '--as', 'analyst');
await rig.json('orgs', '--kind', 'The Clinic', 'nonprofit', '--as', 'analyst');
rig.remove('coded.csv');
await rig.build();
await rig.json('topics', '--learn');
await rig.build();
await rig.json('seal', SEALED, '--reason', 'Closed long ago');
// The compiled config names this machine's folders, and is compiled again wherever the workspace goes.
rig.remove('data/cache/config.json');

cpSync(rig.root, join(import.meta.dirname, 'workspaces', name), {
  recursive: true,
  errorOnExist: true,
  force: false,
});
