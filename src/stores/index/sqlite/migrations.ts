// The versions of index.sqlite.

import type { Migrations, Sqlite } from '../../../../cache/sqlite.ts';
import type { IndexedComment } from '../../../../rules/index.ts';
import {
  FIELD_BREAK,
  foldBeyondAscii,
  foldCharacters,
  MAY_HAVE_OKINA,
} from '../../../../rules/language/words.ts';
import { filterColumns } from '../tables/columns.ts';
import { isHeading, RELEASED_TABLES } from '../tables/schema.ts';

/** The oldest version that can be searched as it is. */
export const OLDEST_SEARCHABLE = RELEASED_TABLES.length;

/** The first versions with the column `structure`, and with the table `columns`. */
export const [WITH_STRUCTURE, WITH_COLUMNS] = [3, 4];

/** Indexes again the few rows in which an ʻokina was taken for a letter, or for the end of a word. */
function refoldOkinas(database: Sqlite): void {
  const pattern = new RegExp(MAY_HAVE_OKINA);
  database.function('may_have_okina', (text) => Number(pattern.test(String(text))));
  const passages = database
    .prepare<[], number>('SELECT id FROM passages WHERE may_have_okina(text)')
    .pluck()
    .all();
  const textOf = database.prepare<[number], string>('SELECT text FROM passages WHERE id = ?').pluck();
  function run(sql: string, fold: (text: string) => string): void {
    const statement = database.prepare(sql);
    for (const id of passages) {
      const folded = fold(textOf.get(id)!);
      statement.run(BigInt(id), isHeading(id) ? folded.replaceAll('\n', FIELD_BREAK) : folded);
    }
    // Search assumes that no id is used again after its deletion, so the deletions must be merged away.
    if (passages.length > 0) database.exec("INSERT INTO words (words) VALUES ('optimize')");
  }
  run("INSERT INTO words (words, rowid, text) VALUES ('delete', ?, ?)", foldCharacters);
  run('INSERT INTO words (rowid, text) VALUES (?, ?)', foldBeyondAscii);

  const update = database.prepare(
    'UPDATE comments SET category = :category, state = :state, affiliations = :affiliations WHERE id = :id',
  );
  const sql = 'SELECT id, json FROM details WHERE may_have_okina(json)';
  for (const { id, json } of database.prepare<[], { id: number; json: string }>(sql).all()) {
    update.run({ ...filterColumns(JSON.parse(json) as IndexedComment), id });
  }
}

export const INDEX_MIGRATIONS: Migrations = [
  ...RELEASED_TABLES,
  (database) => {
    database.exec('ALTER TABLE passages ADD COLUMN structure TEXT');
    refoldOkinas(database);
  },
  `
  CREATE TABLE columns (
    shard INTEGER NOT NULL,
    name TEXT NOT NULL,
    version INTEGER NOT NULL,
    json TEXT NOT NULL
  );
  CREATE UNIQUE INDEX columns_by_shard ON columns (shard, name, version);
  `,
];
