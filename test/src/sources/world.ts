// A scratch workspace and fakes of every source. Each source is off until a test turns it on.

import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fastHash } from '../../../cache/hashes.ts';
import { shardOf } from '../../../cache/shard.ts';
import type { PullRequest } from '../../../src/sources/contract/pull-request.ts';
import { pull } from '../../../src/sources/pull.ts';
import { stampOf } from '../../../src/sources/save/staging.ts';
import { SOURCES } from '../../../src/sources/source-list.ts';
import type { SourceConfig } from '../../../src/workspace/config/sources.ts';
import { parseCommentFile } from '../../../src/workspace/formats/comment-file.ts';
import { readDocketFile, unfetchedGaps } from '../../../src/workspace/formats/docket-file.ts';
import { Layout } from '../../../src/workspace/paths/layout.ts';
import { API_KEY, FakeApi } from '../../fakes/api.ts';
import { FakeBucket } from '../../fakes/bucket.ts';
import { FakeDownloads } from '../../fakes/downloads.ts';
import { FakeFederalRegister } from '../../fakes/federal-register.ts';
import { MirrorFolder } from '../../support/mirror.ts';
import { filesUnder } from '../../support/raw-bytes.ts';
import { scratchFolder, writeFile } from '../../support/scratch.ts';

export const DOCKET = 'ABC-2026-0001';

export const idOf = (number: number, docket = DOCKET) => `${docket}-${String(number).padStart(4, '0')}`;

export const numbers = (first: number, count: number) =>
  Array.from({ length: count }, (_, index) => first + index);

export async function errorOf(action: () => unknown): Promise<Error & { code?: string }> {
  try {
    await action();
  } catch (error) {
    return error as Error;
  }
  throw new Error('Nothing was thrown.');
}

export const csvOf = (rows: readonly (readonly string[])[], separator = ',') =>
  rows
    .map(
      (cells) =>
        `${cells.map((cell) => (/[",;\t\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell)).join(separator)}\n`,
    )
    .join('');

const EXPORT_DEFAULTS = {
  'Document ID': '',
  'Docket ID': DOCKET,
  'Tracking Number': '',
  'Document Type': 'Public Submission',
  'Posted Date': '2026-08-03T04:00Z',
  'Is Withdrawn?': 'false',
  Title: `Comment on ${idOf(1)}`,
  'Comment Due Date': '',
  'Comment on Document ID': idOf(1),
  'Received Date': '2026-08-01T04:00Z',
  'Duplicate Comments': '',
  'Organization Name': '',
  Comment: '',
  'Reason Withdrawn': '',
  'Attachment Files': '',
  'Display Properties (Name, Label, Tooltip)': '',
};

export type ExportRow = Partial<typeof EXPORT_DEFAULTS>;

export const exportTable = (rows: readonly ExportRow[]) => [
  Object.keys(EXPORT_DEFAULTS),
  ...rows.map((row) => Object.values({ ...EXPORT_DEFAULTS, ...row })),
];

export class World {
  readonly layout = new Layout(scratchFolder());
  readonly mirror = new MirrorFolder(scratchFolder());
  readonly environment: Record<string, string> = {
    PIPELINE_MIRROR: 'off',
    PIPELINE_API_URL: 'off',
    PIPELINE_DOWNLOADS_URL: 'off',
    PIPELINE_FEDERAL_REGISTER_URL: 'off',
    PIPELINE_OUTAGE_SECONDS: '0',
    REGULATIONS_GOV_API_KEY: '',
  };
  sources = SOURCES;
  config: SourceConfig = { dockets: [], discover: [], sources: {}, withdrawn: 'set-aside' };

  useMirrorFolder(path = this.mirror.path) {
    this.environment.PIPELINE_MIRROR = path;
    return this;
  }

  async useBucket(folder = this.mirror.path) {
    const bucket = await new FakeBucket(folder).start();
    this.environment.PIPELINE_MIRROR = bucket.url;
    return bucket;
  }

  /** The fake starts with the docket and its proposal. */
  async useApi() {
    const api = await new FakeApi().start();
    api.putDocket(DOCKET);
    api.putDocument(DOCKET, idOf(1), { commentEndDate: '2026-09-15T03:59:59Z' });
    Object.assign(this.environment, { PIPELINE_API_URL: api.baseUrl, REGULATIONS_GOV_API_KEY: API_KEY });
    return api;
  }

  async useDownloads() {
    const downloads = await new FakeDownloads().start();
    this.environment.PIPELINE_DOWNLOADS_URL = downloads.url;
    return downloads;
  }

  async useFederalRegister() {
    const register = await new FakeFederalRegister().start();
    this.environment.PIPELINE_FEDERAL_REGISTER_URL = register.url;
    return register;
  }

  write(name: string, content: string | Uint8Array) {
    return writeFile(join(this.layout.root, name), content);
  }

  /** Returns the target that loads the export. */
  writeExport(name: string, rows: readonly ExportRow[]) {
    this.write(name, csvOf(exportTable(rows)));
    return `csv:${name}`;
  }

  async pull(targets: string[] = [DOCKET], options: Partial<PullRequest> = {}) {
    const changes: string[] = [];
    const writes: string[] = [];
    const notices: string[] = [];
    const result = await pull(
      {
        layout: this.layout,
        config: this.config,
        environment: this.environment,
        targets,
        offline: false,
        force: false,
        limit: Infinity,
        signal: new AbortController().signal,
        report: (event) => event.kind === 'notice' && notices.push(event.message),
        noteChange: (_docket, comment, change) =>
          changes.push(`${change} ${comment.replace(`${DOCKET}-`, '')}`),
        noteWrite: (path) => writes.push(path),
        survey: async (docket) => this.#survey(docket),
        ...options,
      },
      this.sources,
    );
    return { ...result, changes: changes.toSorted(), writes, notices };
  }

  /** Stands for a build that has always just recorded what is on disk, which is the hardest case for the audit. */
  #survey(docket: string) {
    const digests = new Map<number, string>();
    for (const id of this.held(docket)) {
      const folder = this.layout.commentFolder(docket, id);
      const stats = readdirSync(folder).map((name) => `${name} ${stampOf(join(folder, name))}`);
      digests.set(shardOf(id), fastHash(`${digests.get(shardOf(id))} ${id} ${stats.join()}`));
    }
    return { digests, covers: () => true };
  }

  path(number: number, name = '') {
    return join(this.layout.commentFolder(DOCKET, idOf(number)), name);
  }

  text(number: number, name: string) {
    return readFileSync(this.path(number, name), 'utf8');
  }

  comment(id: string, docket = DOCKET) {
    const path = join(this.layout.commentFolder(docket, id), 'comment.json');
    return parseCommentFile(readFileSync(path), path, docket, id);
  }

  record(number: number) {
    return this.comment(idOf(number)).record;
  }

  held(docket = DOCKET) {
    const entries = readdirSync(this.layout.docketFolder(docket), { withFileTypes: true });
    return entries.flatMap((entry) => (entry.isDirectory() ? entry.name : [])).toSorted();
  }

  docket(docket = DOCKET) {
    return readDocketFile(this.layout, docket);
  }

  gaps() {
    const docket = this.docket();
    return [...docket.gaps, ...unfetchedGaps(docket)].map(({ id, file, status }) =>
      [status, id.replace(`${DOCKET}-`, ''), file].filter(Boolean).join(' '),
    );
  }

  /** The result differs once any source file has been written again. */
  stamps() {
    return filesUnder(this.layout.comments).map((name) => {
      const { ino, ctimeMs } = statSync(join(this.layout.comments, name));
      return `${name} ${ino} ${ctimeMs}`;
    });
  }
}
