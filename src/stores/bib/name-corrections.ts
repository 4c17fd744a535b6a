// Stores what users have decided about names: which are one submitter, and of what kind.
// A name is stored only as the SHA-256 of its key, so that no withdrawn writer's name stays behind here.

import { digestOfKey, digestStart } from '../../../rules/names/key-digest.ts';
import type { Layout } from '../../workspace/paths/layout.ts';
import type { BibEdit } from './edit-bib.ts';
import { readBib } from './read-bib.ts';

export interface NameCorrections {
  /** Returns a value that all the keys of one merged submitter share. */
  mergedInto(key: string): string | undefined;
  /** The key is that of the name which a user put first in a merge. */
  isChosen(key: string): boolean;
  /** The `digestStart` of every key that was merged or given a kind. Nothing else here concerns any other key. */
  readonly digestStarts: ReadonlySet<number>;
  /** Returns the kind that was last given to any of the keys. */
  kindOf(keys: readonly string[]): string | undefined;
  /** The corrected submitters that were accepted as organizations. */
  readonly accepted: readonly string[];
  /** Changes whenever a correction does. */
  readonly revision: string;
}

export function readNameCorrections(layout: Layout): NameCorrections {
  const rows = readBib(layout, (db) => ({
    merges: db.rows<{ name: string; target: string }>(
      'SELECT name_sha256 AS name, same_as AS target FROM name_merges',
    ),
    kinds: db.rows<{ id: number; name: string; kind: string }>(
      'SELECT id, name_sha256 AS name, kind FROM name_kinds',
    ),
    accepted: db.column<string>(
      'SELECT DISTINCT content FROM accepted_names JOIN notes ON id = accepted_names.note_id',
    ),
  }));
  const merges = new Map(rows?.merges.map(({ name, target }) => [name, target]));
  const kinds = new Map(rows?.kinds.map((row) => [row.name, row]));
  const mergedInto = (key: string): string | undefined =>
    merges.size > 0 ? merges.get(digestOfKey(key)) : undefined;
  return {
    mergedInto,
    isChosen: (key) => merges.size > 0 && mergedInto(key) === digestOfKey(key),
    digestStarts: new Set([...merges.keys(), ...kinds.keys()].map(digestStart)),
    kindOf: (keys) =>
      kinds.size === 0
        ? undefined
        : keys.flatMap((key) => kinds.get(digestOfKey(key)) ?? []).sort((a, b) => b.id - a.id)[0]?.kind,
    accepted: rows?.accepted ?? [],
    revision: JSON.stringify(rows ?? null),
  };
}

const PUT_MERGE = 'INSERT OR REPLACE INTO name_merges VALUES (?, ?, ?, ?)';
const MERGED_WITH = 'same_as = (SELECT same_as FROM name_merges WHERE name_sha256 = :name)';

/** Makes one submitter of the keys, and of all that were merged with them before. The first is the chosen name. */
export function mergeNames({ db, signature }: BibEdit, keys: readonly string[]): void {
  const target = digestOfKey(keys[0]!);
  for (const name of keys.map(digestOfKey)) {
    db.run(`UPDATE name_merges SET same_as = :target WHERE ${MERGED_WITH}`, { target, name });
    db.run(PUT_MERGE, name, target, signature.by, signature.at);
  }
}

/** Makes each key a submitter of its own, whatever was merged or gathered before. */
export function splitNames({ db, signature }: BibEdit, keys: readonly string[]): void {
  const names = keys.map(digestOfKey);
  for (const name of names) db.run(`DELETE FROM name_merges WHERE ${MERGED_WITH}`, { name });
  for (const name of names) db.run(PUT_MERGE, name, name, signature.by, signature.at);
}

export function setKind({ db, signature }: BibEdit, keys: readonly string[], kind: string): void {
  const sql =
    'INSERT OR REPLACE INTO name_kinds (name_sha256, kind, signed_by, signed_at) VALUES (?, ?, ?, ?)';
  for (const key of keys) db.run(sql, digestOfKey(key), kind, signature.by, signature.at);
}

/** Marks the item's newest note as a name that was read from the comment, which a withdrawal must erase. */
export function markAccepted({ db }: BibEdit, itemId: number): void {
  db.run('INSERT OR IGNORE INTO accepted_names SELECT max(id) FROM notes WHERE item_id = ?', itemId);
}
