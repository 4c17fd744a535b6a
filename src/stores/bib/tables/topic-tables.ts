// Version 6 of bib.sqlite. An older file is read with an empty stand-in for each of its tables, so it must add no
// column to an older table.

import type { Sqlite } from '../../../../cache/sqlite.ts';
import { EXCERPT_SETUP, EXCERPT_TABLES } from './excerpt-tables.ts';
import { REVIEW_TABLES } from './review-tables.ts';
import { SAMPLE_TABLE } from './sample-table.ts';

const TABLES = [...EXCERPT_TABLES, ...REVIEW_TABLES, SAMPLE_TABLE];

/** A user may have made a table with one of these names, such as `excerpts`. It is kept, as `own_excerpts`. */
export function addTopicTables(database: Sqlite): void {
  const tableNamed = database.prepare(
    "SELECT 1 FROM sqlite_schema WHERE type = 'table' AND name = ? COLLATE NOCASE",
  );
  for (const table of TABLES) {
    const name = /^\w+/.exec(table)![0];
    let free = name;
    while (tableNamed.get(free)) free = `own_${free}`;
    if (free !== name) database.exec(`ALTER TABLE ${name} RENAME TO ${free}`);
    database.exec(`CREATE TABLE ${table}`);
  }
  database.exec(EXCERPT_SETUP);
}

export const TOPIC_STAND_INS = TABLES.map((table) => `CREATE TEMP TABLE ${table};`).join('\n');
