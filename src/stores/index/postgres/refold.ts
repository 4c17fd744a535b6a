// A migration: indexes again the few rows in which an ʻokina was taken for a letter, or for the end of a word.

import type { IndexedComment } from '../../../../rules/index.ts';
import { MAY_HAVE_OKINA } from '../../../../rules/language/words.ts';
import type { Postgres } from '../../../services/postgres/connect.ts';
import { filterColumns } from '../tables/columns.ts';
import { wordColumns } from './words.ts';

interface Row {
  readonly workspace: number;
  readonly id: number;
  readonly text: string;
}

const UPDATE_PASSAGE = `
  WITH counted AS (
    UPDATE pipeline.index_workspaces SET words = words + $3 -
      (SELECT length FROM pipeline.index_passages WHERE workspace = $1 AND id = $2)
    WHERE id = $1
  )
  UPDATE pipeline.index_passages SET length = $3, words = $4, lexemes = array_to_tsvector(string_to_array($5, ' '))
  WHERE workspace = $1 AND id = $2`;

const UPDATE_COMMENT = `
  UPDATE pipeline.index_comments SET category = $3, state = $4, affiliations = $5 WHERE workspace = $1 AND id = $2`;

export async function refoldOkinas(client: Postgres, unescape: (text: string) => string): Promise<void> {
  const rowsIn = (table: string, column: string): Promise<Row[]> =>
    client.query(`SELECT workspace, id, ${column} AS text FROM pipeline.${table} WHERE ${column} ~ $1`, [
      MAY_HAVE_OKINA,
    ]);
  for (const { workspace, id, text } of await rowsIn('index_passages', 'text')) {
    const { length, words, lexemes } = wordColumns(id, { text: unescape(text) });
    await client.query(UPDATE_PASSAGE, [workspace, id, length, words, lexemes]);
  }
  for (const { workspace, id, text } of await rowsIn('index_comments', 'json')) {
    const { category, state, affiliations } = filterColumns(JSON.parse(unescape(text)) as IndexedComment);
    await client.query(UPDATE_COMMENT, [workspace, id, category, state, affiliations]);
  }
}
