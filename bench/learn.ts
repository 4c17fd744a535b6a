// Teaches the 1st, 3rd, 5th… rows of each coded CSV through the commands, and scores the suggestions on the rest.
// The folder's `coded/` has CSVs with the columns `topic` and `text`. Unrelated dockets come from its `mirror/`.

import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { stringify } from 'csv-stringify/sync';
import { f1Of, type Tally } from '../rules/learn/train.ts';
import { pipeline } from './commands.ts';

const DOCKET = 'BLM-2026-0001';
const TIMED_EXCERPTS = 5000;

interface Comment {
  readonly id: string;
  readonly text: string;
}

interface Row extends Comment {
  readonly topic: string;
}

const idOf = (number: number): string => `${DOCKET}-${String(number + 1).padStart(4, '0')}`;
const rowsIn = (path: string): Record<string, string>[] =>
  parse(readFileSync(path), { columns: true, bom: true });

const docketOf = (id: string): string => id.replace(/-\d+$/, '');

const filesIn = (folder: string, pattern: RegExp): string[] =>
  (existsSync(folder) ? readdirSync(folder, { recursive: true, encoding: 'utf8' }) : [])
    .filter((name) => pattern.test(name))
    .toSorted()
    .map((name) => join(folder, name));

/** Only the typed text is taken, since reading the attachments would take most of the time. */
const typedCommentsIn = (mirror: string): Comment[] =>
  filesIn(mirror, /comments.[\w-]+\.json$/).flatMap((path) => {
    const { data } = JSON.parse(readFileSync(path, 'utf8')) as {
      data?: { id: string; attributes: { comment?: string } };
    };
    return data?.attributes.comment ? [{ id: data.id, text: data.attributes.comment }] : [];
  });

const codedRowsIn = (path: string): Row[] =>
  rowsIn(path).map(({ topic, text }, at) => ({
    id: idOf(at),
    topic: topic!.toLowerCase().replaceAll(/\W+/g, '-'),
    text: text!,
  }));

/** Makes a workspace in which each row is a comment, codes `taught`, and returns how long learning took. */
function teach(
  root: string,
  rows: readonly Row[],
  taught: readonly Row[],
  unrelated: readonly Comment[],
): number {
  const comments = [...rows, ...unrelated].map(({ id, text }) => ({
    'Document ID': id,
    'Docket ID': docketOf(id),
    Comment: text,
  }));
  writeFileSync(join(root, 'comments.csv'), stringify(comments, { header: true }));
  writeFileSync(join(root, 'coding.csv'), stringify([...taught], { header: true, columns: ['id', 'topic'] }));
  const topics = [...new Set(rows.map(({ topic }) => topic))].map((id) => ({ id, title: id }));
  writeFileSync(join(root, 'topics.yaml'), JSON.stringify({ topics }));
  pipeline(root, 'build', 'csv:comments.csv');
  pipeline(root, 'code', '--from', 'coding.csv', '--as', 'coder');
  return pipeline(root, 'topics', '--learn').seconds;
}

function topicsById(rows: readonly { id?: string; topic?: string }[]): Map<string, Set<string>> {
  const topics = new Map<string, Set<string>>();
  for (const { id, topic } of rows) topics.set(id!, (topics.get(id!) ?? new Set<string>()).add(topic!));
  return topics;
}

function printF1(
  label: string,
  tested: readonly Row[],
  given: ReadonlyMap<string, ReadonlySet<string>>,
): void {
  const tally: Tally = { right: 0, wrong: 0, missed: 0 };
  for (const { id, topic } of tested) {
    const topics = given.get(id) ?? new Set();
    tally[topics.has(topic) ? 'right' : 'missed'] += 1;
    tally.wrong += topics.size - Number(topics.has(topic));
  }
  console.log(`  micro F1 ${f1Of(tally).toFixed(3)}, ${label}`, tally);
}

function score(root: string, rows: readonly Row[], unrelated: readonly Comment[]): void {
  const [taught, tested] = [rows.filter((_, at) => at % 2 === 0), rows.filter((_, at) => at % 2 === 1)];
  const seconds = teach(root, rows, taught, unrelated);
  pipeline(root, 'build', '--offline');
  pipeline(root, 'export', 'csv', '--by', 'excerpt', '--out', 'excerpts.csv');
  const exported = rowsIn(join(root, 'excerpts.csv'));
  const suggested = topicsById(exported.filter(({ by }) => by === 'learned'));
  printF1('from the exported suggestions alone', tested, suggested);
  // A copy of a taught row holds that row's excerpt, which hides the suggestion.
  printF1('from all exported rows', tested, topicsById(exported));

  const kilobytes = Math.round(statSync(join(root, 'data/learned.json')).size / 1000);
  console.log(`  learned in ${seconds.toFixed(1)} s, ${kilobytes} kB`);
  for (const docket of new Set(unrelated.map(({ id }) => docketOf(id)))) {
    const held = unrelated.filter(({ id }) => docketOf(id) === docket);
    console.log(
      `  ${docket}: ${held.filter(({ id }) => suggested.has(id)).length} of ${held.length} got a suggestion`,
    );
  }
}

async function inWorkspace(work: (root: string) => Promise<void> | void): Promise<void> {
  const root = mkdtempSync(join(tmpdir(), 'pipeline-learn-'));
  try {
    await work(root);
  } finally {
    rmSync(root, { recursive: true, force: true });
  }
}

export async function benchLearn(folder: string): Promise<void> {
  const files = filesIn(join(folder, 'coded'), /\.csv$/);
  if (files.length === 0)
    return console.log(`learn found no CSV in ${join(folder, 'coded')}, so it was left out.`);
  for (const path of files) {
    console.log(path);
    await inWorkspace((root) => score(root, codedRowsIn(path), typedCommentsIn(join(folder, 'mirror'))));
  }
  const all = files
    .flatMap(codedRowsIn)
    .slice(0, TIMED_EXCERPTS)
    .map((row, at) => ({ ...row, id: idOf(at) }));
  await inWorkspace((root) =>
    console.log(`Learning from ${all.length} excerpts: ${teach(root, all, all, []).toFixed(1)} s`),
  );
}
