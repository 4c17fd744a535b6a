// The workspaces that the benchmarks of topics and of suggestions use. With `--keep`, they share one first build.

import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Measured, pipeline } from './commands.ts';
import { type PulledWorkspace, pulledWorkspace } from './pulled.ts';
import { CODER, generateTopicMirror, writeCoding, writeNotice, writeOutline } from './topic-docket.ts';

const TAUGHT_EXCERPTS = 5000;

export const LEARNED = 'data/learned.json';
const TEACHING_COMMENTS = 2000;

/** Takes the coding in as a sheet. Throws unless every row was taken. */
export function takeCoding(folder: string, comments: number, excerpts: number): Measured & { rows: number } {
  writeCoding(join(folder, 'coding.csv'), comments, excerpts);
  const measured = pipeline(folder, 'code', '--from', 'coding.csv', '--as', CODER);
  const { rows, skipped } = JSON.parse(measured.stdout) as { rows: number; skipped: unknown[] };
  if (skipped.length > 0) throw new Error(`A row was not taken: ${JSON.stringify(skipped[0])}`);
  return { ...measured, rows };
}

/** Leaves the workspace with an outline, coding and a learned file. */
export function teach(folder: string, comments: number): Measured & { rows: number } {
  writeOutline(folder, { suggests: false });
  const { rows } = takeCoding(folder, comments, TAUGHT_EXCERPTS);
  return { ...pipeline(folder, 'topics', '--learn'), rows };
}

/** Every such workspace has the notice. */
export const topicWorkspace = (
  root: string,
  name: string,
  comments: number,
  prepare?: (folder: string) => void,
): PulledWorkspace =>
  pulledWorkspace(
    root,
    { comments },
    {
      name,
      mirror: 'topics-mirror',
      generate: generateTopicMirror,
      prepare(folder) {
        writeNotice(folder);
        prepare?.(folder);
      },
    },
  );

/** Has the outline and a learned file from its first build on. */
export const outlinedWorkspace = (root: string, comments: number): PulledWorkspace =>
  topicWorkspace(root, 'outlined', comments, (folder) => {
    // Learning needs a build, so the file comes from a small workspace that holds the same first comments.
    const few = Math.min(comments, TEACHING_COMMENTS);
    const teacher = topicWorkspace(root, 'teacher', few).folder;
    teach(teacher, few);
    writeOutline(folder, { suggests: true });
    copyFileSync(join(teacher, LEARNED), join(folder, LEARNED));
  });
