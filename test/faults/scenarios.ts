// The commands that the sweeps break, each with a workspace that has something to lose.

import type { Workspace } from '../../src/index.ts';
import { API_KEY, FakeApi } from '../fakes/api.ts';
import { FakeDownloads } from '../fakes/downloads.ts';
import { paragraphOn } from '../support/coded-texts.ts';
import { png, printedSlip } from '../support/documents-scans.ts';
import { COUNTING_VOWELS } from '../support/embedders.ts';
import type { InventedComment } from '../support/mirror.ts';
import { generatePredecessor } from '../support/predecessor.ts';
import { commentId, DOCKET, inComment, type Rig } from '../support/rig.ts';

export interface Task {
  readonly command: readonly string[];
  /** The same through the library, which starts sooner. */
  readonly again: (workspace: Workspace) => Promise<unknown>;
}

export interface Scenario {
  readonly name: string;
  /** The quick test fails the first system call that matches, in place of a random one. */
  readonly weakSpot?: RegExp;
  /** Makes the workspace as it is before the command, and gives the command. */
  prepare(rig: Rig): Promise<Task>;
}

/** Only in a comment that is withdrawn, so it must end up in no derived file. */
export const WITHDRAWN_WORD = 'retractable';

const FIRST: Record<number, InventedComment> = {
  2: {
    comment: 'We support the rule.',
    files: { 'attachment_1.txt': 'A first letter.', 'attachment_3.txt': 'A draft.' },
  },
  3: { comment: `A ${WITHDRAWN_WORD} remark.`, files: { 'attachment_1.txt': `A ${WITHDRAWN_WORD} letter.` } },
};

const LATER: Record<number, InventedComment> = {
  2: {
    comment: 'We now oppose it.',
    files: { 'attachment_2.txt': 'A second letter.', 'attachment_3.txt': 'A fair copy.' },
  },
  3: { withdrawn: true },
  4: { comment: 'A late word.', files: { 'attachment_1.txt': 'A third letter.' } },
};

function publish(comments: typeof FIRST, put: (id: string, comment: InventedComment) => void) {
  for (const [number, comment] of Object.entries(comments)) put(commentId(Number(number)), comment);
}

async function buildAndAddOwnWork(rig: Rig) {
  const workspace = await rig.library();
  await workspace.build({ targets: [DOCKET] });
  rig.write(inComment(2, 'mine.txt'), 'A file that the user dropped in.');
  await workspace.tag(commentId(2), ['keep']);
  await workspace.tag(commentId(3), ['keep-too']);
  await workspace.build();
}

async function builtFromMirror(rig: Rig) {
  const mirror = rig.withMirror();
  publish(FIRST, (id, comment) => mirror.put(DOCKET, id, comment));
  await buildAndAddOwnWork(rig);
  return mirror;
}

const LETTER =
  'Please cap the late fees on these cards, because they fall hardest on patients who can least afford to pay.';

/** Comments 5 to 7 are a form letter, which is coded on the first. */
async function codedFromMirror(rig: Rig) {
  const mirror = rig.withMirror();
  rig.write('topics.yaml', 'topics: [{ id: fees, title: Fees }]');
  publish(FIRST, (id, comment) => mirror.put(DOCKET, id, comment));
  for (const [at, name] of [WITHDRAWN_WORD, 'Ann', 'Bob'].entries())
    mirror.put(DOCKET, commentId(5 + at), { comment: `${LETTER} ${name}` });
  const workspace = await rig.library();
  await workspace.build({ targets: [DOCKET] });
  for (const [number, quote] of [
    [2, 'We support'],
    [3, 'remark'],
    [5, 'least afford to pay'],
  ] as const)
    await workspace.code(commentId(number), 'fees', { quote, as: 'Ann' });
  return mirror;
}

/** Comments 2 to 12 are coded, which is one more than learning takes. */
async function codedToLearn(rig: Rig) {
  const mirror = rig.withMirror();
  rig.write('topics.yaml', 'topics: [{ id: birds, title: Birds }, { id: water, title: Water }]');
  const numbers = Array.from({ length: 12 }, (_, at) => at + 2);
  const subjectOf = (number: number) => (number % 2 ? 'birds' : 'water');
  for (const number of numbers)
    mirror.put(DOCKET, commentId(number), { comment: paragraphOn(subjectOf(number), number) });
  const workspace = await rig.library();
  await workspace.build({ targets: [DOCKET] });
  for (const number of numbers.slice(0, -1))
    await workspace.code(commentId(number), subjectOf(number), { as: 'Ann' });
  return { mirror, workspace };
}

// Every trial ends with a build, so there is nothing to do again before it.
const BUILD_ALL: Task = { command: ['build'], again: async () => {} };

export const SCENARIOS: readonly Scenario[] = [
  {
    name: 'first build',
    async prepare(rig) {
      const mirror = rig.withMirror();
      mirror.put(DOCKET, commentId(2), FIRST[2]);
      return { command: ['build', DOCKET], again: (workspace) => workspace.build({ targets: [DOCKET] }) };
    },
  },
  {
    name: 'pull',
    async prepare(rig) {
      const [api, downloads] = [await new FakeApi().start(), await new FakeDownloads().start()];
      Object.assign(rig.env, {
        PIPELINE_API_URL: api.baseUrl,
        REGULATIONS_GOV_API_KEY: API_KEY,
        PIPELINE_DOWNLOADS_URL: downloads.url,
      });
      const putAt = (modifyDate: string) => (id: string, comment: InventedComment) => {
        api.put(DOCKET, id, { modifyDate, ...comment });
        downloads.put(id, comment.files);
      };
      api.putDocket(DOCKET);
      api.putDocument(DOCKET, commentId(1));
      publish(FIRST, putAt('2026-08-03T14:00:00Z'));
      await buildAndAddOwnWork(rig);
      publish(LATER, putAt(new Date().toISOString().replace(/\.\d+/, '')));
      return {
        command: ['build', '--only', 'pull'],
        again: (workspace) => workspace.build({ only: ['pull'] }),
      };
    },
  },
  {
    name: 'build',
    async prepare(rig) {
      rig.config(`embed: ${COUNTING_VOWELS}, corpus: { folders: ['papers'] }`);
      rig.write('papers/first.txt', 'A study.');
      // The query suggests passages that are then changed, added and withdrawn.
      rig.write('topics.yaml', 'topics: [{ id: letters, title: Letters, query: letter }]');
      const mirror = await builtFromMirror(rig);
      publish(LATER, (id, comment) => mirror.put(DOCKET, id, comment));
      await (await rig.library()).build({ only: ['pull'] });
      rig.write('papers/second.txt', 'Another study.');
      return BUILD_ALL;
    },
  },
  {
    name: 'ocr',
    async prepare(rig) {
      await builtFromMirror(rig);
      rig.write(inComment(2, 'scan.png'), png(await printedSlip('Rural clinics depend on this waiver.')));
      await (await rig.library()).build({ ocr: false });
      return BUILD_ALL;
    },
  },
  {
    name: 'seal',
    async prepare(rig) {
      await builtFromMirror(rig);
      return { command: ['seal', DOCKET], again: (workspace) => workspace.seal(DOCKET) };
    },
  },
  {
    name: 'import',
    async prepare(rig) {
      await builtFromMirror(rig);
      rig.env.PIPELINE_MIRROR = 'off';
      const old = generatePredecessor();
      return { command: ['import', old], again: (workspace) => workspace.import(old) };
    },
  },
  {
    name: 'code',
    async prepare(rig) {
      await codedFromMirror(rig);
      const [id, quote] = [commentId(6), 'cap the late fees'];
      return {
        command: ['code', id, 'fees', '--quote', quote, '--as', 'Bob'],
        again: (workspace) => workspace.code(id, 'fees', { quote, as: 'Bob' }),
      };
    },
  },
  {
    name: 'sheet',
    async prepare(rig) {
      await codedFromMirror(rig);
      rig.write(
        'bob.csv',
        `id,topic,quote,read\n${commentId(6)},fees,late fees,yes\n${commentId(2)},fees,,yes\n`,
      );
      return {
        command: ['code', '--from', 'bob.csv', '--as', 'Bob'],
        again: (workspace) => workspace.codeFrom('bob.csv', { as: 'Bob' }),
      };
    },
  },
  {
    name: 'shares',
    async prepare(rig) {
      await codedFromMirror(rig);
      await (await rig.library()).markRead([commentId(2)], { as: 'Ann' });
      return {
        command: ['review', '--assign', 'Ann,Bob'],
        again: (workspace) => workspace.assign(['Ann', 'Bob']),
      };
    },
  },
  {
    name: 'excerpts',
    async prepare(rig) {
      const mirror = await codedFromMirror(rig);
      publish({ ...LATER, 5: { withdrawn: true } }, (id, comment) => mirror.put(DOCKET, id, comment));
      await (await rig.library()).build({ only: ['pull'] });
      return BUILD_ALL;
    },
  },
  {
    name: 'learn',
    weakSpot: /^rename .*learned/,
    async prepare(rig) {
      await codedToLearn(rig);
      return { command: ['topics', '--learn'], again: (workspace) => workspace.learn() };
    },
  },
  {
    name: 'unlearn',
    weakSpot: /^rename .*learned/,
    async prepare(rig) {
      const { mirror, workspace } = await codedToLearn(rig);
      await workspace.learn();
      await workspace.build();
      mirror.put(DOCKET, commentId(3), { withdrawn: true });
      return BUILD_ALL;
    },
  },
];
