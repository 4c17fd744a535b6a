// Reads and edits topics.yaml, the user's outline. `yaml` is slow to load, so it is loaded only to parse a file.

import { existsSync, mkdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { writeAtomically } from '../../../cache/atomic-write.ts';
import { decodeText, WESTERN_ENCODINGS } from '../../../rules/decode-text.ts';
import { Outline } from '../../../rules/topics/topic.ts';
import { type Layout, TOPICS_FILE } from '../paths/layout.ts';
import type { AddedTopics, NewTopic } from './topics/add-topics.ts';
import { badOutline } from './topics/bad-outline.ts';

export { topicNamed } from './topics/topic-ids.ts';
export type { AddedTopics, NewTopic };

// This is room for thousands of topics with their responses.
const MOST_MEGABYTES = 10;

export interface AddTopicsOptions {
  /** The id of the topic to add them under. By default they go at the end of the file. */
  readonly parent?: string;
  readonly dryRun?: boolean;
}

/** Returns undefined if the workspace has no outline. */
export function outlineBytes(layout: Layout): Buffer | undefined {
  const stat = statSync(layout.topics, { throwIfNoEntry: false });
  if (!stat) return undefined;
  if (!stat.isFile()) throw badOutline('This is not a file.', 'Rename it.');
  if (stat.size > MOST_MEGABYTES * 2 ** 20)
    throw badOutline(`The file is larger than ${MOST_MEGABYTES} MB.`, 'Shorten it.');
  return readFileSync(layout.topics);
}

/** Returns a warning for each file that was probably meant to be the outline. */
export const misnamedOutlines = ({ root }: Layout): string[] =>
  ['topics.yml', `${TOPICS_FILE}.txt`]
    .filter((name) => existsSync(join(root, name)))
    .map((name) => `${name} is not read. To use it as the outline, rename it to ${TOPICS_FILE}.`);

/** YAML does not end a line at a lone carriage return. */
const textOf = (bytes: Buffer | undefined): string =>
  bytes ? decodeText(bytes, WESTERN_ENCODINGS).replaceAll(/\r(?!\n)/g, '\n') : '';

export async function outlineFrom(bytes: Buffer): Promise<Outline> {
  return (await import('./topics/parse-outline.ts')).parseOutline(textOf(bytes)).outline;
}

/** The page asks for the outline at every request, and it seldom changes. */
let latest: { readonly bytes: Buffer; readonly outline: Outline } | undefined;

/** Returns an empty outline if there is no file. Throws if the file has a mistake. */
export async function readOutline(layout: Layout): Promise<Outline> {
  const bytes = outlineBytes(layout);
  if (!bytes) return new Outline([], misnamedOutlines(layout));
  if (!latest?.bytes.equals(bytes)) latest = { bytes, outline: await outlineFrom(bytes) };
  return latest.outline;
}

/** Adds all of the topics or none. It takes turns with other edits, but does not wait for a build. */
export async function addTopics(
  layout: Layout,
  topics: readonly NewTopic[],
  { parent, dryRun = false }: AddTopicsOptions = {},
): Promise<AddedTopics> {
  const { withTopics } = await import('./topics/add-topics.ts');
  const release = dryRun ? undefined : await lockOutline(layout);
  try {
    const bytes = outlineBytes(layout);
    const { text, ...result } = withTopics(textOf(bytes), topics, parent);
    // The file may be a link to an outline that several workspaces share.
    if (!dryRun && topics.length > 0)
      writeAtomically(bytes ? realpathSync(layout.topics) : layout.topics, text, { flush: true });
    return result;
  } finally {
    release?.();
  }
}

async function lockOutline(layout: Layout): Promise<() => void> {
  const { lockForWriting } = await import('../../../cache/writer-lock.ts');
  mkdirSync(layout.data, { recursive: true });
  return lockForWriting({
    path: join(layout.data, '.topics-lock'),
    purpose: 'an edit of the outline',
    signal: new AbortController().signal,
    onWait: () => {},
    onAbandoned: () => {},
  });
}
