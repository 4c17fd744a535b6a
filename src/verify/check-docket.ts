// Checks a docket's sources, outputs and rows from the disk, believing no stat record.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { fastHash } from '../../cache/hashes.ts';
import { findStep, hasOwnValue, type NodeRecord } from '../../graph/records.ts';
import { encodeValue } from '../../graph/values.ts';
import type { Session } from '../engine/session.ts';
import { PipelineError } from '../errors.ts';
import {
  type CommentSources,
  digestOf,
  fingerprintOf,
  hashComment,
  type Manifest,
  readManifest,
} from '../seals/manifest.ts';
import { readSeal, type Seal } from '../seals/seal-file.ts';
import type { StoredRows } from '../stores/read-back.ts';
import { COMMENT_FILE, type Layout, MANIFEST_FILE, SEAL_FILE } from '../workspace/layout.ts';
import { commentFoldersIn, derivedFilesIn } from '../workspace/listing.ts';
import type { SelectedDocket } from '../workspace/selection.ts';
import { compareDigests, type Difference } from './compare.ts';

export interface Problem {
  /** The comment, or the docket for its own files. */
  readonly id: string;
  /** In that folder; or a database, for its rows. Null when it is about the whole comment or docket. */
  readonly file: string | null;
  readonly problem: string;
}

export interface Checking {
  readonly layout: Layout;
  readonly session: Session;
  readonly rows: StoredRows;
}

const NO_FILES: CommentSources = { record: '', files: new Map() };

export const worded = (differences: Iterable<Difference>, ending: string): Problem[] =>
  Array.from(differences, ({ id, file, difference }) => ({ id, file, problem: `${difference} ${ending}` }));

/** `comment.json` counts by its record, since the rest of it says only where and when that was fetched. */
const digestsOf = ({ record, files }: CommentSources): Map<string, string> =>
  new Map(Array.from(files, ([name, sha256]) => [name, name === COMMENT_FILE ? record : sha256]));

function checkAgainstSeal(
  id: string,
  now: CommentSources | undefined,
  sealed: CommentSources | undefined,
): Problem[] {
  const problems = worded(
    compareDigests(id, digestsOf(now ?? NO_FILES), digestsOf(sealed ?? NO_FILES)),
    'since it was sealed',
  );
  if (problems.length > 0 || !now === !sealed) return problems;
  return [{ id, file: null, problem: `${now ? 'added' : 'missing'} since it was sealed` }];
}

/** The log names each attachment by its first rendition, so a change to another shows under that name. */
function checkAgainstLog(
  id: string,
  now: CommentSources | undefined,
  record: NodeRecord | undefined,
): Problem[] {
  if (!record)
    return now ? [{ id, file: null, problem: 'not built, so there is nothing to check it against' }] : [];
  if (!now) return [{ id, file: null, problem: 'missing since it was built' }];
  if (fingerprintOf(id, now) === record.summary.fingerprint) return [];
  const built = record.sources.filter(([name]) => name === 'renditions');
  const builtDigests = new Set(built.flatMap(([, , digests]) => digests.split(',')));
  const preferred = new Map(built.map(([, leaf, digests]) => [leaf, digests.split(',')[0]!]));
  const held = [...now.files].filter(
    ([name, sha256]) => name !== COMMENT_FILE && (preferred.has(name) || !builtDigests.has(sha256)),
  );
  const problems = worded(compareDigests(id, new Map(held), preferred), 'since it was built');
  return problems.length > 0
    ? problems
    : [{ id, file: null, problem: 'its record or a rendition was altered since it was built' }];
}

function checkDerived(
  { layout, session, rows }: Checking,
  docket: string,
  comment: string,
  record: NodeRecord | undefined,
): Problem[] {
  const folder = layout.commentFolder(docket, comment);
  const expected = new Map(record?.steps.flatMap((step) => step.outputs ?? []));
  const paths = new Set([...derivedFilesIn(folder, comment ? 'comment' : 'docket'), ...expected.keys()]);
  const found = new Map<string, string>();
  for (const path of paths)
    if (existsSync(join(folder, path))) found.set(path, fastHash(readFileSync(join(folder, path))));

  for (const [store, value] of Object.entries(rows.of({ tree: docket, branch: comment }))) {
    const step = findStep(record, session.rules.ordered.find((rule) => rule.store === store)!.name);
    if (step && hasOwnValue(step)) expected.set(`${store}.sqlite`, step.digest);
    if (value) found.set(`${store}.sqlite`, fastHash(encodeValue(value)));
  }
  return worded(compareDigests(comment || docket, found, expected), 'since it was built');
}

function sealedManifest(
  layout: Layout,
  id: string,
): { seal?: Seal; manifest?: Manifest; problems: Problem[] } {
  let seal: Seal | undefined;
  try {
    seal = readSeal(layout, id);
    const manifest = seal && readManifest(layout, id);
    if (!seal || (manifest && digestOf(manifest) === seal.digest)) return { seal, manifest, problems: [] };
    const problem = manifest
      ? `does not add up to the digest in ${SEAL_FILE}`
      : 'missing since it was sealed';
    return { seal, manifest, problems: [{ id, file: MANIFEST_FILE, problem }] };
  } catch (error) {
    if (!(error instanceof PipelineError) || error.code !== 'bad-source-file') throw error;
    return {
      seal,
      problems: [{ id, file: seal ? MANIFEST_FILE : SEAL_FILE, problem: error.message.split('\n')[0]! }],
    };
  }
}

export async function checkDocket(
  checking: Checking,
  { id, comments }: SelectedDocket,
  onProgress: (done: number, total: number) => void,
): Promise<Problem[]> {
  const { layout, session, rows } = checking;
  const { manifest, problems } = sealedManifest(layout, id);
  const onDisk = new Set(commentFoldersIn(layout, id));
  const names =
    comments ?? [...new Set([...onDisk, ...(manifest?.keys() ?? []), ...rows.commentsIn(id)])].toSorted();
  const isBuilt = session.log.revision(id) > 0 || names.length === 0;
  if (!isBuilt)
    problems.push({ id, file: null, problem: 'not built, so its outputs and rows cannot be checked' });

  for (const [done, comment] of names.entries()) {
    await setImmediate();
    onProgress(done, names.length);
    const record = session.log.record({ tree: id, branch: comment });
    try {
      const now = onDisk.has(comment) ? await hashComment(layout, id, comment) : undefined;
      if (manifest) problems.push(...checkAgainstSeal(comment, now, manifest.get(comment)));
      else if (isBuilt) problems.push(...checkAgainstLog(comment, now, record));
      if (isBuilt && (now ? record : !record)) problems.push(...checkDerived(checking, id, comment, record));
    } catch (error) {
      if (!(error instanceof Error && 'syscall' in error)) throw error;
      problems.push({ id: comment, file: null, problem: `could not be read: ${error.message}` });
    }
  }
  if (isBuilt && !comments)
    problems.push(...checkDerived(checking, id, '', session.log.record({ tree: id, branch: '' })));
  return problems;
}
