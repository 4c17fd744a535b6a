// How long a coder waits on the page in a large, half-coded docket, and how much memory a report takes.

import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../src/ui/cli/output/table.ts';
import { type Measured, pipeline } from './commands.ts';
import { onPage, type PageClient } from './page-client.ts';
import { CODER, DOCKET, topicId, TOPICS } from './topic-docket.ts';
import { outlinedWorkspace, takeCoding } from './topic-workspaces.ts';
import { type BenchOptions, inScratchFolder } from './workspace.ts';

const ROUNDS = 7;
// Each save in a comment takes a longer passage, so that it is a new excerpt.
const CHARACTERS_MORE = 16;

const VIEWS = {
  'The largest topic': `/topic/${topicId(0)}`,
  'A small topic': `/topic/${topicId(TOPICS - 1)}`,
  'The docket': `/docket/${DOCKET}`,
  'The outline': '/topics',
  'The review': '/review',
};

class Stopwatch {
  readonly #times = new Map<string, number[]>();

  async time<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const started = performance.now();
    const result = await work();
    this.#times.set(name, [...(this.#times.get(name) ?? []), performance.now() - started]);
    return result;
  }

  rows(): (string | number)[][] {
    return [...this.#times].map(([name, times]) => {
      const sorted = times.toSorted((a, b) => a - b);
      return [name, ...[sorted[times.length >> 1]!, sorted.at(-1)!, times[0]!].map(Math.round)];
    });
  }
}

function hiddenField(html: string, name: string): string {
  const value = new RegExp(`type="hidden" name="${name}" value="([^"]+)"`).exec(html)?.[1];
  if (!value) throw new Error(`The comment's view has no field "${name}".`);
  return value;
}

/** Every view is opened right after a save, so that nothing which the server remembers can answer for it. */
async function codeOnPage(page: PageClient, stopwatch: Stopwatch, rounds: number): Promise<void> {
  let shown = await stopwatch.time('The first unread, from a cold start', () => page.open('/next'));
  for (let round = 0; round < rounds; round++) {
    const { path: view, html } = shown;
    const [id, text, version] = ['id', 'text', 'version'].map((name) => hiddenField(html, name));
    const comment = { view, docket: DOCKET, id };
    let end = 0;
    const save = async (topic: number): Promise<void> => {
      const passage = { text, start: 0, end: (end += CHARACTERS_MORE) };
      const fields = { ...comment, ...passage, topic: topicId(topic), position: 'oppose' };
      const { undo, message } = await stopwatch.time('Saving an excerpt', () => page.edit('code', fields));
      if (!undo) throw new Error(`No excerpt was saved: ${message}`);
      await stopwatch.time('Showing it in the comment', () => page.open(view));
    };
    for (const [index, [name, path]] of Object.entries(VIEWS).entries()) {
      await save(index === 1 ? TOPICS - 1 : index);
      await stopwatch.time(name, () => page.open(path));
    }
    await save(1);
    shown = await stopwatch.time('Marking as read, and opening the next unread', async () =>
      page.open((await page.edit('read', { ...comment, version })).go!),
    );
  }
}

const rowOf = (name: string, { seconds, peakMegabytes }: Measured): string[] => [
  name,
  `${seconds.toFixed(1)} s`,
  `${Math.round(peakMegabytes)} MB`,
];

async function measure(folder: string, comments: number, rounds: number): Promise<void> {
  const coding = takeCoding(folder, comments, Math.floor(comments / 2));
  const commands = [
    rowOf('code --from', coding),
    rowOf('review --assign', pipeline(folder, 'review', '--assign', `${CODER},colleague`)),
  ];

  const stopwatch = new Stopwatch();
  await onPage(folder, CODER, (page) => codeOnPage(page, stopwatch, rounds));
  console.log(`\n${comments} comments, ${TOPICS} topics and ${coding.rows} excerpts:`);
  console.log(table(['On the page', 'Median ms', 'Slowest', 'First'], stopwatch.rows()).join('\n'));

  for (const format of ['docx', 'html']) {
    const out = join(folder, `report.${format}`);
    rmSync(out, { force: true });
    const measured = pipeline(folder, 'export', format, '--out', out);
    commands.push(rowOf(`export ${format}, of ${(statSync(out).size / 2 ** 20).toFixed(1)} MB`, measured));
  }
  console.log(table(['Command', 'Time', 'Peak memory'], commands).join('\n'));
}

export const benchTopics = (comments: number, { keep, rounds = ROUNDS }: BenchOptions): Promise<void> =>
  inScratchFolder((root) => measure(outlinedWorkspace(root, comments).folder, comments, rounds), keep);
