// Lists the passages that hold a term through FTS5's SQL, for terms that cannot be read from its pages.
// SQL gives no frequencies, so they are counted in the text. The ranking is then the same either way.

import type { Phrase } from '../../../../rules/language/phrase.ts';
import { timesInFolded } from '../../../../rules/language/words.ts';
import type { Connection } from '../../base/connection.ts';
import { indexedFields } from '../tables/columns.ts';
import { type Postings, PostingsBuilder } from '../tables/postings.ts';
import { passageColumns, passageFrom, type PassageRow } from '../tables/read-back.ts';

type Words = Omit<Phrase, 'typed'>;

/** Words hold only letters and digits, so nothing in a query can be taken for FTS5's own syntax. */
const ftsPhraseOf = ({ words, prefix }: Words): string => `"${words.join(' ')}"${prefix ? '*' : ''}`;

export const hasWord = (db: Connection, word: string): boolean =>
  db.value(
    'SELECT 1 FROM words WHERE words MATCH ? LIMIT 1',
    ftsPhraseOf({ words: [word], prefix: false }),
  ) === 1;

/** FTS5 counts the words between two phrases, which are one fewer than their distance. */
export function matchedNear(
  db: Connection,
  one: readonly Words[],
  other: readonly Words[],
  distance: number,
): number[] {
  const pairs = one.flatMap((a) =>
    other.map((b) => `NEAR(${ftsPhraseOf(a)} ${ftsPhraseOf(b)}, ${distance - 1})`),
  );
  return db.column('SELECT rowid FROM words WHERE words MATCH ?', pairs.join(' OR '));
}

export function matchedPostings(db: Connection, phrase: Words, hasStructure = true): Postings {
  const sql = `SELECT id, ${passageColumns(hasStructure)} FROM words JOIN passages ON id = words.rowid
    WHERE words MATCH ? ORDER BY words.rowid`;
  const found = new PostingsBuilder();
  for (const row of db.statement(sql).iterate(ftsPhraseOf(phrase))) {
    const { id } = row as PassageRow;
    const fields = indexedFields(id, passageFrom(row as PassageRow));
    const times = fields.reduce((sum, field) => sum + timesInFolded(field, phrase), 0);
    // FTS5 cuts a very long word short, so it can match a word that differs further on.
    if (times > 0) found.add(id, times);
  }
  return found.postings();
}
