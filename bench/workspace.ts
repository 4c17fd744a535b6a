// Generates workspaces of invented comments, each with a name of its own, and three in four with an attachment.

import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { blankRecord } from '../rules/record.ts';
import { formatCommentFile } from '../src/workspace/formats/comment-file.ts';
import { COMMENT_FILE, Layout } from '../src/workspace/paths/layout.ts';

/** No benchmark may reach a default URL. */
export const NO_SOURCES = {
  PIPELINE_MIRROR: 'off',
  PIPELINE_API_URL: 'off',
  PIPELINE_DOWNLOADS_URL: 'off',
  PIPELINE_FEDERAL_REGISTER_URL: 'off',
};

export const ATTACHMENT = 'attachment_1.txt';

const WORDS =
  'the rule would raise lower fees for rural urban clinics patients and we ask agency to delay it'.split(' ');

export interface GeneratedComment {
  readonly docket: string;
  readonly id: string;
  readonly hasAttachment: boolean;
}

export interface WorkspaceShape {
  readonly comments: number;
  /** Of equal size. Default 1. */
  readonly dockets?: number;
}

export const docketId = (index: number): string => `BENCH-2026-${String(index + 1).padStart(4, '0')}`;

export function* commentsOf({ comments, dockets = 1 }: WorkspaceShape): Generator<GeneratedComment> {
  const perDocket = Math.ceil(comments / dockets);
  for (let index = 0; index < comments; index++) {
    const docket = docketId(Math.floor(index / perDocket));
    const id = `${docket}-${String((index % perDocket) + 2).padStart(4, '0')}`;
    yield { docket, id, hasAttachment: index % 4 !== 0 };
  }
}

export function generateWorkspace(folder: string, shape: WorkspaceShape): void {
  const layout = new Layout(folder);
  let seed = 1;
  const prose = (words: number): string =>
    Array.from({ length: words }, () => WORDS[(seed = (seed * 48_271) % 2_147_483_647) % WORDS.length]).join(
      ' ',
    );

  for (const { docket, id, hasAttachment } of commentsOf(shape)) {
    const path = layout.commentFolder(docket, id);
    const record = {
      ...blankRecord(docket, id),
      title: `Comment on ${docket}-0001`,
      firstName: 'Writer',
      lastName: id,
      text: prose(40),
      posted: '2026-08-03T04:00:00Z',
      received: '2026-08-01T12:00:00Z',
      attachments: hasAttachment
        ? [{ number: 1, title: 'Letter', files: [ATTACHMENT], restriction: null }]
        : [],
    };
    mkdirSync(path, { recursive: true });
    writeFileSync(join(path, COMMENT_FILE), formatCommentFile({ record }));
    if (hasAttachment) writeFileSync(join(path, ATTACHMENT), `Letter ${id}\n\n${prose(150)}\n`);
  }
}

export interface BenchOptions {
  /** A folder in which to leave workspaces, and to find those of an earlier run. */
  readonly keep?: string;
  /** How many times to run each case. */
  readonly rounds?: number;
}

/** With `keep`, the work is done in that folder, and nothing is deleted. */
export async function inScratchFolder(work: (folder: string) => Promise<void>, keep?: string): Promise<void> {
  if (keep) {
    mkdirSync(keep, { recursive: true });
    return work(resolve(keep));
  }
  const folder = mkdtempSync(join(tmpdir(), 'pipeline-bench-'));
  try {
    await work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
