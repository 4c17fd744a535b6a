// The tables of the cache, and of the files that keep costly results apart from it.

import type { Migrations } from './sqlite.ts';

const RESULT_TABLES = `
   CREATE TABLE results (
     id INTEGER PRIMARY KEY, key BLOB NOT NULL, digest TEXT NOT NULL, run INTEGER NOT NULL, value TEXT NOT NULL);
   CREATE INDEX results_by_key ON results (key);
   CREATE TABLE uses (
     tree TEXT, branch TEXT, result INTEGER, in_use INTEGER NOT NULL,
     PRIMARY KEY (tree, branch, result)) WITHOUT ROWID;
   CREATE INDEX uses_by_result ON uses (result, in_use);`;

export const COSTLY_MIGRATIONS: Migrations = [RESULT_TABLES];

/** The stat cache, the build log and the other results share one file, so that they commit together. */
export const CACHE_MIGRATIONS: Migrations = [
  `CREATE TABLE folders (tree TEXT, branch TEXT, files TEXT NOT NULL, PRIMARY KEY (tree, branch));
   CREATE TABLE listings (tree TEXT PRIMARY KEY, stat TEXT, loose_files TEXT NOT NULL);
   CREATE TABLE shards (
     tree TEXT, number INTEGER, rules_key TEXT, entries TEXT NOT NULL, stats BLOB NOT NULL,
     PRIMARY KEY (tree, number));

   CREATE TABLE trees (tree TEXT PRIMARY KEY, revision INTEGER NOT NULL, tally TEXT NOT NULL, fingerprint TEXT);
   CREATE TABLE frozen (tree TEXT PRIMARY KEY, record TEXT NOT NULL);
   CREATE TABLE nodes (
     tree TEXT, branch TEXT, fingerprint TEXT, has_notes INTEGER NOT NULL, record TEXT NOT NULL,
     PRIMARY KEY (tree, branch));
   CREATE INDEX nodes_fingerprints ON nodes (tree, branch, fingerprint);
   CREATE INDEX nodes_with_notes ON nodes (tree, branch) WHERE has_notes;
   CREATE TABLE node_values (
     tree TEXT, branch TEXT, digest TEXT, value TEXT NOT NULL, PRIMARY KEY (tree, branch, digest));
   CREATE TABLE departed (tree TEXT, branch TEXT, PRIMARY KEY (tree, branch)) WITHOUT ROWID;
   CREATE TABLE stamps (store TEXT PRIMARY KEY, stamp TEXT NOT NULL);
   CREATE TABLE scrubs_owed (tree TEXT PRIMARY KEY);

   ${RESULT_TABLES}`,
  'CREATE TABLE retired (tree TEXT, branch TEXT, erased_from TEXT, PRIMARY KEY (tree, branch)) WITHOUT ROWID;',
  'CREATE TABLE step_forms (id INTEGER PRIMARY KEY, form TEXT NOT NULL UNIQUE);',
];

/** A cache of this version is read without being migrated. None of its records refers to a form. */
export const OLDEST_READABLE_CACHE = 2;
