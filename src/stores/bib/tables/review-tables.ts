// The tables of review in version 6 of bib.sqlite: who has read what, whose share each text is, and which rows of
// sheets were taken. They hold digests of a comment's words, and never the words.

/**
 * Rows of `readings` and `shares` are added and deleted, but never changed, and no id is used twice.
 * `kept-rows.ts` relies on that.
 */
export const REVIEW_TABLES = [
  // `letter` is null if the whole comment was read. Otherwise only what it adds to the form letter with that body was.
  `readings (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    docket TEXT NOT NULL,
    comment TEXT NOT NULL,
    words TEXT NOT NULL,
    body TEXT NOT NULL,
    letter TEXT,
    signed_by TEXT NOT NULL,
    signed_at TEXT NOT NULL,
    UNIQUE (docket, comment, signed_by, words, letter)
  )`,
  // `length` is how many characters there were to read.
  `shares (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    docket TEXT NOT NULL,
    comment TEXT NOT NULL,
    person TEXT NOT NULL,
    length INTEGER NOT NULL,
    UNIQUE (docket, comment)
  )`,
  'taken_rows (digest TEXT PRIMARY KEY) WITHOUT ROWID',
];
