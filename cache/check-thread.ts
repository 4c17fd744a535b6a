// A thread that helps to check shards. It reads them from the database itself.

import { parentPort, workerData } from 'node:worker_threads';
import { type CheckOrder, checkShards } from './check-shard.ts';
import { CacheDatabase } from './database.ts';
import { ShardTable } from './shard-table.ts';

const database = CacheDatabase.openForReading(workerData as string);
const table = new ShardTable(database);

parentPort!.on('message', (order: CheckOrder | 'close') => {
  if (order === 'close') {
    database.close();
    parentPort!.close();
    return;
  }
  for (const report of checkShards(table, order)) parentPort!.postMessage(report);
});
