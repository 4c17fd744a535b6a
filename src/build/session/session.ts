// Opens the cache and the stores, and hands them to the engine as its runtime.

import { mkdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { BuildLog } from '../../../cache/build-log.ts';
import { DamagedDatabase } from '../../../cache/damage.ts';
import { CacheDatabase } from '../../../cache/database.ts';
import { fastHash, sha256 } from '../../../cache/hashes.ts';
import { ListedBranches } from '../../../cache/listed-branches.ts';
import { ShardTable } from '../../../cache/shard-table.ts';
import { StatCache } from '../../../cache/stat-cache.ts';
import { StoredResults } from '../../../cache/stored-results.ts';
import type { RuleSet } from '../../../graph/rule-set.ts';
import type { Engine } from '../../../graph/staleness.ts';
import { packageFile } from '../../package-files.ts';
import { DamagedFile } from '../../stores/base/derived-file.ts';
import type { BibStore } from '../../stores/bib/bib-store.ts';
import { bib } from '../../stores/bib/kind.ts';
import { STORES } from '../../stores/store-list.ts';
import { SUGGESTIONS_STORE } from '../../stores/suggestions/schema.ts';
import type { Context } from '../../workspace/context.ts';
import { isIgnoredInDocketFolder } from '../../workspace/paths/file-roles.ts';
import { Collections } from '../forest/collections.ts';
import { WorkspaceForest } from '../forest/forest.ts';
import { TopicInputs } from '../forest/topic-inputs.ts';
import { ProcessPool } from '../processes/pool.ts';
import { systemClock } from './clock.ts';
import { closingAfter, type Defer } from './closing.ts';
import { costlyFilesOf } from './costly-files.ts';
import { isFilledBy, openStoresForReading, openStoresForWriting, type OpenStores } from './open-stores.ts';
import { documentRulesIn } from './rule-list.ts';

export interface Session extends Engine {
  readonly log: BuildLog;
  readonly results: StoredResults;
  readonly stats: StatCache;
  readonly collections: Collections;
  readonly topics: TopicInputs;
  readonly stores: OpenStores;
}

export interface ReadingSession extends Session {
  /** An empty cache stands in for the damaged one, so nothing looks built. */
  readonly cacheIsDamaged: boolean;
}

export interface WritingSession extends Session {
  /** The build writes the rows of dockets and notices here, because no rule derives them. */
  readonly bib: BibStore;
}

interface Assembly {
  readonly rules: RuleSet;
  readonly database: CacheDatabase;
  readonly jobs: number;
  /** Another session's, for a rebuild in a workspace that has no outline or notices of its own. */
  readonly topics?: TopicInputs;
  readonly openStores: (log: BuildLog) => Promise<OpenStores>;
}

async function assemble(context: Context, assembly: Assembly, defer: Defer): Promise<Session> {
  const { layout, environment } = context;
  const { rules, database, jobs } = assembly;
  defer(() => database.close());
  const shards = new ShardTable(database);
  const log = new BuildLog(database, shards);
  const results = new StoredResults(database, costlyFilesOf(layout));
  defer(() => results.close());
  if (database.writable) results.openCostlyFiles();
  const stores = await assembly.openStores(log);
  const collections = new Collections(
    context,
    log,
    new ListedBranches(database, shards),
    documentRulesIn(rules),
  );
  const topics =
    assembly.topics ?? new TopicInputs(layout, rules, collections, stores.get(SUGGESTIONS_STORE));
  const stats = new StatCache(database, shards, {
    forestFolder: layout.comments,
    isIgnoredInTree: isIgnoredInDocketFolder,
    threadScript: packageFile('dist/check-thread.js'),
    threads: jobs,
  });
  const executor = new ProcessPool({ size: jobs });
  defer(() => stats.close());
  defer(() => executor.close());
  const runtime = {
    forest: new WorkspaceForest(layout, stats, collections, topics),
    log,
    results,
    stores,
    executor,
    hash: fastHash,
    secureHash: sha256,
    ...systemClock(environment),
  };
  return { runtime, rules, log, results, stats, collections, topics, stores };
}

/** Changes nothing, and needs no lock. */
export function reading<T>(
  context: Context,
  rules: RuleSet,
  work: (session: ReadingSession) => Promise<T>,
): Promise<T> {
  const { buildCache } = context.layout;
  const kinds = STORES.filter((kind) => isFilledBy(rules, kind));
  const attempt = (cacheIsDamaged: boolean): Promise<T> =>
    closingAfter(async (defer) => {
      const database = cacheIsDamaged ? CacheDatabase.empty() : CacheDatabase.openForReading(buildCache);
      const openStores = (): Promise<OpenStores> => openStoresForReading(context, kinds, defer);
      const session = await assemble(
        context,
        { rules, database, openStores, jobs: availableParallelism() },
        defer,
      );
      return work({ ...session, cacheIsDamaged });
    });
  return attempt(false).catch((error: unknown) => {
    if (!(error instanceof DamagedDatabase)) throw error;
    if (error.path !== buildCache) throw new DamagedFile(error.path);
    return attempt(true);
  });
}

interface Writing extends Pick<Assembly, 'jobs' | 'topics'> {
  readonly warn: (message: string) => void;
}

/** The caller holds the writer lock. A derived file that turns out to be damaged is dropped, and `work` starts over. */
export function writing<T>(
  context: Context,
  rules: RuleSet,
  { jobs, warn, topics }: Writing,
  work: (session: WritingSession) => Promise<T>,
): Promise<T> {
  const { layout } = context;
  const attempt = (): Promise<T> =>
    closingAfter(async (defer) => {
      mkdirSync(layout.comments, { recursive: true });
      mkdirSync(layout.cache, { recursive: true });
      const database = CacheDatabase.openForWriting(layout.buildCache);
      const openStores = (log: BuildLog): Promise<OpenStores> =>
        openStoresForWriting(context, { rules, log, warn }, defer);
      const session = await assemble(context, { rules, database, openStores, jobs, topics }, defer);
      return work({ ...session, bib: session.stores.get(bib.name) as BibStore });
    });
  const dropped = new Set<string>();
  const recover = (error: unknown): Promise<T> => {
    const damage = error instanceof DamagedDatabase ? new DamagedFile(error.path) : error;
    if (!(damage instanceof DamagedFile) || dropped.has(damage.path)) throw damage;
    dropped.add(damage.path);
    damage.discard(warn);
    return attempt().catch(recover);
  };
  return attempt().catch(recover);
}
