// The stat cache: finds the branches whose folders may have changed, and remembers the digests of their files.

import { statSync } from 'node:fs';
import { join } from 'node:path';
import { type BuildState, onlyWaitsFor, type Suspect } from '../graph/runtime.ts';
import type { BranchRef } from '../graph/store.ts';
import { CheckPool, type PoolOptions } from './check-pool.ts';
import type { ShardReport } from './check-shard.ts';
import type { CacheDatabase } from './database.ts';
import { NameSet } from './name-set.ts';
import type { ShardTable } from './shard-table.ts';
import { shardOf, unsettled, watching } from './shard.ts';
import { recordOf, statIfPresent } from './stat-record.ts';
import { type KnownFile, type ScanOptions, TrackedFolder } from './tracked-folder.ts';
import { listTree } from './tree-listing.ts';

// With fewer folders than this, listing them in the next build costs less than checking them again in this build.
const FOLDERS_WORTH_CONFIRMING = 1000;

// A pull can wait on its sources for hours. After this long the disk is scanned again, so that the build has the edits
// that were made meanwhile.
const LONGEST_SURVEY_AGE_MS = 60_000;

export interface StatCacheOptions extends Omit<PoolOptions, 'databasePath'> {
  /** The folder that holds a folder for each tree, which in turn holds a folder for each branch. */
  readonly forestFolder: string;
  /** Returns true for a name in a tree's folder that is neither a branch nor a loose file to report. */
  readonly isIgnoredInTree: (name: string) => boolean;
}

/** What a scan of one tree found. */
export interface TreeSurvey {
  /** A digest for each shard in which no file has changed. While it is the same, the covered branches have the same files. */
  readonly digests: ReadonlyMap<number, string>;
  /** Returns false for a branch that no build has seen yet. Its shard's digest says nothing about its files. */
  covers(branch: string): boolean;
}

type Report = Omit<ShardReport, 'refreshed'>;

export class StatCache {
  /** The files that are in each tree's folder but in no branch, as of the last call of `suspects` for the tree. */
  readonly looseFiles = new Map<string, readonly string[]>();
  readonly #database: CacheDatabase;
  readonly #shards: ShardTable;
  readonly #options: StatCacheOptions;
  readonly #pool: CheckPool;
  readonly #builtNow = new Map<string, { count: number; shards: Set<number> }>();
  /** What `survey` found in each tree's shards. A report is dropped once it is used, or a branch in it is touched. */
  readonly #surveyed = new Map<string, Map<number, Report>>();
  #lastSurveyMs = 0;

  constructor(database: CacheDatabase, shards: ShardTable, options: StatCacheOptions) {
    this.#database = database;
    this.#shards = shards;
    this.#options = options;
    this.#pool = new CheckPool(shards, { ...options, databasePath: database.sqlite.name });
  }

  /** Compares a tree with the disk ahead of `suspects`, which then need not look again. */
  async survey(tree: string): Promise<TreeSurvey> {
    const reports = await this.#check(tree, this.#shards.numbers(tree));
    this.#surveyed.set(tree, reports);
    this.#lastSurveyMs = Date.now();
    const digests = new Map(
      [...reports.values()].flatMap(({ number, digest }) => (digest ? [[number, digest]] : [])),
    );
    const branchesByShard = new Map<number, NameSet>();
    const covers = (branch: string): boolean => {
      const number = shardOf(branch);
      if (!branchesByShard.has(number))
        branchesByShard.set(
          number,
          new NameSet(this.#shards.read(tree, number).entries.map(([name]) => name)),
        );
      return branchesByShard.get(number)!.has(branch);
    };
    return { digests, covers };
  }

  /** Says that a branch's files may have changed since `survey`. */
  touch({ tree, branch }: BranchRef): void {
    this.#surveyed.get(tree)?.delete(shardOf(branch));
  }

  /** Also returns the checksum of the known branches' names, if every shard was checked. */
  async #knownSuspects(
    tree: string,
    rulesKey: string | null,
    skipped: readonly string[],
  ): Promise<{ known: Suspect[]; knownNames: number | undefined }> {
    if (Date.now() - this.#lastSurveyMs > LONGEST_SURVEY_AGE_MS) this.#surveyed.clear();
    const keys = this.#shards.rulesKeys(tree);
    const surveyed = this.#surveyed.get(tree) ?? new Map<number, Report>();
    this.#surveyed.delete(tree);
    // Under other rules every branch is a suspect, so there is nothing to stat.
    const hasSameRules = (number: number): boolean => rulesKey !== null && keys.get(number) === rulesKey;
    const unsurveyed = [...keys.keys()].filter((number) => hasSameRules(number) && !surveyed.has(number));
    const checked = await this.#check(tree, unsurveyed);
    let names = 0;
    const known = [...keys.keys()].flatMap((number) => {
      const report = hasSameRules(number) ? (checked.get(number) ?? surveyed.get(number)) : undefined;
      names = (names + (report?.names ?? 0)) | 0;
      const branches =
        report?.notable.filter(([, state, isUnchanged]) => !isUnchanged || !onlyWaitsFor(state, skipped)) ??
        this.#shards.read(tree, number).entries;
      return branches.map(([branch, buildState]) => ({ branch, failedBefore: buildState === 'failed' }));
    });
    return { known, knownNames: [...keys.keys()].every(hasSameRules) ? names : undefined };
  }

  async suspects(tree: string, rulesKey: string | null, skipped: readonly string[] = []): Promise<Suspect[]> {
    const { known, knownNames } = await this.#knownSuspects(tree, rulesKey, skipped);
    const tables = { database: this.#database, shards: this.#shards };
    const listing = listTree(tables, tree, join(this.#options.forestFolder, tree), {
      isIgnored: this.#options.isIgnoredInTree,
      knownNames,
    });
    this.looseFiles.set(tree, listing.looseFiles);
    // A survey takes a branch for unchanged even if its folder was removed afterwards.
    const gone = new Set(listing.goneBranches);
    for (const { branch } of known) gone.delete(branch);
    const others = [...gone, ...listing.newBranches];
    if (this.#database.writable) {
      for (const branch of listing.newBranches) this.suspect({ tree, branch }, 'unsettled');
      this.#shards.saveEdits();
      listing.save();
      this.#database.commit();
    }
    return known.concat(others.map((branch) => ({ branch, failedBefore: false })));
  }

  async #check(tree: string, shards: readonly number[]): Promise<Map<number, Report>> {
    const found = new Map<number, Report>();
    this.#database.commit();
    const folder = join(this.#options.forestFolder, tree);
    await this.#pool.check({ tree, folder, shards }, ({ refreshed, ...report }) => {
      found.set(report.number, report);
      if (refreshed && this.#database.writable) this.#shards.refresh(tree, report.number, refreshed);
    });
    return found;
  }

  #knownFilesText({ tree, branch }: BranchRef): string {
    const sql = 'SELECT files FROM folders WHERE tree = ? AND branch = ?';
    return this.#database.get<{ files: string }>(sql, tree, branch)?.files ?? '[]';
  }

  #saveKnownFiles(ref: BranchRef, files: readonly KnownFile[]): void {
    const text = JSON.stringify(files);
    if (text === this.#knownFilesText(ref)) return;
    this.#database.run('INSERT OR REPLACE INTO folders VALUES (?, ?, ?)', ref.tree, ref.branch, text);
  }

  /** Returns the digests of the node's files as of the last scan, even if the files have changed since. */
  digestsOf(ref: BranchRef): Map<string, string> {
    return new Map(
      this.#database.parse<KnownFile[]>(this.#knownFilesText(ref)).map(([path, digest]) => [path, digest]),
    );
  }

  /** Returns undefined if the folder no longer exists. */
  async scan(
    ref: BranchRef,
    options: Pick<ScanOptions, 'roleOf' | 'names'>,
  ): Promise<TrackedFolder | undefined> {
    const path = join(this.#options.forestFolder, ref.tree, ref.branch);
    if (!statIfPresent(path)?.isDirectory()) return undefined;
    const known = this.#database.parse<KnownFile[]>(this.#knownFilesText(ref));
    return TrackedFolder.scan(path, { ...options, known, removesTemporaryFiles: this.#database.writable });
  }

  /** Records the digest of a source file that this process has just written, so that the file is not hashed again. */
  noteWrite(ref: BranchRef, name: string, sha256: string): void {
    this.touch(ref);
    const stat = recordOf(statSync(join(this.#options.forestFolder, ref.tree, ref.branch, name)));
    const others = this.#database
      .parse<KnownFile[]>(this.#knownFilesText(ref))
      .filter(([path]) => path !== name);
    this.#saveKnownFiles(ref, [...others, [name, sha256, ...stat]]);
    this.#database.commitSoon();
  }

  remember(ref: BranchRef, folder: TrackedFolder, buildState: BuildState, rulesKey: string): void {
    this.#saveKnownFiles(ref, folder.knownFiles());
    if (ref.branch === '') return;
    this.touch(ref);
    this.#shards.set(ref, watching(buildState, folder.watched()), rulesKey);
    const soFar = this.#builtNow.get(ref.tree) ?? { count: 0, shards: new Set<number>() };
    this.#builtNow.set(ref.tree, {
      count: soFar.count + 1,
      shards: soFar.shards.add(shardOf(ref.branch)),
    });
  }

  suspect(ref: BranchRef, buildState: BuildState): void {
    this.touch(ref);
    this.#shards.set(ref, unsettled(buildState));
  }

  suspectAll(): void {
    this.#shards.unsettleAll();
  }

  forget(ref: BranchRef): void {
    this.touch(ref);
    this.#database.run('DELETE FROM folders WHERE tree = ? AND branch = ?', ref.tree, ref.branch);
    // The branch's folder may have been created again by now, and only a new listing of the tree would show that.
    this.#database.run('DELETE FROM listings WHERE tree = ?', ref.tree);
    if (ref.branch !== '') this.#shards.delete(ref);
  }

  /**
   * After a large build, records the stats of the folders that it wrote in, so that the next build need not list
   * them.
   */
  async confirmFolders(): Promise<void> {
    for (const [tree, { count, shards }] of this.#builtNow) {
      if (count >= FOLDERS_WORTH_CONFIRMING) await this.#check(tree, [...shards]);
    }
    this.#builtNow.clear();
  }

  close(): Promise<void> {
    return this.#pool.close();
  }
}
