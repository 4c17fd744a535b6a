// Presents the notices and the corpus as trees of the engine's forest.

import { fastHash } from '../../../cache/hashes.ts';
import type { ListedBranch, ListedBranches } from '../../../cache/listed-branches.ts';
import type { Log, Node, Suspect } from '../../../graph/runtime.ts';
import type { BranchRef } from '../../../graph/store.ts';
import { Catalog } from '../../sources/documents/catalog.ts';
import type { Entry, Listing } from '../../sources/documents/entry.ts';
import type { Context } from '../../workspace/context.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import { isDocketTree, noticesTree } from '../../workspace/paths/trees.ts';
import type { SelectedDocket } from '../../workspace/targets/selection.ts';
import { collectionRoot, documentNode } from './document-node.ts';

const listedBranch = (entry: Entry): ListedBranch => ({
  description: entry,
  paths: [
    ...(entry.text && 'xml' in entry.text ? [entry.text.xml] : []),
    ...entry.files.flatMap(({ path }) => path ?? []),
  ],
});

const obstacleTo = (branch: string, { obstacles }: Listing): string | undefined =>
  [...obstacles.keys()].find((obstacle) => `${branch}/`.startsWith(`${obstacle}/`));

export const wholeDockets = (selection: readonly SelectedDocket[]): string[] =>
  selection.filter(({ comments }) => !comments).map(({ id }) => id);

export class Collections {
  readonly catalog: Catalog;
  readonly branches: ListedBranches;
  /** The names of the rules that run on documents. */
  readonly rules: readonly string[];
  readonly #layout: Layout;
  readonly #log: Log;

  constructor(context: Context, log: Log, branches: ListedBranches, rules: readonly string[]) {
    this.rules = rules;
    this.catalog = new Catalog(context, branches.writable);
    this.branches = branches;
    this.#layout = context.layout;
    this.#log = log;
  }

  /** A docket's notices are in scope with the docket. The corpus is in scope only when no target is named. */
  treesFor(selection: readonly SelectedDocket[], isWholeForest: boolean): string[] {
    const dockets = isWholeForest ? undefined : wholeDockets(selection);
    const isInScope = (tree: string): boolean =>
      dockets?.map(noticesTree).includes(tree) ?? !isDocketTree(tree);
    return [...new Set([...this.catalog.trees(dockets), ...this.#log.trees().filter(isInScope)])];
  }

  async suspects(tree: string, rulesKey: string | null): Promise<Suspect[]> {
    const listing = await this.catalog.listing(tree);
    const listed = new Map(Array.from(listing.entries, ([branch, entry]) => [branch, listedBranch(entry)]));
    // An obstacle is reported once, and not for each document that it hides.
    return [
      ...this.branches.suspects(tree, rulesKey, listed).filter(({ branch }) => !obstacleTo(branch, listing)),
      ...Array.from(listing.obstacles.keys(), (branch) => ({ branch, failedBefore: true })),
    ];
  }

  /** Returns a digest for each document that changes when its text may have. Reads no file that is unchanged. */
  async textDigests(tree: string): Promise<Map<string, string>> {
    const digests = new Map<string, string>();
    for (const [branch, entry] of (await this.catalog.listing(tree)).entries) {
      const { files } = await this.branches.scan({ tree, branch }, listedBranch(entry));
      const { text, textEditionReader, document } = entry;
      const readBy = [text && ('xml' in text ? text.reader : text.revision), textEditionReader];
      const bytes = Array.from(files.values(), ({ sha256 }) => sha256);
      if (text || files.size > 0)
        digests.set(branch, fastHash(JSON.stringify([readBy, document.volume, document.startPage, bytes])));
    }
    return digests;
  }

  wasBuilt(ref: BranchRef): boolean {
    return this.#log.record(ref) !== undefined;
  }

  async open(ref: BranchRef): Promise<Node | undefined> {
    const listing = await this.catalog.listing(ref.tree);
    const { entries, obstacles } = listing;
    if (ref.branch === '') return entries.size + obstacles.size > 0 ? collectionRoot(ref) : undefined;
    const obstacle = obstacleTo(ref.branch, listing);
    if (obstacle) throw obstacles.get(obstacle);
    const entry = entries.get(ref.branch);
    if (!entry) return undefined;
    const scanned = await this.branches.scan(ref, listedBranch(entry));
    return documentNode(this.#layout, ref, {
      entry,
      scanned,
      last: this.#log.record(ref),
      onlyRules: this.rules,
    });
  }
}
