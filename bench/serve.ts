// How long each view of the page takes in a large docket, beside one search through the library.

import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { blankRecord } from '../rules/record.ts';
import { openWorkspace } from '../src/index.ts';
import { COUNTED_FIELDS } from '../src/query/search/filters/counted-fields.ts';
import { table } from '../src/ui/cli/output/table.ts';
import { groupsLink, organizationsLink } from '../src/ui/web/requests/links.ts';
import { formatCommentFile } from '../src/workspace/formats/comment-file.ts';
import { COMMENT_FILE, Layout } from '../src/workspace/paths/layout.ts';
import { pdf } from '../test/support/documents.ts';
import { pipeline } from './commands.ts';
import { againstAim, timeInProcess } from './in-process.ts';
import {
  type BenchOptions,
  commentsOf,
  docketId,
  generateWorkspace,
  inScratchFolder,
  NO_SOURCES,
} from './workspace.ts';

const DOCKET = docketId(0);
const LONG_LETTER = `${DOCKET}-0003`;
const MEMBER = `${DOCKET}-0002`;
const PAGES = 1000;

const SENTENCE = 'The proposal would close small clinics that are the only care for many miles around.';
const FORM_LETTER = `I oppose this rule. ${SENTENCE} Families here already drive for hours to see a doctor, and they cannot drive farther. Please withdraw it and begin again.`;

/** Makes a campaign of the quarter that has no attachment, each member with a file that is missing. */
function addCampaignAndLongLetter(layout: Layout, comments: number): void {
  const attachments = [{ number: 1, title: null, files: ['attachment_1.pdf'], restriction: null }];
  for (const [index, { id, hasAttachment }] of [...commentsOf({ comments })].entries()) {
    if (hasAttachment) continue;
    const received = new Date(Date.UTC(2026, 5, 1 + (index % 61))).toISOString();
    const text = `${FORM_LETTER}\n\nSigner ${index}`;
    const organization = index % 40 === 0 ? `Clinic ${index} Association` : null;
    const record = {
      ...blankRecord(DOCKET, id),
      organization,
      text,
      received,
      attachments: index % 8 ? attachments : [],
    };
    writeFileSync(join(layout.commentFolder(DOCKET, id), COMMENT_FILE), formatCommentFile({ record }));
  }
  const pages = Array.from({ length: PAGES }, (_, page) => `Part ${page}. ${`${SENTENCE} `.repeat(30)}`);
  writeFileSync(join(layout.commentFolder(DOCKET, LONG_LETTER), 'long.pdf'), pdf(pages));
}

const VIEWS = {
  Dockets: '',
  'A docket': `docket/${DOCKET}`,
  'Its gaps': `gaps/${DOCKET}`,
  'Search, a common word': 'search?q=clinics',
  'The same, campaigns folded': 'search?q=clinics&distinct=1',
  'Every comment, newest first': 'search',
  ...Object.fromEntries(
    [...COUNTED_FIELDS, 'state,category', 'submitter,state'].map((field) => [
      `Count by ${field}`,
      `search?count-by=${field}`,
    ]),
  ),
  'Its organizations': organizationsLink(DOCKET).slice(1),
  'Its form letters': groupsLink(DOCKET).slice(1),
  'A campaign of a quarter of them': `campaign/${MEMBER}`,
  'One of its members': `comment/${DOCKET}/${MEMBER}`,
  [`Page 900 of ${PAGES}`]: `comment/${DOCKET}/${LONG_LETTER}?file=long.pdf&page=900&q=clinics`,
};

export async function measureViews(folder: string, comments: number, rounds: number): Promise<string[]> {
  const workspace = await openWorkspace(folder, { environment: NO_SOURCES });
  const page = await workspace.serve({ port: 0 });
  try {
    const peer = await timeInProcess(() => workspace.search({ query: 'clinics' }), rounds);
    const rowOf = (name: string, timing: typeof peer): (string | number)[] => [
      name,
      againstAim(timing, comments),
      Math.round(timing.firstMs),
      Math.round(timing.cpuMs),
      (timing.cpuMs / peer.cpuMs).toFixed(1),
    ];
    const rows = [rowOf("The library's search", peer)];
    for (const [name, path] of Object.entries(VIEWS)) {
      const load = async (): Promise<void> => {
        const response = await fetch(page.url + path);
        const body = await response.text();
        if (!response.ok) throw new Error(`/${path} gave ${response.status}: ${body}`);
      };
      rows.push(rowOf(name, await timeInProcess(load, rounds)));
    }
    return table(['View', 'Median', 'First, ms', 'CPU ms', '× search'], rows);
  } finally {
    await page.close();
  }
}

export function buildForPage(folder: string, comments: number): void {
  generateWorkspace(folder, { comments });
  addCampaignAndLongLetter(new Layout(folder), comments);
  pipeline(folder, 'build');
}

export const benchServe = (comments: number, { keep, rounds = 7 }: BenchOptions = {}): Promise<void> =>
  inScratchFolder(async (root) => {
    const folder = join(root, `served-${comments}`);
    if (!existsSync(join(folder, 'built'))) {
      rmSync(folder, { recursive: true, force: true });
      buildForPage(folder, comments);
      writeFileSync(join(folder, 'built'), '');
    }
    console.log(
      [`The page, at ${comments} comments`, ...(await measureViews(folder, comments, rounds))].join('\n'),
    );
  }, keep);
