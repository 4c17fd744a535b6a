// The checks of where a build keeps its results: the workspace's folder, SQLite, and each store. They only read.

import { accessSync, constants, existsSync, statfsSync } from 'node:fs';
import Database from 'better-sqlite3';
import { refuseNewerFormat } from '../../../cache/sqlite.ts';
import { workDatabasesOf } from '../../build/session/databases.ts';
import { codeOf, messageOf } from '../../errors.ts';
import { grouped } from '../../figures.ts';
import { failure, type Finding, warning, works } from '../../finding.ts';
import { connectPostgres, postgresUrlOf } from '../../services/postgres/connect.ts';
import { refuseUnwritable } from '../../services/postgres/rights.ts';
import type { StoreKind } from '../../stores/base/store-kind.ts';
import { STORES } from '../../stores/store-list.ts';
import { prepareForSearch } from '../../stores/vectors/sqlite/search.ts';
import type { Context } from '../../workspace/context.ts';
import type { Attempt, Check } from './check.ts';

// A docket of 40,000 comments takes about this much.
const LITTLE_ROOM_GIGABYTES = 5;

function checkFolder({ layout }: Context): Finding {
  const folder = existsSync(layout.data) ? layout.data : layout.root;
  try {
    accessSync(folder, constants.W_OK);
  } catch (error) {
    return warning(
      `${folder} cannot be written to (${codeOf(error)}).`,
      'To build, get the right to write there, or work in a copy.',
    );
  }
  const { bavail, bsize } = statfsSync(folder);
  const gigabytes = Math.floor((bavail * bsize) / 1e8) / 10;
  const detail = `${folder} can be written to, and has ${grouped(gigabytes)} GB free.`;
  return gigabytes < LITTLE_ROOM_GIGABYTES
    ? warning(detail, 'A large docket needs more. Free some disk space.')
    : works(detail);
}

async function checkSqlite({ layout, config, environment }: Context): Promise<Finding> {
  let database: Database.Database;
  try {
    database = new Database(':memory:');
  } catch (error) {
    const cause = `SQLite could not be loaded (${messageOf(error).split('\n')[0]}).`;
    return failure(cause, 'Install docket-pipeline again with this version of Node.');
  }
  try {
    const version = database.prepare('SELECT sqlite_version()').pluck().get() as string;
    if (config.embed && !postgresUrlOf(environment)) await prepareForSearch({ database });
    for (const { file, migrations } of workDatabasesOf(layout)) refuseNewerFormat(file, migrations);
    return works(`SQLite ${version} loads.`);
  } finally {
    database.close();
  }
}

/** Returns false if the store is not there, or if the next build will replace or upgrade it. */
async function opens(store: StoreKind, context: Context): Promise<boolean> {
  const opened = await store.openForReading(context);
  try {
    await opened?.stamp();
    return opened !== undefined;
  } finally {
    await opened?.close();
  }
}

async function checkStore(store: StoreKind, context: Context, attempt: Attempt): Promise<Finding> {
  const url = store.checkServer && postgresUrlOf(context.environment);
  if (!url) {
    const file = store.file(context.layout);
    if (!existsSync(file)) return works(`The first build makes ${file}.`);
    if (await opens(store, context)) return works(`Opened ${file}.`);
    return warning(`${file} is from an earlier release, or is damaged.`, 'Run: pipeline build');
  }
  attempt.willConnect();
  const client = await connectPostgres(url);
  try {
    await refuseUnwritable(client);
    await store.checkServer?.(client);
  } finally {
    await client.close();
  }
  return works(
    (await opens(store, context))
      ? `Opened it in Postgres at ${client.server}.`
      : `The next build can make it in Postgres at ${client.server}.`,
  );
}

export function databaseChecks(context: Context): Check[] {
  const check = (name: string, run: Check['run']): Check => ({ kind: 'database', name, run });
  return [
    check('folder', () => checkFolder(context)),
    check('sqlite', () => checkSqlite(context)),
    ...STORES.filter((store) =>
      store.rule(context.config, { hasOutline: existsSync(context.layout.topics) }),
    ).map((store) => check(store.name, (attempt) => checkStore(store, context, attempt))),
  ];
}
