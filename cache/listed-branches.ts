// The stat cache for branches that are not folders. A list names each branch, and its files may be anywhere.

import { basename, dirname } from 'node:path';
import type { SourceFile } from '../graph/rule.ts';
import type { BuildState, Suspect } from '../graph/runtime.ts';
import type { BranchRef } from '../graph/store.ts';
import type { CacheDatabase } from './database.ts';
import { fastHash } from './hashes.ts';
import type { ShardTable } from './shard-table.ts';
import { unsettled, watching } from './shard.ts';
import { recordOf, statIfPresent, type StatRecord, UNTRUSTED } from './stat-record.ts';
import { type KnownFile, TrackedFolder } from './tracked-folder.ts';

export interface ListedBranch {
  /** Plain data that changes whenever anything about the branch changes, other than the bytes of its files. */
  readonly description: unknown;
  readonly paths: readonly string[];
}

export interface ScannedBranch {
  /** The branch's files, by path. A file that does not exist is left out. */
  readonly files: ReadonlyMap<string, SourceFile>;
  remember(buildState: BuildState, rulesKey: string): void;
}

const signatureOf = (branch: ListedBranch, statOf: (path: string) => StatRecord | undefined): string =>
  fastHash(JSON.stringify([branch, branch.paths.map(statOf)]));

function signatureNow(branch: ListedBranch): string | undefined {
  try {
    return signatureOf(branch, (path) => {
      const stats = statIfPresent(path);
      return stats?.isFile() ? recordOf(stats) : undefined;
    });
  } catch {
    // Opening the branch will meet the same error, and report it.
    return undefined;
  }
}

export class ListedBranches {
  readonly #database: CacheDatabase;
  readonly #shards: ShardTable;

  constructor(database: CacheDatabase, shards: ShardTable) {
    this.#database = database;
    this.#shards = shards;
  }

  get writable(): boolean {
    return this.#database.writable;
  }

  suspects(tree: string, rulesKey: string | null, listed: ReadonlyMap<string, ListedBranch>): Suspect[] {
    const unseen = new Set(listed.keys());
    const suspects: Suspect[] = [];
    for (const number of this.#shards.numbers(tree)) {
      const shard = this.#shards.read(tree, number);
      const rulesAreSame = rulesKey !== null && rulesKey === shard.rulesKey;
      for (const [branch, buildState, signature] of shard.entries) {
        const mayBeCurrent = unseen.delete(branch) && rulesAreSame && buildState === 'settled';
        if (!mayBeCurrent || signatureNow(listed.get(branch)!) !== signature)
          suspects.push({ branch, failedBefore: buildState === 'failed' });
      }
    }
    return suspects.concat([...unseen].map((branch) => ({ branch, failedBefore: false })));
  }

  /** Hashes only the files whose stats have changed. Writes nothing in their folders. */
  async scan(ref: BranchRef, branch: ListedBranch): Promise<ScannedBranch> {
    const sql = 'SELECT files FROM folders WHERE tree = ? AND branch = ?';
    const knownText = this.#database.get<{ files: string }>(sql, ref.tree, ref.branch)?.files ?? '[]';
    const before = new Map(
      this.#database.parse<KnownFile[]>(knownText).map(([path, ...rest]) => [path, rest]),
    );
    const files = new Map<string, SourceFile>();
    const stats = new Map<string, StatRecord>();
    const known: KnownFile[] = [];
    for (const path of branch.paths) {
      const [name, last] = [basename(path), before.get(path)];
      const folder = await TrackedFolder.scan(dirname(path), {
        names: [name],
        known: last ? [[name, ...last]] : [],
        roleOf: () => 'source',
        removesTemporaryFiles: false,
      });
      for (const file of folder.sources.values()) files.set(path, file);
      for (const [, digest, ...stat] of folder.knownFiles()) {
        stats.set(path, stat);
        known.push([path, digest, ...stat]);
      }
    }
    const remember: ScannedBranch['remember'] = (buildState, rulesKey) => {
      const text = JSON.stringify(known);
      if (text !== knownText)
        this.#database.run('INSERT OR REPLACE INTO folders VALUES (?, ?, ?)', ref.tree, ref.branch, text);
      if (buildState !== 'settled') return this.#shards.set(ref, unsettled(buildState));
      if (stats.size < files.size) return this.#shards.set(ref, unsettled('unsettled'));
      const signature = signatureOf(branch, (path) => stats.get(path));
      this.#shards.set(ref, watching('settled', [[signature, UNTRUSTED]]), rulesKey);
    };
    return { files, remember };
  }
}
