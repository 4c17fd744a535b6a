// How long a coder waits on the page in a large, half-coded docket, and how much memory a report takes.

import { rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { table } from '../src/ui/cli/output/table.ts';
import type { Saved } from '../src/ui/web/browser/saving/saved.ts';
import { type Measured, pipeline } from './commands.ts';
import { onPage, type PageClient, type View } from './page-client.ts';
import { CODER, DOCKET, ownLetterId, POINTER, topicId, TOPICS } from './topic-docket.ts';
import { outlinedWorkspace, takeCoding } from './topic-workspaces.ts';
import { ATTACHMENT, type BenchOptions, inScratchFolder } from './workspace.ts';

const ROUNDS = 7;
// Each save in a comment takes a longer passage, so that it is a new excerpt.
const CHARACTERS_MORE = 16;

/** Each view, with the topic under which an excerpt is saved just before it is opened. */
const VIEWS = [
  ['The largest topic', `/topic/${topicId(0)}`, 0],
  ['A small topic', `/topic/${topicId(TOPICS - 1)}`, TOPICS - 1],
  ['The docket', `/docket/${DOCKET}`, 2],
  ['The outline', '/topics', 3],
  ['The review', '/review', 4],
] as const;

class Stopwatch {
  readonly #times = new Map<string, number[]>();

  /** Records work that began at `startedMs` and has just ended. */
  add(name: string, startedMs: number): void {
    this.#times.set(name, [...(this.#times.get(name) ?? []), performance.now() - startedMs]);
  }

  async time<Result>(name: string, work: () => Promise<Result>): Promise<Result> {
    const started = performance.now();
    const result = await work();
    this.add(name, started);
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

/** Saves the start of a comment as an excerpt. A form letter's passage is timed apart, since its holders must be found. */
async function save(
  page: PageClient,
  stopwatch: Stopwatch,
  { path, html }: View,
  topic: number,
  length: number,
): Promise<Saved> {
  const [id, text] = ['id', 'text'].map((name) => hiddenField(html, name));
  // An excerpt cannot run from the typed comment into its attachment.
  const start = html.includes(ATTACHMENT) ? POINTER.length + 1 : 0;
  const fields = {
    view: path,
    docket: DOCKET,
    id,
    text,
    start,
    end: start + length,
    topic: topicId(topic),
    position: 'oppose',
    // An earlier run that was stopped may have saved the same passage.
    note: new Date().toISOString(),
  };
  const started = performance.now();
  const saved = await page.edit('code', fields);
  const isShared = /in [\d,]+ comments/.test(saved.message);
  stopwatch.add(`Saving an excerpt of ${isShared ? 'the form letter' : 'one comment'}`, started);
  if (!saved.undo) throw new Error(`No excerpt was saved: ${saved.message}`);
  return saved;
}

/** Every view is opened right after a save, so that nothing which the server remembers can answer for it. */
async function codeOnPage(
  page: PageClient,
  stopwatch: Stopwatch,
  ownLetter: string,
  rounds: number,
): Promise<void> {
  let shown = await stopwatch.time('The first unread, from a cold start', () => page.open('/next'));
  const own = await page.open(`/comment/${DOCKET}/${ownLetter}`);
  for (let round = 0; round < rounds; round++) {
    const { path: view, html } = shown;
    const { undo } = await save(page, stopwatch, own, 0, CHARACTERS_MORE);
    await page.edit('undo', { view: own.path, edit: undo });

    let end = 0;
    for (const [name, path, topic] of VIEWS) {
      await save(page, stopwatch, shown, topic, (end += CHARACTERS_MORE));
      await stopwatch.time('Showing it in the comment', () => page.open(view));
      await stopwatch.time(name, () => page.open(path));
    }
    await save(page, stopwatch, shown, 1, end + CHARACTERS_MORE);
    const reading = {
      view,
      docket: DOCKET,
      id: hiddenField(html, 'id'),
      version: hiddenField(html, 'version'),
    };
    shown = await stopwatch.time('Marking as read, and opening the next unread', async () =>
      page.open((await page.edit('read', reading)).go!),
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
  await onPage(folder, CODER, (page) => codeOnPage(page, stopwatch, ownLetterId(comments), rounds));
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
