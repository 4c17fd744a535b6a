import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { test } from 'uvu';
import * as assert from 'uvu/assert';
import { BuildLog } from '../../cache/build-log.ts';
import { CacheDatabase } from '../../cache/database.ts';
import { fastHash, sha256 } from '../../cache/hashes.ts';
import { ResultTable } from '../../cache/result-table.ts';
import { ShardTable } from '../../cache/shard-table.ts';
import { joinPieces, piecesIn, SharedText } from '../../cache/shared-text.ts';
import { FIRST_RUN, type NodeRecord } from '../../graph/records.ts';
import { scratchFolder } from '../support/scratch.ts';

const REF = { tree: 'orchard', branch: 'basket' };
const LETTER = 'Rural clinics cannot carry these fees, and we ask the agency to delay them by a year.';

const logOf = (database: CacheDatabase) => new BuildLog(database, new ShardTable(database));

function recordOf(value: string, parts: string[]): NodeRecord {
  const step = {
    rule: 'quote',
    leaf: '',
    key: 'k',
    ingredients: [],
    reason: FIRST_RUN,
    ranAtMs: 1,
    changedAtMs: 1,
  };
  const steps = [{ ...step, outcome: 'kept', digest: fastHash(value), parts } as const];
  return {
    sources: [],
    leaves: [],
    retired: false,
    steps,
    undone: [],
    failed: [],
    summary: { tally: {}, notes: [] },
  };
}

test('a released cache is read as it is, and each of its records is the same once packed', () => {
  const path = join(scratchFolder(), 'build.sqlite');
  cpSync(join(import.meta.dirname, '../formats/workspaces/0.1.0/data/cache/build.sqlite'), path);
  const bytes = readFileSync(path);
  const reader = CacheDatabase.openForReading(path);
  const released = logOf(reader);
  const records = released
    .trees()
    .flatMap((tree) => Array.from(released.records(tree), ([branch, record]) => ({ tree, branch, record })));
  reader.close();
  assert.ok(records.length > 5);
  assert.ok(readFileSync(path).equals(bytes));

  const [migrated, fresh] = [CacheDatabase.openForWriting(path), CacheDatabase.openForWriting(':memory:')];
  for (const { record, ...ref } of records) {
    const revision = logOf(migrated).revision(ref.tree);
    for (const log of [logOf(migrated), logOf(fresh)]) log.atomically(() => log.save(ref, record, new Map()));
    assert.is(logOf(migrated).revision(ref.tree), revision);
    assert.equal(logOf(fresh).record(ref), record);
  }
  const sizeOf = (database: CacheDatabase) =>
    database.get<{ size: number }>("SELECT sum(length(record)) AS size FROM nodes WHERE branch > ''")!.size;
  assert.ok(sizeOf(fresh) < 0.6 * sizeOf(migrated));
  migrated.close();
});

test('a record can be saved again after its first commit was rolled back', () => {
  const database = CacheDatabase.openForWriting(':memory:');
  const [log, record] = [logOf(database), recordOf('1', [])];
  const save = () => log.save(REF, record, new Map());
  const fail = () => {
    save();
    throw new Error('the disk is full');
  };
  assert.throws(() => log.atomically(fail), /disk is full/);
  log.atomically(save);
  assert.equal(logOf(database).record(REF), record);
});

test("a result's text is stored once, and a value outlasts a result that its node gave up", () => {
  const database = CacheDatabase.openForWriting(':memory:');
  const [log, results] = [logOf(database), new ResultTable(database, 1)];
  const [key, result] = [sha256('letter'), JSON.stringify({ text: LETTER })];
  const value = JSON.stringify({ quoted: `Page 1\n${LETTER}\nThe end` });
  results.put([{ key, digest: fastHash(result), value: result }], REF);
  log.atomically(() => log.save(REF, recordOf(value, [key]), new Map([[fastHash(value), value]])));
  assert.is(database.get("SELECT 1 FROM node_values WHERE instr(value, 'clinics')"), undefined);
  assert.is(log.value(REF, fastHash(value)), value);

  log.atomically(() => {
    log.save(REF, recordOf(value, []), new Map());
    results.setInUse(REF, []);
    results.eraseHistory(REF);
  });
  assert.is(results.peek(key), undefined);
  assert.is(log.value(REF, fastHash(value)), value);
});

test('a shortened value comes back whole from UTF-8, wherever a match ends', () => {
  const text = fc.array(
    fc.constantFrom(LETTER, `${LETTER}😀`, `${LETTER}😁`, '\n', '"', '\\', 'n', '=', 'é'),
  );
  const json = text.map((pieces) => JSON.stringify(pieces.join('')));
  let shortened = 0;
  const comesBack = fc.property(json, json, json, (first, second, value) => {
    const bases = [first, second].map((base, at) => ({ digest: String(at), value: base }));
    const stored = Buffer.from(new SharedText(bases).shorten(value)).toString();
    const pieces = piecesIn(stored);
    if (pieces) shortened++;
    assert.is(pieces ? joinPieces(JSON.parse(pieces), (at) => bases[Number(at)]!.value) : stored, value);
  });
  fc.assert(comesBack, { seed: 1, numRuns: 500 });
  assert.ok(shortened > 100);
});

test.run();
