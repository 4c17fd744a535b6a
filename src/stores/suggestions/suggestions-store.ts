// Writes the `suggest` rule's values as rows, and keeps the outline that they were made from.

import type { BranchRef, RowChange } from '../../../graph/store.ts';
import type { SuggestionRows } from '../../../rules/suggest/suggestion.ts';
import type { Topic } from '../../../rules/topics/topic.ts';
import type { Connection } from '../base/connection.ts';
import { DamagedFile } from '../base/derived-file.ts';
import { SqliteStore } from '../base/sqlite-store.ts';

export interface KeptOutline {
  /** The digest of the file's bytes. */
  readonly digest: string;
  readonly topics: readonly Topic[];
}

const ID_OF = 'SELECT id FROM comments WHERE docket = ? AND comment = ?';

/** SQLite does not notice damage within a value. */
function parsed<Value>(db: Connection, json: string): Value {
  try {
    return JSON.parse(json) as Value;
  } catch {
    throw new DamagedFile(db.database.name);
  }
}

export const passagesIn = (db: Connection, commentId: number): SuggestionRows['passages'] =>
  parsed(db, db.value<string>('SELECT list FROM passages WHERE comment_id = ?', commentId) ?? '[]');

export class SuggestionsStore extends SqliteStore<SuggestionRows> {
  protected readonly digests = 'SELECT docket, comment, digest FROM comments';

  protected replace(changes: readonly RowChange<SuggestionRows>[]): void {
    const { db } = this;
    for (const { tree, branch, rows } of changes) {
      const earlier = db.value<number>(ID_OF, tree, branch);
      if (earlier !== undefined) {
        db.run('DELETE FROM suggestions WHERE comment_id = ?', earlier);
        db.run('DELETE FROM passages WHERE comment_id = ?', earlier);
        db.run('DELETE FROM comments WHERE id = ?', earlier);
      }
      if (!rows) continue;
      const { passages, suggestions } = rows.value;
      const added = db.run(
        'INSERT INTO comments VALUES (?, ?, ?, ?)',
        earlier ?? null,
        tree,
        branch,
        rows.digest,
      );
      const id = added.lastInsertRowid;
      if (passages.length > 0) db.run('INSERT INTO passages VALUES (?, ?)', id, JSON.stringify(passages));
      const insert = db.statement('INSERT INTO suggestions VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)');
      for (const [number, { topic, position, by, score, passage }] of suggestions.entries()) {
        const { start, end } = passages[passage]!.place;
        insert.run(id, number, topic, position, by, score, passage, start, end);
      }
    }
  }

  async rowsOf({ tree, branch }: BranchRef): Promise<SuggestionRows | undefined> {
    const sql = `SELECT topic, position, suggester AS by, score, passage FROM suggestions
      WHERE comment_id = ? ORDER BY number`;
    return this.using((db) => {
      const id = db.value<number>(ID_OF, tree, branch);
      return id === undefined ? undefined : { passages: passagesIn(db, id), suggestions: db.rows(sql, id) };
    });
  }

  keptOutline(): KeptOutline | undefined {
    return this.using((db) => {
      const row = db.row<{ digest: string; topics: string }>('SELECT digest, topics FROM outline');
      return row && { digest: row.digest, topics: parsed(db, row.topics) };
    });
  }

  keepOutline({ digest, topics }: KeptOutline): void {
    this.write((db) =>
      db.run('INSERT OR REPLACE INTO outline VALUES (1, ?, ?)', digest, JSON.stringify(topics)),
    );
  }
}
