// Presents dockets, comments and attachments to the engine as its roots, branches and leaves.
// The notices and the corpus are further trees of the same forest.

import type { StatCache } from '../../../cache/stat-cache.ts';
import type { TrackedFolder } from '../../../cache/tracked-folder.ts';
import type { Level } from '../../../graph/rule.ts';
import type {
  Forest,
  Node,
  OutputFolder,
  BuildState,
  SourceInputs,
  Suspect,
} from '../../../graph/runtime.ts';
import type { BranchRef } from '../../../graph/store.ts';
import { attachmentsOf } from '../../workspace/formats/attachments.ts';
import { readCommentFile } from '../../workspace/formats/comment-file.ts';
import { summarizeComment } from '../../workspace/formats/counts.ts';
import { readDocketFile } from '../../workspace/formats/docket-file.ts';
import { commentFingerprint, recordDigest } from '../../workspace/formats/fingerprint.ts';
import { readSeal, sealToken } from '../../workspace/formats/seal-file.ts';
import { isDerived, roleInCommentFolder } from '../../workspace/paths/file-roles.ts';
import { COMMENT_FILE, DOCKET_FILE, type Layout, OUT_FOLDER } from '../../workspace/paths/layout.ts';
import { isDocketTree } from '../../workspace/paths/trees.ts';
import type { Collections } from './collections.ts';
import { dataSource, leafOf } from './source-inputs.ts';
import type { TopicInputs } from './topic-inputs.ts';

export const SOURCE_LEVELS: ReadonlyMap<string, Level> = new Map([
  ['docket', 'root'],
  ['ruleNumbers', 'root'],
  ['topicList', 'root'],
  ['topicCues', 'root'],
  ['noticeText', 'root'],
  ['learnedFile', 'root'],
  ['record', 'branch'],
  ['attachment', 'leaf'],
  ['file', 'leaf'],
  ['renditions', 'leaf'],
]);

const ignoredFilesIn = (folder: TrackedFolder): string[] => [
  ...folder.subfolders.map((name) => `${name}/`),
  ...[...folder.outputs.keys()].filter(
    (path) =>
      !folder.sources.has(path.slice(0, -'.md'.length)) && !isDerived(path, () => folder.readText(path)),
  ),
];

export class WorkspaceForest implements Forest {
  readonly #layout: Layout;
  readonly #stats: StatCache;
  readonly #collections: Collections;
  readonly #topics: Pick<TopicInputs, 'of'>;

  constructor(layout: Layout, stats: StatCache, collections: Collections, topics: Pick<TopicInputs, 'of'>) {
    this.#topics = topics;
    this.#collections = collections;
    this.#layout = layout;
    this.#stats = stats;
  }

  sealOf(tree: string): string | undefined {
    const seal = isDocketTree(tree) ? readSeal(this.#layout, tree) : undefined;
    return seal && sealToken(seal);
  }

  outsideInputs(tree: string): Promise<SourceInputs> {
    return this.#topics.of(tree);
  }

  open(ref: BranchRef): Promise<Node | undefined> {
    if (!isDocketTree(ref.tree)) return this.#collections.open(ref);
    return ref.branch === '' ? this.#openDocket(ref) : this.#openComment(ref);
  }

  async #openDocket(ref: BranchRef): Promise<Node | undefined> {
    const folder = await this.#stats.scan(ref, { roleOf: roleInCommentFolder, names: [OUT_FOLDER] });
    if (!folder) return undefined;
    const { record } = readDocketFile(this.#layout, ref.tree);
    return {
      ref,
      sources: new Map([
        ['docket', dataSource(record, DOCKET_FILE)],
        ['ruleNumbers', dataSource(record.ruleNumbers, "the docket's list of rule numbers")],
      ]),
      outside: await this.outsideInputs(ref.tree),
      leaves: [],
      retired: false,
      folder: this.#outputFolder(ref, folder),
      summarize: () => ({ tally: {}, notes: [] }),
    };
  }

  async #openComment(ref: BranchRef): Promise<Node | undefined> {
    const folder = await this.#stats.scan(ref, { roleOf: roleInCommentFolder });
    if (!folder) return undefined;
    const { record: written, provenance } = readCommentFile(this.#layout, ref.tree, ref.branch);
    // A record that was marked by hand still has its text, which no rule may see.
    const record = written.withdrawn ? { ...written, text: '', attachments: [] } : written;
    const held = new Map(Array.from(folder.sources, ([name, { sha256 }]) => [name, sha256]));
    held.delete(COMMENT_FILE);
    const attachments = record.withdrawn ? [] : attachmentsOf(record, held);
    return {
      ref,
      sources: new Map([['record', dataSource(record, COMMENT_FILE)]]),
      leaves: attachments.map((attachment) => leafOf(attachment, (name) => folder.sources.get(name)!)),
      retired: record.withdrawn,
      succeedsRetired: provenance?.earlierPosted !== undefined,
      folder: this.#outputFolder(ref, folder),
      summarize: (briefOf) => ({
        ...summarizeComment(record, attachments, ignoredFilesIn(folder), briefOf),
        fingerprint: commentFingerprint(ref.branch, recordDigest(written), held),
      }),
    };
  }

  #outputFolder(ref: BranchRef, folder: TrackedFolder): OutputFolder {
    return {
      outputs: folder.outputs,
      readText: (path) => folder.readText(path),
      write: (path, content) => folder.write(path, content),
      remove: (path) => folder.remove(path),
      isLeftover: (path) => isDerived(path, () => folder.readText(path)),
      remember: (buildState, rulesKey) => this.#stats.remember(ref, folder, buildState, rulesKey),
    };
  }

  suspects(tree: string, rulesKey: string | null, skipped?: readonly string[]): Promise<readonly Suspect[]> {
    return isDocketTree(tree)
      ? this.#stats.suspects(tree, rulesKey, skipped)
      : this.#collections.suspects(tree, rulesKey);
  }

  suspect(ref: BranchRef, buildState: BuildState): void {
    // Each listing reports its obstacles again. A remembered obstacle would later look like a deleted document.
    if (buildState === 'failed' && !isDocketTree(ref.tree) && !this.#collections.wasBuilt(ref)) return;
    this.#stats.suspect(ref, buildState);
  }

  suspectAll(): void {
    this.#stats.suspectAll();
  }

  forget(ref: BranchRef): void {
    this.#stats.forget(ref);
  }
}
